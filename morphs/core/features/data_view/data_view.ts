import { define, hasOwn, isObject, max, wellKnownSymbol } from "morph:intrinsics";
import {
  morph_bigint_wrap,
  morph_buffer_read,
  morph_buffer_write,
  morph_throw_range_error,
  morph_throw_type_error,
} from "morph:runtime";
import { MAX_SAFE_INTEGER, toIntegerOrInfinity } from "../protocols/coercion.ts";
import { toStringTag } from "../symbol/symbol.ts";
import {
  byteLengthOf,
  bytesSlot,
  isArrayBuffer,
  maxLengthSlot,
  mayHaveChanged,
  requireAttached,
} from "../typed_array/array_buffer.ts";
import { tracksSlot } from "../typed_array/construction.ts";

const bufferSlot = wellKnownSymbol("#viewedBuffer");
const offsetSlot = wellKnownSymbol("#byteOffset");
const lengthSlot = wellKnownSymbol("#byteLength");

const TWO_TO_THE_32 = 4294967296;

export function isDataView(value: unknown): boolean {
  return isObject(value) && hasOwn(value, bufferSlot);
}

function throwOutside(): never {
  return morph_throw_range_error("Offset is outside the bounds of the DataView");
}

/** Reading the slot checks the receiver, which comes before converting anything. */
function toOffset(view: any, value: unknown): number {
  view[bufferSlot];
  const offset = toIntegerOrInfinity(value);
  return offset >= 0 && offset <= MAX_SAFE_INTEGER ? offset : throwOutside();
}

function lengthOf(view: any): number {
  const length = view[lengthSlot];
  if (!mayHaveChanged()) return length;
  requireAttached(view[bufferSlot], "DataView access");
  const room = byteLengthOf(view[bufferSlot]) - view[offsetSlot];
  const wanted = hasOwn(view, tracksSlot) ? max(room, 0) : length;
  return wanted <= room ? wanted : morph_throw_type_error("Invalid DataView: its range lies outside its buffer");
}

/** Where in the buffer these bytes of the view are. */
function locate(view: any, offset: number, size: number): number {
  return offset + size <= lengthOf(view) ? view[offsetSlot] + offset : throwOutside();
}

function read(view: any, offset: unknown, size: number, isFloat: boolean, isLittle: unknown): number {
  const position = locate(view, toOffset(view, offset), size);
  return morph_buffer_read(view[bufferSlot][bytesSlot], position, size, isFloat, !!isLittle);
}

function write(view: any, offset: unknown, size: number, isFloat: boolean, isLittle: unknown, value: unknown): void {
  const index = toOffset(view, offset);
  const number = +(value as number);
  morph_buffer_write(view[bufferSlot][bytesSlot], locate(view, index, size), size, isFloat, !!isLittle, number);
}

function readBig(view: unknown, offset: unknown, isLittle: unknown): bigint {
  const index = toOffset(view, offset);
  const first = BigInt(read(view, index, 4, false, isLittle));
  const second = BigInt(read(view, index + 4, 4, false, isLittle));
  return isLittle ? second * BigInt(TWO_TO_THE_32) + first : first * BigInt(TWO_TO_THE_32) + second;
}

function writeBig(view: unknown, offset: unknown, isLittle: unknown, value: unknown): void {
  const index = toOffset(view, offset);
  const bits = morph_bigint_wrap(64, value, false);
  locate(view, index, 8);
  write(view, isLittle ? index + 4 : index, 4, false, isLittle, Number(bits / BigInt(TWO_TO_THE_32)));
  write(view, isLittle ? index : index + 4, 4, false, isLittle, Number(bits % BigInt(TWO_TO_THE_32)));
}

