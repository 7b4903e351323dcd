import { define, hasOwn, isObject, isTypedArray, max, wellKnownSymbol } from "morph:intrinsics";
import {
  morph_buffer_allocate,
  morph_buffer_copy,
  morph_buffer_length,
  morph_throw_range_error,
  morph_throw_type_error,
} from "morph:runtime";
import { isDataView } from "../data_view/data_view.ts";
import { MAX_SAFE_INTEGER, relativeEnd, relativeIndex, toIntegerOrInfinity } from "../protocols/coercion.ts";
import { speciesOf } from "../protocols/construction.ts";
import { species, toStringTag } from "../symbol/symbol.ts";

export const bytesSlot = wellKnownSymbol("#bytes");

export function isArrayBuffer(value: unknown): boolean {
  return isObject(value) && hasOwn(value, bytesSlot);
}

export class ArrayBuffer {
  constructor(length: unknown, options?: any) {
    const size = toIntegerOrInfinity(length);
    if (size < 0 || size > MAX_SAFE_INTEGER) morph_throw_range_error("Invalid array buffer length");
    if (isObject(options) && (options as any).maxByteLength !== undefined) {
      morph_throw_type_error("Morph has no resizable ArrayBuffer: allocate a larger buffer and copy into it");
    }
    define(this, bytesSlot, morph_buffer_allocate(size), 1);
  }

  static isView(value: unknown): boolean {
    return isTypedArray(value) || isDataView(value);
  }

  static get [species](): unknown {
    return this;
  }

  get byteLength(): number {
    return morph_buffer_length((this as any)[bytesSlot]);
  }

  slice(this: any, start: unknown, end: unknown): object {
    const bytes = this[bytesSlot];
    const length = morph_buffer_length(bytes);
    const from = relativeIndex(start, length);
    const count = max(relativeEnd(end, length) - from, 0);
    const result = new (speciesOf(this, ArrayBuffer))(count);
    if (result === this) morph_throw_type_error("ArrayBuffer subclass returned this from species constructor");
    const target = result[bytesSlot];
    if (morph_buffer_length(target) < count) morph_throw_type_error("ArrayBuffer subclass returned too small a buffer");
    morph_buffer_copy(target, bytes, from, count);
    return result;
  }

  get maxByteLength(): number {
    return morph_buffer_length((this as any)[bytesSlot]);
  }

  get resizable(): boolean {
    return false;
  }

  get detached(): boolean {
    return false;
  }

  /** @prototype */
  [toStringTag] = "ArrayBuffer";
}
