import { append, call, elementAt, hasOwn, isObject, wellKnownSymbol } from "morph:intrinsics";
import { morph_array_remove_range } from "morph:runtime";
import { awaitResult, awaitValue } from "../promise/async.ts";
import { Promise } from "../promise/promise.ts";
import { noExecutor, rejectPromise, resolvePromise } from "../promise/settlement.ts";
import { constructorKey, describe, requireCallable } from "../protocols/coercion.ts";
import { asyncDispose, asyncIterator, toStringTag } from "../symbol/symbol.ts";
import { AsyncGeneratorFunction } from "./functions.ts";
import { NEXT, RETURN, type Resume, THROW } from "./generator.ts";

interface Request {
  mode: number;
  sent: unknown;
  promise: object;
}

/** Awaits a value, then calls `proceed` with `mode` and its result, or with `THROW` and its reason. */
function afterAwaiting(value: unknown, mode: number, proceed: (mode: number, sent: unknown) => void): void {
  let awaited: unknown;
  const wake = (): void => {
    let result: unknown;
    try {
      result = awaitResult(awaited);
    } catch (error) {
      return proceed(THROW, error);
    }
    proceed(mode, result);
  };
  try {
    awaited = awaitValue(value, wake);
  } catch (error) {
    proceed(THROW, error);
  }
}

/** @anonymous */
export class AsyncIterator {
  [asyncIterator](): any {
    return this;
  }

  async [asyncDispose](this: any): globalThis.Promise<void> {
    const method = this.return;
    if (method !== undefined && method !== null) await call(requireCallable(method), this, undefined);
  }
}

/** Runs one async generator's body, for one request after another. */
class Driver {
  /** `undefined` once finished. */
  #resume: Resume | undefined;
  #started: boolean = false;
  /** The first is being served. */
  #requests: Request[] = [];
  #busy: boolean = false;

  constructor(resume: Resume) {
    this.#resume = resume;
  }

  request(mode: number, sent: unknown): object {
    const promise = new Promise(noExecutor);
    append(this.#requests, { mode, sent, promise });
    this.#serveAll();
    return promise;
  }

  #serveAll(): void {
    while (!this.#busy && this.#requests.length > 0) {
      const { mode, sent } = elementAt(this.#requests, 0);
      this.#busy = true;
      if (!this.#started && mode !== NEXT) this.#resume = undefined;
      this.#started = true;
      if (mode === RETURN) this.#await(sent, RETURN);
      else this.#advance(mode, sent);
    }
  }

  #await(value: unknown, mode: number): void {
    afterAwaiting(value, mode, (outcome: number, sent: unknown): void => {
      this.#advance(outcome, sent);
      this.#serveAll();
    });
  }

  /** Runs the body until it awaits or answers the first request. */
  #advance(mode: number, sent: unknown): void {
    const resume = this.#resume;
    const { promise } = elementAt(this.#requests, 0);
    try {
      if (resume === undefined) {
        if (mode === THROW) throw sent;
        resolvePromise(promise, { value: mode === RETURN ? sent : undefined, done: true });
      } else {
        const result = resume(mode, sent);
        if (result.awaiting) return this.#await(result.value, NEXT);
        if (result.done) this.#resume = undefined;
        resolvePromise(promise, { value: result.value, done: result.done });
      }
    } catch (error) {
      this.#resume = undefined;
      rejectPromise(promise, error);
    }
    morph_array_remove_range(this.#requests, 0, 1);
    this.#busy = false;
  }
}

const driverSlot = wellKnownSymbol("#driver");

function request(generator: any, mode: number, sent: unknown): object {
  if (isObject(generator) && hasOwn(generator, driverSlot)) return (generator as any)[driverSlot].request(mode, sent);
  const promise = new Promise(noExecutor);
  rejectPromise(promise, new TypeError(`AsyncGenerator method called on incompatible receiver ${describe(generator)}`));
  return promise;
}

export class AsyncGenerator extends AsyncIterator {
  next(sent: unknown): object {
    return request(this, NEXT, sent);
  }

  return(value: unknown): object {
    return request(this, RETURN, value);
  }

  throw(error: unknown): object {
    return request(this, THROW, error);
  }

  /** @prototype @attributes 4 */
  [constructorKey]: unknown = AsyncGeneratorFunction.prototype;

  /** @prototype @attributes 4 */
  [toStringTag]: any = "AsyncGenerator";
}

export function createAsyncGenerator(resume: Resume, prototype: object): object {
  return { __proto__: prototype, [driverSlot]: new Driver(resume) };
}
