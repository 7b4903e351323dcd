import { call, define, isObject, wellKnownSymbol } from "morph:intrinsics";
import { toStringTag } from "../../../core/features/symbol/symbol.ts";
import { elapsed } from "../performance/performance.ts";
import { withCode, wrongType } from "../errors/coded.ts";
import { enqueueTick } from "../timers/loop.ts";

interface Progress {
  target: object | null;
  isDispatching: boolean;
  isCancelled: boolean;
  isStopped: boolean;
}

interface Listener {
  readonly type: string;
  readonly callback: any;
  readonly captures: boolean;
  readonly isOnce: boolean;
  /** Its abortion removes the listener. */
  readonly signal: { readonly aborted: boolean } | undefined;
  isRemoved: boolean;
}

const AT_TARGET = 2;

const progressSlot = wellKnownSymbol("#progress");
/** Never changed in place, so an event goes to those that were listening when it began. */
const listenersSlot = wellKnownSymbol("#listeners");

function progressOf(event: any): Progress {
  return event[progressSlot];
}

export class Event {
  readonly type: string;
  readonly #options: { bubbles: boolean; cancelable: boolean; composed: boolean };
  readonly #timeStamp: number = elapsed();

  constructor(type: unknown, options?: any) {
    this.type = `${type}`;
    this.#options = { bubbles: !!options?.bubbles, cancelable: !!options?.cancelable, composed: !!options?.composed };
    const progress: Progress = { target: null, isDispatching: false, isCancelled: false, isStopped: false };
    define(this, progressSlot, progress, 1);
  }

  get bubbles(): boolean {
    return this.#options.bubbles;
  }

  get cancelable(): boolean {
    return this.#options.cancelable;
  }

  get composed(): boolean {
    return this.#options.composed;
  }

  get timeStamp(): number {
    return this.#timeStamp;
  }

  get target(): object | null {
    return progressOf(this).target;
  }

  get currentTarget(): object | null {
    return progressOf(this).isDispatching ? progressOf(this).target : null;
  }

  get eventPhase(): number {
    return progressOf(this).isDispatching ? AT_TARGET : 0;
  }

  get defaultPrevented(): boolean {
    return progressOf(this).isCancelled;
  }

  preventDefault(): void {
    if (this.#options.cancelable) progressOf(this).isCancelled = true;
  }

  /** Targets form no tree in Node, so there is nothing to stop. */
  stopPropagation(): void {}

  stopImmediatePropagation(): void {
    progressOf(this).isStopped = true;
  }

  /** @prototype */
  [toStringTag]: string = "Event";
}

export class CustomEvent extends Event {
  readonly #detail: unknown;

  constructor(type: unknown, options?: any) {
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail(): unknown {
    return this.#detail;
  }

  /** @prototype */
  [toStringTag]: string = "CustomEvent";
}

function isActive(listener: Listener): boolean {
  return !listener.isRemoved && !listener.signal?.aborted;
}

function find(target: any, type: string, callback: unknown, captures: boolean): Listener | undefined {
  const listeners: Listener[] = target[listenersSlot];
  return listeners.find(
    (known: Listener): boolean =>
      known.type === type && known.callback === callback && known.captures === captures && isActive(known),
  );
}

function remove(target: any, listener: Listener): void {
  listener.isRemoved = true;
  target[listenersSlot] = target[listenersSlot].filter(isActive);
}

export function targetListeners(target: any, type: string): unknown[] {
  const listeners: Listener[] = target[listenersSlot];
  const active = listeners.filter((known: Listener): boolean => known.type === type && isActive(known));
  return active.map((known: Listener): unknown => known.callback);
}

function capturesOf(options: any): boolean {
  return isObject(options) ? !!(options as any).capture : !!options;
}

/** What a listener throws is uncaught, but only after the others have run. */
function notify(target: object, callback: any, event: Event): void {
  try {
    if (typeof callback === "function") call(callback, target, event);
    else callback.handleEvent(event);
  } catch (error) {
    enqueueTick((): void => {
      throw error;
    });
  }
}

export class EventTarget {
  constructor() {
    define(this, listenersSlot, [], 1);
  }

  addEventListener(this: any, type: unknown, callback: unknown, options?: any): void {
    if (callback === undefined || callback === null) return;
    if (!isObject(callback)) throw wrongType("listener", "function", callback);
    const name = `${type}`;
    const captures = capturesOf(options);
    if (find(this, name, callback, captures) !== undefined) return;
    const listener: Listener = {
      type: name,
      callback,
      captures,
      isOnce: !!options?.once,
      signal: options?.signal,
      isRemoved: false,
    };
    this[listenersSlot] = [...this[listenersSlot].filter(isActive), listener];
  }

  removeEventListener(type: unknown, callback: unknown, options?: unknown): void {
    const listener = find(this, `${type}`, callback, capturesOf(options));
    if (listener !== undefined) remove(this, listener);
  }

  dispatchEvent(this: any, event: unknown): boolean {
    if (!(event instanceof Event)) throw wrongType("event", "Event", event);
    const progress = progressOf(event);
    if (progress.isDispatching) {
      throw withCode(new Error(`The event "${event.type}" is already being dispatched`), "ERR_EVENT_RECURSION");
    }
    progress.target = this;
    progress.isDispatching = true;
    const listeners: Listener[] = this[listenersSlot];
    for (const listener of listeners) {
      if (progress.isStopped || listener.type !== event.type || !isActive(listener)) continue;
      if (listener.isOnce) remove(this, listener);
      notify(this, listener.callback, event);
    }
    progress.isDispatching = false;
    return !progress.isCancelled;
  }

  /** @prototype */
  [toStringTag]: string = "EventTarget";
}
