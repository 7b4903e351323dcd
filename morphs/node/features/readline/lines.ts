// The lines of an interface, for `for await`.

import { append, elementAt } from "morph:intrinsics";
import { morph_array_remove_range } from "morph:runtime";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { asyncIterator } from "../../../core/features/symbol/symbol.ts";
import type { Interface } from "./interface.ts";

/** The input is paused while more lines than this wait. */
const MAX_WAITING = 1024;

type Step = { value: string | undefined; done: boolean };

export class LineIterator {
  readonly #source: Interface;
  readonly #lines: string[] = [];
  /** The consumers that wait for a line. There are none while any line waits. */
  readonly #waiting: { resolve: Callback; reject: Callback }[] = [];
  #isOver: boolean;
  #hasPaused: boolean = false;
  #failure: { error: unknown } | undefined;

  readonly #onLine = (line: string): void => {
    if (this.#waiting.length > 0) return this.#waiting.shift()!.resolve({ value: line, done: false });
    append(this.#lines, line);
    if (this.#lines.length > MAX_WAITING && !this.#hasPaused) {
      this.#hasPaused = true;
      this.#source.pause();
    }
  };

  readonly #onError = (error: unknown): void => {
    if (this.#waiting.length > 0) this.#waiting.shift()!.reject(error);
    else this.#failure = { error };
    this.#onClose();
  };

  readonly #onClose = (): void => {
    this.#isOver = true;
    this.#source.off("line", this.#onLine).off("error", this.#onError).off("close", this.#onClose);
    for (const { resolve } of this.#waiting.splice(0)) resolve({ value: undefined, done: true });
  };

  constructor(source: Interface) {
    this.#source = source;
    this.#isOver = source.closed;
    source.on("line", this.#onLine).on("error", this.#onError).on("close", this.#onClose);
  }

  next(): Promise<Step> {
    if (this.#lines.length > 0) {
      const value = elementAt(this.#lines, 0);
      morph_array_remove_range(this.#lines, 0, 1);
      return Promise.resolve({ value, done: false });
    }
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure !== undefined) return Promise.reject(failure.error);
    if (this.#isOver) return Promise.resolve({ value: undefined, done: true });
    if (this.#hasPaused) this.#source.resume();
    this.#hasPaused = false;
    return new Promise((resolve: Callback, reject: Callback): void => append(this.#waiting, { resolve, reject }));
  }

  return(): Promise<Step> {
    this.#lines.length = 0;
    this.#onClose();
    return Promise.resolve({ value: undefined, done: true });
  }

  [asyncIterator](): this {
    return this;
  }
}
