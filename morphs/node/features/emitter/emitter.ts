// `EventEmitter`. Its fields have Node's names and forms, since packages read them.
//
// `emit` and the ways to listen are thin, and get a copy for each call. So an event with a literal
// name is a named property, and its arguments reach only that event's listeners.

import { apply, argumentCount, call, createObject, define, elementAt, restArguments } from "morph:intrinsics";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { requireFunction } from "../errors/arguments.ts";
import { EventTarget, targetListeners } from "../events/events.ts";
import { errorMonitor, rejectionHook, throwUnhandled, watchResult } from "./failures.ts";
import { checkLimit, getDefaultLimit, setDefaultLimit, warnIfOverLimit } from "./limits.ts";
import { type Listeners, capturesSlot, keepsNamesSlot, listOf, unwrap, withAdded, without } from "./listeners.ts";
import { addAbortListener, on, once } from "./waiting.ts";

let capturesByDefault = false;

/** A subclass may have made `_events` already, with a place for each of its usual events. */
export function initializeEmitter(emitter: any, options: any): void {
  if (emitter._events === undefined || emitter._events === Object.getPrototypeOf(emitter)._events) {
    emitter._events = createObject(null);
    emitter._eventsCount = 0;
  }
  emitter._maxListeners ||= undefined;
  emitter[keepsNamesSlot] ||= false;
  emitter[capturesSlot] = options?.captureRejections ? true : capturesByDefault;
}

function listen(emitter: any, type: any, listener: any, isFirst: boolean): any {
  if (emitter._events === undefined) {
    emitter._events = createObject(null);
    emitter._eventsCount = 0;
  } else if (emitter._events.newListener !== undefined) {
    emitter.emit("newListener", type, unwrap(listener));
  }
  const events = emitter._events;
  const known: Listeners | undefined = events[type];
  if (known === undefined) {
    events[type] = listener;
    emitter._eventsCount++;
  } else {
    const grown = withAdded(known, listener, isFirst);
    events[type] = grown;
    warnIfOverLimit(emitter, type, grown.length);
  }
  return emitter;
}

function forOneCall(emitter: any, type: unknown, listener: Callback): Callback {
  let hasFired = false;
  const wrapper = (...values: unknown[]): unknown => {
    if (hasFired) return undefined;
    hasFired = true;
    emitter.removeListener(type, wrapper);
    return apply(listener, emitter, values);
  };
  define(wrapper, "listener", listener, 7);
  return wrapper;
}

function forget(emitter: any, type: any): void {
  emitter._eventsCount--;
  if (emitter[keepsNamesSlot] === true) emitter._events[type] = undefined;
  else delete emitter._events[type];
}

export function addListener(this: any, type: unknown, listener: unknown): any {
  return listen(this, type, requireFunction(listener, "listener"), false);
}

export function removeListener(this: any, type: any, listener: unknown): any {
  requireFunction(listener, "listener");
  const events = this._events;
  const known: Listeners | undefined = events?.[type];
  if (known === undefined) return this;
  const left = without(known, listener);
  if (left === known) return this;
  if (left === undefined) forget(this, type);
  else events[type] = left;
  if (events.removeListener === undefined) return this;
  this.emit("removeListener", type, left === undefined ? unwrap(listener) : listener);
  return this;
}

function removeEvery(emitter: any, type: any): void {
  const known: Listeners | undefined = emitter._events[type];
  if (known === undefined) return;
  if (emitter._events.removeListener === undefined) return forget(emitter, type);
  const list = listOf(known);
  for (let index = list.length - 1; index >= 0; index--) emitter.removeListener(type, elementAt(list, index));
}

function namesOf(emitter: any): (string | symbol)[] {
  const events = emitter._events;
  if (events === undefined) return [];
  return Reflect.ownKeys(events).filter((name: string | symbol): boolean => events[name] !== undefined);
}

/** @callable @enumerable */
export class EventEmitter {
  static EventEmitter = EventEmitter;
  static addAbortListener = addAbortListener;
  static once = once;
  static on = on;
  static captureRejectionSymbol = rejectionHook;
  static errorMonitor = errorMonitor;
  static usingDomains = false;

  /** @prototype */
  _events: any = undefined;
  /** @prototype */
  _eventsCount: number = 0;
  /** @prototype */
  _maxListeners: number | undefined = undefined;

  /** @length 1 */
  constructor(options?: any) {
    if (new.target === undefined) {
      initializeEmitter(this, options);
      return;
    }
    this._events = createObject(null);
    this._eventsCount = 0;
    this._maxListeners = undefined;
    define(this, keepsNamesSlot, false, 7);
    define(this, capturesSlot, options?.captureRejections ? true : capturesByDefault, 7);
  }