export class DataView {
  constructor(buffer: any, byteOffset?: unknown, byteLength?: unknown) {
    if (!isArrayBuffer(buffer)) morph_throw_type_error("First argument to DataView constructor must be an ArrayBuffer");
    const offset = toIntegerOrInfinity(byteOffset);
    if (offset >= 0 && offset <= MAX_SAFE_INTEGER) requireAttached(buffer, "DataView");
    const room = byteLengthOf(buffer) - offset;
    if (offset < 0 || room < 0) morph_throw_range_error(`Start offset ${offset} is outside the bounds of the buffer`);
    const length = byteLength === undefined ? room : toIntegerOrInfinity(byteLength);
    if (length < 0 || length > room) morph_throw_range_error(`Invalid DataView length ${length}`);
    define(this, bufferSlot, buffer, 1);
    define(this, offsetSlot, offset, 1);
    define(this, lengthSlot, length, 1);
    if (byteLength === undefined && hasOwn(buffer, maxLengthSlot)) define(this, tracksSlot, true, 1);
  }

  get buffer(): object {
    return (this as any)[bufferSlot];
  }

  get byteLength(): number {
    return lengthOf(this);
  }

  get byteOffset(): number {
    lengthOf(this);
    return (this as any)[offsetSlot];
  }

  getInt8(offset: unknown): number {
    return (read(this, offset, 1, false, true) << 24) >> 24;
  }

  setInt8(offset: unknown, value: unknown): void {
    write(this, offset, 1, false, true, value);
  }

  getUint8(offset: unknown): number {
    return read(this, offset, 1, false, true) | 0;
  }

  setUint8(offset: unknown, value: unknown): void {
    write(this, offset, 1, false, true, value);
  }

  getInt16(offset: unknown, isLittle?: unknown): number {
    return (read(this, offset, 2, false, isLittle) << 16) >> 16;
  }

  setInt16(offset: unknown, value: unknown, isLittle?: unknown): void {
    write(this, offset, 2, false, isLittle, value);
  }

  getUint16(offset: unknown, isLittle?: unknown): number {
    return read(this, offset, 2, false, isLittle) | 0;
  }

  setUint16(offset: unknown, value: unknown, isLittle?: unknown): void {
    write(this, offset, 2, false, isLittle, value);
  }

  getInt32(offset: unknown, isLittle?: unknown): number {
    return read(this, offset, 4, false, isLittle) | 0;
  }

  setInt32(offset: unknown, value: unknown, isLittle?: unknown): void {
    write(this, offset, 4, false, isLittle, value);
  }

  getUint32(offset: unknown, isLittle?: unknown): number {
    return read(this, offset, 4, false, isLittle) >>> 0;
  }

  setUint32(offset: unknown, value: unknown, isLittle?: unknown): void {
    write(this, offset, 4, false, isLittle, value);
  }

  getFloat16(offset: unknown, isLittle?: unknown): number {
    return read(this, offset, 2, true, isLittle);
  }

  setFloat16(offset: unknown, value: unknown, isLittle?: unknown): void {
    write(this, offset, 2, true, isLittle, value);
  }

  getFloat32(offset: unknown, isLittle?: unknown): number {
    return read(this, offset, 4, true, isLittle);
  }

  setFloat32(offset: unknown, value: unknown, isLittle?: unknown): void {
    write(this, offset, 4, true, isLittle, value);
  }

  getFloat64(offset: unknown, isLittle?: unknown): number {
    return read(this, offset, 8, true, isLittle);
  }

  setFloat64(offset: unknown, value: unknown, isLittle?: unknown): void {
    write(this, offset, 8, true, isLittle, value);
  }

  getBigInt64(offset: unknown, isLittle?: unknown): bigint {
    return morph_bigint_wrap(64, readBig(this, offset, isLittle), true);
  }

  setBigInt64(offset: unknown, value: unknown, isLittle?: unknown): void {
    writeBig(this, offset, isLittle, value);
  }

  getBigUint64(offset: unknown, isLittle?: unknown): bigint {
    return readBig(this, offset, isLittle);
  }

  setBigUint64(offset: unknown, value: unknown, isLittle?: unknown): void {
    writeBig(this, offset, isLittle, value);
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "DataView";
}
