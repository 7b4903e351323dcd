// Events as promises and as async iterators, from an emitter or an `EventTarget`.

import { append } from "morph:intrinsics";
import { queueMicrotask } from "../../../core/features/promise/jobs.ts";
import { type Callback, MAX_SAFE_INTEGER } from "../../../core/features/protocols/coercion.ts";
import { asyncIterator, dispose } from "../../../core/features/symbol/symbol.ts";
import { requireFunction } from "../errors/arguments.ts";
import { abortError, wrongKind } from "../errors/coded.ts";

function subscribe(source: any, type: unknown, listener: Callback): void {
  if (typeof source.on === "function") source.on(type, listener);
  else if (typeof source.addEventListener === "function") source.addEventListener(type, listener);
  else throw wrongKind("emitter", "an instance of EventEmitter", source);
}

function unsubscribe(source: any, type: unknown, listener: Callback): void {
  if (typeof source.removeListener === "function") source.removeListener(type, listener);
  else source.removeEventListener(type, listener);
}

export function addAbortListener(signal: any, listener: unknown): object {
  const action = requireFunction(listener, "listener");
  if (signal.aborted) queueMicrotask((): void => action());
  else signal.addEventListener("abort", action, { once: true });
  return { [dispose]: (): void => signal.removeEventListener("abort", action) };
}

/** @length 2 */
export async function once(source: any, type: unknown, options?: any): Promise<unknown[]> {
  const signal = options?.signal;
  if (signal?.aborted) throw abortError(signal.reason);
  const hearsErrors = type !== "error" && typeof source.on === "function";
  return new Promise((resolve: Callback, reject: Callback): void => {
    const stop = (): void => {
      unsubscribe(source, type, onEvent);
      if (hearsErrors) source.removeListener("error", onError);
      signal?.removeEventListener("abort", onAbort);
    };
    const onEvent = (...values: unknown[]): void => {
      stop();
      resolve(values);
    };
    const onError = (error: unknown): void => {
      stop();
      reject(error);
    };
    const onAbort = (): void => onError(abortError(signal.reason));
    subscribe(source, type, onEvent);
    if (hearsErrors) source.on("error", onError);
    signal?.addEventListener("abort", onAbort);
  });
}

interface Waiter {
  readonly resolve: Callback;
  readonly reject: Callback;
}

/** `pick` makes the item from an event's arguments. The source is paused while too many wait. */
export function iterateEvents(source: any, type: unknown, options: any, pick: (values: any[]) => unknown): object {
  const signal = options?.signal;
  if (signal?.aborted) throw abortError(signal.reason);
  const highWaterMark: number = options?.highWaterMark ?? options?.highWatermark ?? MAX_SAFE_INTEGER;
  const lowWaterMark: number = options?.lowWaterMark ?? options?.lowWatermark ?? 1;
  const closingEvents: unknown[] = options?.close ?? [];
  const hearsErrors = type !== "error" && typeof source.on === "function";
  const items: unknown[] = [];
  const waiters: Waiter[] = [];
  const failures: unknown[] = [];
  let isClosed = false;
  let isPaused = false;

  const onEvent = (...values: unknown[]): void => {
    const waiter = waiters.shift();
    if (waiter !== undefined) return waiter.resolve({ value: pick(values), done: false });
    append(items, pick(values));
    if (isPaused || items.length <= highWaterMark) return;
    isPaused = true;
    source.pause();
  };
  const close = (): void => {
    isClosed = true;
    unsubscribe(source, type, onEvent);
    if (hearsErrors) source.removeListener("error", onError);
    for (const name of closingEvents) unsubscribe(source, name, close);
    signal?.removeEventListener("abort", onAbort);
    while (waiters.length > 0) waiters.shift()!.resolve({ value: undefined, done: true });
  };
  const onError = (error: unknown): void => {
    const waiter = waiters.shift();
    if (waiter === undefined) append(failures, error);
    else waiter.reject(error);
    close();
  };
  const onAbort = (): void => onError(abortError(signal.reason));

  subscribe(source, type, onEvent);
  if (hearsErrors) source.on("error", onError);
  for (const name of closingEvents) subscribe(source, name, close);
  signal?.addEventListener("abort", onAbort);

  return {
    next(): Promise<unknown> {
      if (items.length > 0) {
        const value = items.shift();
        if (isPaused && items.length < lowWaterMark) {
          isPaused = false;
          source.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failures.length > 0) return Promise.reject(failures.pop());
      if (isClosed) return Promise.resolve({ value: undefined, done: true });
      return new Promise((resolve: Callback, reject: Callback): void => append(waiters, { resolve, reject }));
    },

    return(): Promise<unknown> {
      close();
      return Promise.resolve({ value: undefined, done: true });
    },

    throw(error: unknown): void {
      onError(error);
    },

    [asyncIterator](): unknown {
      return this;
    },
  };
}

/** @length 2 */
export function on(source: unknown, type: unknown, options?: unknown): object {
  return iterateEvents(source, type, options, (values: unknown[]): unknown => values);
}
