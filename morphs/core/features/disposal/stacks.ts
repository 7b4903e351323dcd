import { requireCallable } from "../protocols/coercion.ts";
import { asyncDispose, dispose, toStringTag } from "../symbol/symbol.ts";
import { asyncDisposeMethod, disposeMethod, runDisposal, suppress } from "./disposal.ts";

type Step = () => unknown;

/** Even `undefined` can be thrown, so the error is wrapped. */
interface Failure {
  error: unknown;
}

function combine(error: unknown, earlier: Failure | undefined): Failure {
  return { error: earlier === undefined ? error : suppress(error, earlier.error) };
}

function requireOpen(steps: Step[] | undefined, method: string): Step[] {
  if (steps === undefined) throw new ReferenceError(`Cannot call ${method} on an already-disposed DisposableStack`);
  return steps;
}

export class DisposableStack {
  #steps: Step[] | undefined = [];

  /** @prototype @attributes 4 */
  [toStringTag] = "DisposableStack";
  /** @prototype */
  [dispose] = DisposableStack.prototype.dispose;

  get disposed(): boolean {
    return this.#steps === undefined;
  }

  use<T>(resource: T): T {
    const steps = requireOpen(this.#steps, "DisposableStack.prototype.use");
    const method = disposeMethod(resource);
    steps.push(() => runDisposal(resource, method));
    return resource;
  }

  adopt<T>(value: T, onDispose: unknown): T {
    const steps = requireOpen(this.#steps, "DisposableStack.prototype.adopt");
    const callback = requireCallable(onDispose);
    steps.push(() => callback(value));
    return value;
  }

  defer(onDispose: unknown): void {
    const steps = requireOpen(this.#steps, "DisposableStack.prototype.defer");
    const callback = requireCallable(onDispose);
    steps.push(() => callback());
  }

  move(): DisposableStack {
    const heir = new DisposableStack();
    heir.#steps = requireOpen(this.#steps, "DisposableStack.prototype.move");
    this.#steps = undefined;
    return heir;
  }

  dispose(): void {
    const steps = this.#steps ?? [];
    this.#steps = undefined;
    let failure: Failure | undefined;
    for (const step of steps.reverse()) {
      try {
        step();
      } catch (error) {
        failure = combine(error, failure);
      }
    }
    if (failure !== undefined) throw failure.error;
  }
}

export class AsyncDisposableStack {
  #steps: Step[] | undefined = [];

  /** @prototype @attributes 4 */
  [toStringTag] = "AsyncDisposableStack";
  /** @prototype */
  [asyncDispose] = AsyncDisposableStack.prototype.disposeAsync;

  get disposed(): boolean {
    return this.#steps === undefined;
  }

  use<T>(resource: T): T {
    const steps = requireOpen(this.#steps, "AsyncDisposableStack.prototype.use");
    const method = asyncDisposeMethod(resource);
    steps.push(() => runDisposal(resource, method));
    return resource;
  }

  adopt<T>(value: T, onDispose: unknown): T {
    const steps = requireOpen(this.#steps, "AsyncDisposableStack.prototype.adopt");
    const callback = requireCallable(onDispose);
    steps.push(() => callback(value));
    return value;
  }

  defer(onDispose: unknown): void {
    const steps = requireOpen(this.#steps, "AsyncDisposableStack.prototype.defer");
    const callback = requireCallable(onDispose);
    steps.push(() => callback());
  }

  move(): AsyncDisposableStack {
    const heir = new AsyncDisposableStack();
    heir.#steps = requireOpen(this.#steps, "AsyncDisposableStack.prototype.move");
    this.#steps = undefined;
    return heir;
  }

  async disposeAsync(): Promise<void> {
    const steps = this.#steps ?? [];
    this.#steps = undefined;
    let failure: Failure | undefined;
    for (const step of steps.reverse()) {
      try {
        await step();
      } catch (error) {
        failure = combine(error, failure);
      }
    }
    if (failure !== undefined) throw failure.error;
  }
}
