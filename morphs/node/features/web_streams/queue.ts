/** What both kinds of web stream are built from. @sharedFile */

import { append } from "morph:intrinsics";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { codedRangeError, codedTypeError } from "../errors/coded.ts";

export function ignore(): void {}

export function invalidState(reason: string): Error {
  return codedTypeError("ERR_INVALID_STATE", `Invalid state: ${reason}`);
}

/** Calls a method that the object may lack, and turns what it throws into a rejection. */
export async function invoke(target: any, method: any, first?: unknown, second?: unknown): Promise<void> {
  await method?.call(target, first, second);
}

/** A promise with its two functions. */
export class Deferred {
  readonly promise: Promise<any>;
  resolve: Callback = ignore;
  reject: Callback = ignore;

  /** Nothing need listen to one that `isOptional`. */
  constructor(isOptional: boolean) {
    this.promise = new Promise((resolve: Callback, reject: Callback): void => {
      this.resolve = resolve;
      this.reject = reject;
    });
    if (isOptional) this.promise.catch(ignore);
  }
}

/** Chunks, each with the size that the strategy gives it. */
export class Queue {
  readonly highWaterMark: number;
  readonly measure: Callback | undefined;
  entries: { chunk: unknown; size: number }[] = [];
  total: number = 0;

  constructor(strategy: any, usualMark: number) {
    this.highWaterMark = +(strategy?.highWaterMark ?? usualMark);
    this.measure = strategy?.size;
    if (!(this.highWaterMark >= 0)) throw codedRangeError("ERR_INVALID_ARG_VALUE", "The highWaterMark is invalid");
  }

  get room(): number {
    return this.highWaterMark - this.total;
  }

  add(chunk: unknown): void {
    const size = this.measure === undefined ? 1 : +this.measure.call(undefined, chunk);
    if (!(size >= 0 && size < Infinity))
      throw codedRangeError("ERR_INVALID_ARG_VALUE", "The size of a chunk is invalid");
    append(this.entries, { chunk, size });
    this.total += size;
  }

  remove(): unknown {
    const entry = this.entries.shift();
    this.total = this.entries.length === 0 ? 0 : this.total - (entry?.size ?? 0);
    return entry?.chunk;
  }

  clear(): void {
    this.entries = [];
    this.total = 0;
  }
}

export class CountQueuingStrategy {
  readonly highWaterMark: number;

  constructor({ highWaterMark }: { highWaterMark: number }) {
    this.highWaterMark = +highWaterMark;
  }

  size(): number {
    return 1;
  }
}

export class ByteLengthQueuingStrategy {
  readonly highWaterMark: number;

  constructor({ highWaterMark }: { highWaterMark: number }) {
    this.highWaterMark = +highWaterMark;
  }

  size(chunk: ArrayBufferView): number {
    return chunk.byteLength;
  }
}
