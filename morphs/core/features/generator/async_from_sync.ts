// Lets `for await` and an async `yield*` drive a synchronous iterator.

import { argumentCount, call } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import { Promise } from "../promise/promise.ts";
import { noExecutor, rejectPromise, resolvePromise, toPromise, whenSettled } from "../promise/settlement.ts";
import { requireCallable } from "../protocols/coercion.ts";
import { abortIterator, closeIterator, requireStep } from "../protocols/cursors.ts";

function toPromiseOrClose(value: unknown, open: object | undefined): object {
  try {
    return toPromise(Promise, value);
  } catch (error) {
    if (open !== undefined) abortIterator(open);
    throw error;
  }
}

/** A promise of the step that `advance` gives, with its value awaited. A rejection closes `open`. */
function awaitStep(open: object | undefined, advance: () => unknown): object {
  const promise = new Promise(noExecutor);
  try {
    const result = requireStep(advance());
    const done = !!result.done;
    const awaited = toPromiseOrClose(result.value, done ? undefined : open);
    whenSettled(
      awaited,
      (value: unknown): void => resolvePromise(promise, { value, done }),
      (reason: unknown): void => {
        if (!done && open !== undefined) abortIterator(open);
        rejectPromise(promise, reason);
      },
    );
  } catch (error) {
    rejectPromise(promise, error);
  }
  return promise;
}

export class AsyncFromSyncIterator {
  #target: any;
  #next: unknown;

  constructor(target: any) {
    this.#target = target;
    this.#next = target.next;
  }

  next(sent: unknown): object {
    const target = this.#target;
    const next = this.#next;
    if (argumentCount() === 0) return awaitStep(target, () => call(requireCallable(next), target));
    return awaitStep(target, () => call(requireCallable(next), target, sent));
  }

  return(value: unknown): object {
    const target = this.#target;
    const method = target.return;
    if (method === undefined || method === null) return toPromise(Promise, { value, done: true });
    if (argumentCount() === 0) return awaitStep(undefined, () => call(requireCallable(method), target));
    return awaitStep(undefined, () => call(requireCallable(method), target, value));
  }

  throw(error: unknown): object {
    const target = this.#target;
    return awaitStep(target, () => {
      const method = target.throw;
      if (method !== undefined && method !== null) return call(requireCallable(method), target, error);
      closeIterator(target);
      return morph_throw_type_error("The iterator does not provide a 'throw' method");
    });
  }
}
