// What async functions and `await` are lowered to.

import { isObject } from "morph:intrinsics";
import { type Job, enqueue } from "./jobs.ts";
import { Promise } from "./promise.ts";
import {
  FULFILLED,
  noExecutor,
  reasonSlot,
  rejectPromise,
  resolvePromise,
  stateSlot,
  subscribe,
  toPromise,
  valueSlot,
} from "./settlement.ts";

export function start(): object {
  return new Promise(noExecutor);
}

/** Gives what `awaitResult` takes: a promise, or a primitive that stands for itself. */
export function awaitValue(value: unknown, resume: Job): unknown {
  if (!isObject(value)) {
    enqueue(resume);
    return value;
  }
  const promise = toPromise(Promise, value);
  subscribe(promise, resume);
  return promise;
}

export function awaitResult(awaited: unknown): unknown {
  if (!isObject(awaited)) return awaited;
  const promise: any = awaited;
  if (promise[stateSlot] === FULFILLED) return promise[valueSlot];
  throw promise[reasonSlot];
}

export function resolve(promise: object, value: unknown): void {
  resolvePromise(promise, value);
}

export function reject(promise: object, error: unknown): void {
  rejectPromise(promise, error);
}
