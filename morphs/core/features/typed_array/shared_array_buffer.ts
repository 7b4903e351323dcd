// A program has one thread, so a shared buffer differs only in that it never shrinks.

import { define, hasOwn, isObject } from "morph:intrinsics";
import { morph_buffer_allocate } from "morph:runtime";
import { toIndex } from "../protocols/coercion.ts";
import { species, toStringTag } from "../symbol/symbol.ts";
import {
  byteLengthOf,
  bytesSlot,
  makeResizable,
  maxLengthOf,
  maxLengthSlot,
  resizeBuffer,
  sharedSlot,
  sliceBuffer,
  thisBuffer,
  toMaxLength,
} from "./array_buffer.ts";

export class SharedArrayBuffer {
  constructor(length: unknown, options?: any) {
    const size = toIndex(length, "Invalid array buffer length");
    const most = isObject(options) ? (options as any).maxByteLength : undefined;
    define(this, bytesSlot, morph_buffer_allocate(most === undefined ? size : toMaxLength(most, size)), 1);
    define(this, sharedSlot, true, 1);
    if (most !== undefined) makeResizable(this, size);
  }

  static get [species](): unknown {
    return this;
  }

  get byteLength(): number {
    return byteLengthOf(thisBuffer(this, true, "SharedArrayBuffer.prototype.byteLength"));
  }

  slice(start: unknown, end: unknown): object {
    const method = "SharedArrayBuffer.prototype.slice";
    return sliceBuffer(thisBuffer(this, true, method), SharedArrayBuffer, start, end, method);
  }

  get maxByteLength(): number {
    return maxLengthOf(thisBuffer(this, true, "SharedArrayBuffer.prototype.maxByteLength"));
  }

  get growable(): boolean {
    return hasOwn(thisBuffer(this, true, "SharedArrayBuffer.prototype.growable"), maxLengthSlot);
  }

  grow(length: unknown): void {
    const method = "SharedArrayBuffer.prototype.grow";
    resizeBuffer(thisBuffer(this, true, method), length, false, method);
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "SharedArrayBuffer";
}
