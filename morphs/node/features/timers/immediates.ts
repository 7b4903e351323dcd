import { append, apply, elementAt } from "morph:intrinsics";
import { morph_array_remove_range } from "morph:runtime";
import { dispose } from "../../../core/features/symbol/symbol.ts";
import { requireFunction } from "../errors/arguments.ts";
import { countImmediates, installImmediates, settle } from "./loop.ts";

let queue: Immediate[] | undefined;

class Immediate {
  /** `undefined` once it has run or was cleared. */
  #fire: ((immediate: Immediate) => void) | undefined;
  #keepsRunning: boolean = true;

  constructor(fire: (immediate: Immediate) => void) {
    this.#fire = fire;
    countImmediates(1);
  }

  static cancel(immediate: Immediate): void {
    immediate.unref();
    immediate.#fire = undefined;
  }

  static run(immediate: Immediate): void {
    const fire = immediate.#fire;
    if (fire === undefined) return;
    Immediate.cancel(immediate);
    fire(immediate);
    settle();
  }

  ref(): this {
    if (!this.#keepsRunning && this.#fire !== undefined) {
      this.#keepsRunning = true;
      countImmediates(1);
    }
    return this;
  }

  unref(): this {
    if (this.#keepsRunning) countImmediates(-1);
    this.#keepsRunning = false;
    return this;
  }

  hasRef(): boolean {
    return this.#keepsRunning;
  }

  [dispose](): void {
    Immediate.cancel(this);
  }
}

/** Those that the callbacks add wait for the next turn. */
function runImmediates(): void {
  const waiting = queue;
  if (waiting === undefined) return;
  for (let left = waiting.length; left > 0; left--) {
    const immediate = elementAt(waiting, 0);
    morph_array_remove_range(waiting, 0, 1);
    Immediate.run(immediate);
  }
}

export function setImmediate(callback: unknown, ...values: unknown[]): object {
  const action = requireFunction(callback, "callback");
  const immediate = new Immediate((receiver: Immediate): void => {
    apply(action, receiver, values);
  });
  append((queue ??= []), immediate);
  installImmediates(runImmediates);
  return immediate;
}

export function clearImmediate(immediate: unknown): void {
  if (immediate instanceof Immediate) Immediate.cancel(immediate);
}
