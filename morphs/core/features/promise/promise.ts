import { apply, define, isObject, restArguments } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import { type Callback, describe, requireCallable, throwIncompatibleReceiver } from "../protocols/coercion.ts";
import { speciesFrom, speciesOf } from "../protocols/construction.ts";
import { species, toStringTag } from "../symbol/symbol.ts";
import { all, allSettled, any, race } from "./combinators.ts";
import {
  type Capability,
  FULFILLED,
  PENDING,
  createCapability,
  firstReactionSlot,
  handledSlot,
  isPromise,
  laterReactionsSlot,
  noExecutor,
  reasonSlot,
  rejectPromise,
  resolvePromise,
  runResolver,
  stateSlot,
  subscribe,
  toPromise,
  valueSlot,
} from "./settlement.ts";

/** What the promise that `then` returned is resolved with; a throw rejects it. */
function react(source: any, onFulfilled: unknown, onRejected: unknown): unknown {
  if (source[stateSlot] === FULFILLED) {
    return typeof onFulfilled === "function" ? onFulfilled(source[valueSlot]) : source[valueSlot];
  }
  if (typeof onRejected === "function") return onRejected(source[reasonSlot]);
  throw source[reasonSlot];
}

function settleWith({ promise, resolve, reject }: Capability, compute: () => unknown): object {
  let result: unknown;
  try {
    result = compute();
  } catch (error) {
    reject(error);
    return promise;
  }
  resolve(result);
  return promise;
}

export class Promise {
  constructor(executor: unknown) {
    define(this, stateSlot, PENDING, 1);
    define(this, valueSlot, undefined, 1);
    define(this, reasonSlot, undefined, 1);
    define(this, handledSlot, false, 1);
    define(this, firstReactionSlot, undefined, 1);
    define(this, laterReactionsSlot, undefined, 1);
    if (executor === noExecutor) return;
    if (typeof executor !== "function")
      morph_throw_type_error(`Promise resolver ${describe(executor)} is not a function`);
    runResolver(this, executor as Callback, undefined);
  }

  static all(items: Iterable<unknown>): object {
    return all(this, items);
  }

  static allSettled(items: Iterable<unknown>): object {
    return allSettled(this, items);
  }

  static any(items: Iterable<unknown>): object {
    return any(this, items);
  }

  static resolve(value: unknown): object {
    return isObject(this) ? toPromise(this, value) : morph_throw_type_error("PromiseResolve called on non-object");
  }

  static withResolvers(): Capability {
    return createCapability(this);
  }

  static race(items: Iterable<unknown>): object {
    return race(this, items);
  }

  static reject(reason: unknown): object {
    if (this === Promise) {
      const promise = new Promise(noExecutor);
      rejectPromise(promise, reason);
      return promise;
    }
    const { promise, reject } = createCapability(this);
    reject(reason);
    return promise;
  }

  static try(callback: unknown): object {
    const values = restArguments(1);
    return settleWith(createCapability(this), () => apply(requireCallable(callback), undefined, [...values]));
  }

  static get [species](): unknown {
    return this;
  }

  then(onFulfilled: unknown, onRejected: unknown): object {
    if (!isPromise(this)) return throwIncompatibleReceiver("Promise.prototype.then", this);
    const owner: unknown = this.constructor;
    if (owner !== Promise) {
      const capability = createCapability(speciesFrom(owner, Promise));
      subscribe(this, () => {
        settleWith(capability, () => react(this, onFulfilled, onRejected));
      });
      return capability.promise;
    }
    const promise = new Promise(noExecutor);
    subscribe(this, () => {
      let result: unknown;
      try {
        result = react(this, onFulfilled, onRejected);
      } catch (error) {
        return rejectPromise(promise, error);
      }
      resolvePromise(promise, result);
    });
    return promise;
  }

  catch(onRejected: unknown): object {
    return this.then(undefined, onRejected);
  }

  finally(onFinally: unknown): object {
    if (!isObject(this)) return throwIncompatibleReceiver("Promise.prototype.finally", this);
    const owner = speciesOf(this, Promise);
    if (typeof onFinally !== "function") return this.then(onFinally, onFinally);
    return this.then(
      (value: unknown): object => toPromise(owner, onFinally()).then(() => value),
      (reason: unknown): object =>
        toPromise(owner, onFinally()).then(() => {
          throw reason;
        }),
    );
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "Promise";
}