  static init(options?: unknown): void {
    initializeEmitter(this, options);
  }

  static get defaultMaxListeners(): number {
    return getDefaultLimit();
  }

  static set defaultMaxListeners(limit: unknown) {
    setDefaultLimit(checkLimit(limit, "defaultMaxListeners"));
  }

  static get captureRejections(): boolean {
    return capturesByDefault;
  }

  static set captureRejections(captures: unknown) {
    capturesByDefault = !!captures;
  }

  static getEventListeners(source: any, type: unknown): unknown[] {
    return source instanceof EventTarget ? targetListeners(source, `${type}`) : source.listeners(type);
  }

  static getMaxListeners(source: any): number {
    return source._maxListeners ?? getDefaultLimit();
  }

  /** An `EventTarget` has no limit here, so there is none to set. */
  static setMaxListeners(limit: unknown = getDefaultLimit(), ...sources: any[]): void {
    const checked = checkLimit(limit, "setMaxListeners");
    if (sources.length === 0) setDefaultLimit(checked);
    for (const source of sources) source.setMaxListeners?.(checked);
  }

  static listenerCount(source: any, type: unknown): number {
    return EventEmitter.getEventListeners(source, type).length;
  }

  setMaxListeners(limit: unknown): this {
    this._maxListeners = checkLimit(limit, "setMaxListeners");
    return this;
  }

  getMaxListeners(): number {
    return this._maxListeners ?? getDefaultLimit();
  }

  emit(type: unknown, ...values: unknown[]): boolean;
  /** @length 1 */
  emit(this: any, type: any, first?: unknown, second?: unknown): boolean {
    const events = this._events;
    if (type === "error" && events?.[errorMonitor] !== undefined) notifyMonitors(this, restArguments(1));
    const known: Listeners | undefined = events?.[type];
    if (known === undefined) {
      if (type === "error") throwUnhandled(first);
      return false;
    }
    const count = typeof known === "function" ? 1 : known.length;
    for (let index = 0; index < count; index++) {
      const listener = typeof known === "function" ? known : elementAt(known, index);
      let result: unknown;
      if (argumentCount() <= 1) result = call(listener, this);
      else if (argumentCount() === 2) result = call(listener, this, first);
      else if (argumentCount() === 3) result = call(listener, this, first, second);
      else result = apply(listener, this, restArguments(1));
      if (result !== undefined && this[capturesSlot] === true) watchResult(this, result, restArguments(0));
    }
    return true;
  }

  /** @prototype */
  addListener: (type: unknown, listener: unknown) => this = addListener;
  /** @prototype */
  on: (type: unknown, listener: unknown) => this = addListener;

  prependListener(type: unknown, listener: unknown): this {
    return listen(this, type, requireFunction(listener, "listener"), true);
  }

  once(type: unknown, listener: unknown): this {
    this.on(type, forOneCall(this, type, requireFunction(listener, "listener")));
    return this;
  }

  prependOnceListener(type: unknown, listener: unknown): this {
    this.prependListener(type, forOneCall(this, type, requireFunction(listener, "listener")));
    return this;
  }

  /** @prototype */
  removeListener: (type: unknown, listener: unknown) => this = removeListener;
  /** @prototype */
  off: (type: unknown, listener: unknown) => this = removeListener;

  removeAllListeners(type?: unknown): this {
    if (this._events === undefined) return this;
    if (argumentCount() > 0) {
      removeEvery(this, type);
      return this;
    }
    // Those that watch removals go last, so that they see the others go.
    for (const name of namesOf(this)) if (name !== "removeListener") removeEvery(this, name);
    removeEvery(this, "removeListener");
    return this;
  }

  listeners(type: any): unknown[] {
    return listOf(this._events?.[type]).map(unwrap);
  }

  rawListeners(type: any): unknown[] {
    return listOf(this._events?.[type]);
  }

  /** @length 2 */
  listenerCount(type: any, listener?: unknown): number {
    const known: Listeners | undefined = this._events?.[type];
    if (known === undefined) return 0;
    if (listener === undefined || listener === null) return typeof known === "function" ? 1 : known.length;
    return listOf(known).filter((each: Callback): boolean => each === listener || unwrap(each) === listener).length;
  }

  eventNames(): (string | symbol)[] {
    return namesOf(this);
  }
}

function notifyMonitors(emitter: any, values: unknown[]): void {
  for (const monitor of listOf(emitter._events[errorMonitor])) call(monitor, emitter, ...values);
}

export default EventEmitter;
