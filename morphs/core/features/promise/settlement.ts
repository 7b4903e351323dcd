// A promise's state, and how it settles.
//
// A reaction is a job that is queued when the promise settles either way, and reads the outcome
// from the promise itself. So `await` needs no closure besides the coroutine's own.

import { append, call, elementAt, hasOwn, isObject, wellKnownSymbol } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import { TypeError } from "../error/error.ts";
import { type Callback, describe, unnamed } from "../protocols/coercion.ts";
import { type Job, checkWhenIdle, enqueue, reportRejection } from "./jobs.ts";
import { Promise } from "./promise.ts";

export const PENDING = 0;
export const FULFILLED = 1;
export const REJECTED = 2;

export const stateSlot = wellKnownSymbol("#state");
export const valueSlot = wellKnownSymbol("#value");
export const reasonSlot = wellKnownSymbol("#reason");
export const handledSlot = wellKnownSymbol("#handled");
export const firstReactionSlot = wellKnownSymbol("#firstReaction");
export const laterReactionsSlot = wellKnownSymbol("#laterReactions");

const promiseThen = Promise.prototype.then;

export interface Capability {
  promise: any;
  resolve: Callback;
  reject: Callback;
}

/** Stands for the executor of a promise that the library settles itself. */
export function noExecutor(): void {}

export function isPromise(value: unknown): boolean {
  return isObject(value) && hasOwn(value, stateSlot);
}

/** Whether subscribing directly cannot be told from calling `then`, which was just read from the value. */
function isPristine(value: any, then: unknown): boolean {
  return (
    then === promiseThen && hasOwn(value, stateSlot) && !hasOwn(value, "constructor") && value.constructor === Promise
  );
}

export function subscribe(promise: any, reaction: Job): void {
  promise[handledSlot] = true;
  if (promise[stateSlot] !== PENDING) enqueue(reaction);
  else if (promise[firstReactionSlot] === undefined) promise[firstReactionSlot] = reaction;
  else append((promise[laterReactionsSlot] ??= []), reaction);
}

/** @shared */
function releaseReactions(promise: any): void {
  const first = promise[firstReactionSlot];
  if (first === undefined) return;
  promise[firstReactionSlot] = undefined;
  enqueue(first);
  const later: Job[] | undefined = promise[laterReactionsSlot];
  if (later === undefined) return;
  promise[laterReactionsSlot] = undefined;
  for (let index = 0; index < later.length; index++) enqueue(elementAt(later, index));
}

export function fulfillPromise(promise: any, value: unknown): void {
  promise[stateSlot] = FULFILLED;
  promise[valueSlot] = value;
  releaseReactions(promise);
}

export function rejectPromise(promise: any, reason: unknown): void {
  promise[stateSlot] = REJECTED;
  promise[reasonSlot] = reason;
  if (promise[handledSlot]) return releaseReactions(promise);
  checkWhenIdle(() => {
    if (!promise[handledSlot]) reportRejection(promise[reasonSlot], promise);
  });
}

/** Calls an executor, or a thenable's `then`, with functions that settle the promise once. */
export function runResolver(promise: object, resolver: Callback, receiver: unknown): void {
  let resolved = false;
  const resolve = unnamed((value: unknown): void => {
    if (resolved) return;
    resolved = true;
    resolvePromise(promise, value);
  });
  const reject = unnamed((reason: unknown): void => {
    if (resolved) return;
    resolved = true;
    rejectPromise(promise, reason);
  });
  try {
    call(resolver, receiver, resolve, reject);
  } catch (error) {
    reject(error);
  }
}

function followPromise(promise: object, leader: any): void {
  if (leader === promise)
    return rejectPromise(promise, new TypeError("Chaining cycle detected for promise #<Promise>"));
  const copyOutcome = (): void => {
    if (leader[stateSlot] === FULFILLED) fulfillPromise(promise, leader[valueSlot]);
    else rejectPromise(promise, leader[reasonSlot]);
  };
  enqueue(() => subscribe(leader, copyOutcome));
}

function resolveWithObject(promise: object, value: any): void {
  let then: unknown;
  try {
    then = value.then;
  } catch (error) {
    return rejectPromise(promise, error);
  }
  if (typeof then !== "function") return fulfillPromise(promise, value);
  const resolver = then as Callback;
  enqueue(() => runResolver(promise, resolver, value));
}

export function resolvePromise(promise: object, value: unknown): void {
  // The test of the class keeps promises out of the type of the fulfilled value.
  if (value instanceof Promise) {
    const isPlain = !hasOwn(value, "then") && isPristine(value, value.then);
    if (isPlain || value === promise) followPromise(promise, value);
    else resolveWithObject(promise, value);
  } else if (isObject(value)) {
    resolveWithObject(promise, value);
  } else {
    fulfillPromise(promise, value);
  }
}

/** `thenable.then(onFulfilled, onRejected)`, for handlers that never throw and a result nobody uses. */
export function observe(thenable: any, onFulfilled: Callback, onRejected: Callback): void {
  const then = thenable.then;
  if (thenable instanceof Promise && isPristine(thenable, then)) whenSettled(thenable, onFulfilled, onRejected);
  else call(then, thenable, onFulfilled, onRejected);
}

export function whenSettled(promise: any, onFulfilled: Callback, onRejected: Callback): void {
  subscribe(promise, () => {
    if (promise[stateSlot] === FULFILLED) onFulfilled(promise[valueSlot]);
    else onRejected(promise[reasonSlot]);
  });
}

export function createCapability(owner: any): Capability {
  if (typeof owner !== "function") return morph_throw_type_error(`${describe(owner)} is not a constructor`);
  let resolve: unknown;
  let reject: unknown;
  const promise = new owner((onResolve: unknown, onReject: unknown): void => {
    if (resolve !== undefined || reject !== undefined) {
      morph_throw_type_error("Promise executor has already been invoked with non-undefined arguments");
    }
    resolve = onResolve;
    reject = onReject;
  });
  if (typeof resolve !== "function" || typeof reject !== "function") {
    return morph_throw_type_error("Promise resolve or reject function is not callable");
  }
  return { promise, resolve: resolve as Callback, reject: reject as Callback };
}

/** The value itself if it is a promise of that class, or else a new one that follows it. */
export function toPromise(owner: unknown, value: any): any {
  if (value instanceof Promise && hasOwn(value, stateSlot) && value.constructor === owner) return value;
  if (owner === Promise) {
    const promise = new Promise(noExecutor);
    resolvePromise(promise, value);
    return promise;
  }
  const { promise, resolve } = createCapability(owner);
  resolve(value);
  return promise;
}
