// `Promise.all` and its relatives. `owner` is the class that they were called on.

import { append, call, storeElement } from "morph:intrinsics";
import { AggregateError } from "../error/error.ts";
import { type Callback, requireCallable } from "../protocols/coercion.ts";
import { createCapability, observe } from "./settlement.ts";

/** Collects one outcome for each item, in the items' order, and reports when all have come. */
class Gathering {
  #outcomes: unknown[] = [];
  /** One more than is awaited, until the items have all been seen. */
  #remaining: number = 1;
  #finish: Callback;

  constructor(finish: Callback) {
    this.#finish = finish;
  }

  /** A function that records the next item's outcome. A thenable may call it twice. */
  expect(): (outcome: unknown) => void {
    const index = this.#outcomes.length;
    append(this.#outcomes, undefined);
    this.#remaining++;
    let recorded = false;
    return (outcome: unknown): void => {
      if (recorded) return;
      recorded = true;
      storeElement(this.#outcomes, index, outcome);
      this.countDown();
    };
  }

  countDown(): void {
    if (--this.#remaining === 0) call(this.#finish, undefined, this.#outcomes);
  }
}

export function all(owner: any, items: Iterable<unknown>): object {
  const { promise, resolve, reject } = createCapability(owner);
  try {
    const wrap = requireCallable(owner.resolve);
    const values = new Gathering(resolve);
    for (const item of items) observe(call(wrap, owner, item), values.expect(), reject);
    values.countDown();
  } catch (error) {
    reject(error);
  }
  return promise;
}

export function allSettled(owner: any, items: Iterable<unknown>): object {
  const { promise, resolve, reject } = createCapability(owner);
  try {
    const wrap = requireCallable(owner.resolve);
    const outcomes = new Gathering(resolve);
    for (const item of items) {
      const record = outcomes.expect();
      observe(
        call(wrap, owner, item),
        (value: unknown): void => record({ status: "fulfilled", value }),
        (reason: unknown): void => record({ status: "rejected", reason }),
      );
    }
    outcomes.countDown();
  } catch (error) {
    reject(error);
  }
  return promise;
}

export function any(owner: any, items: Iterable<unknown>): object {
  const { promise, resolve, reject } = createCapability(owner);
  try {
    const wrap = requireCallable(owner.resolve);
    const reasons = new Gathering((errors: unknown[]) =>
      reject(new AggregateError(errors, "All promises were rejected")),
    );
    for (const item of items) observe(call(wrap, owner, item), resolve, reasons.expect());
    reasons.countDown();
  } catch (error) {
    reject(error);
  }
  return promise;
}

export function race(owner: any, items: Iterable<unknown>): object {
  const { promise, resolve, reject } = createCapability(owner);
  try {
    const wrap = requireCallable(owner.resolve);
    for (const item of items) observe(call(wrap, owner, item), resolve, reject);
  } catch (error) {
    reject(error);
  }
  return promise;
}
