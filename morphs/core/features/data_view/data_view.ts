import { define, hasOwn, isObject, wellKnownSymbol } from "morph:intrinsics";
import {
  morph_bigint_wrap,
  morph_buffer_length,
  morph_buffer_read,
  morph_buffer_write,
  morph_throw_range_error,
  morph_throw_type_error,
} from "morph:runtime";
import { toIntegerOrInfinity } from "../protocols/coercion.ts";
import { toStringTag } from "../symbol/symbol.ts";
import { bytesSlot, isArrayBuffer } from "../typed_array/array_buffer.ts";

const bufferSlot = wellKnownSymbol("#viewedBuffer");
const offsetSlot = wellKnownSymbol("#byteOffset");
const lengthSlot = wellKnownSymbol("#byteLength");

const TWO_TO_THE_32 = 4294967296;

export function isDataView(value: unknown): boolean {
  return isObject(value) && hasOwn(value, bufferSlot);
}

/** Where in the buffer these bytes of the view are. */
function locate(view: any, offset: number, size: number): number {
  if (offset >= 0 && offset + size <= view[lengthSlot]) return view[offsetSlot] + offset;
  return morph_throw_range_error("Offset is outside the bounds of the DataView");
}

function read(view: any, offset: unknown, size: number, isFloat: boolean, isLittle: unknown): number {
  const position = locate(view, toIntegerOrInfinity(offset), size);
  return morph_buffer_read(view[bufferSlot][bytesSlot], position, size, isFloat, !!isLittle);
}

function write(view: any, offset: unknown, size: number, isFloat: boolean, isLittle: unknown, value: unknown): void {
  const index = toIntegerOrInfinity(offset);
  const number = +(value as number);
  morph_buffer_write(view[bufferSlot][bytesSlot], locate(view, index, size), size, isFloat, !!isLittle, number);
}

function readBig(view: unknown, offset: unknown, isLittle: unknown): bigint {
  const index = toIntegerOrInfinity(offset);
  const first = BigInt(read(view, index, 4, false, isLittle));
  const second = BigInt(read(view, index + 4, 4, false, isLittle));
  return isLittle ? second * BigInt(TWO_TO_THE_32) + first : first * BigInt(TWO_TO_THE_32) + second;
}

function writeBig(view: unknown, offset: unknown, isLittle: unknown, value: unknown): void {
  const index = toIntegerOrInfinity(offset);
  const bits = morph_bigint_wrap(64, value, false);
  locate(view, index, 8);
  write(view, isLittle ? index + 4 : index, 4, false, isLittle, Number(bits / BigInt(TWO_TO_THE_32)));
  write(view, isLittle ? index : index + 4, 4, false, isLittle, Number(bits % BigInt(TWO_TO_THE_32)));
}

export class DataView {
  constructor(buffer: any, byteOffset?: unknown, byteLength?: unknown) {
    if (!isArrayBuffer(buffer)) morph_throw_type_error("First argument to DataView constructor must be an ArrayBuffer");
    const offset = toIntegerOrInfinity(byteOffset);
    const room = morph_buffer_length(buffer[bytesSlot]) - offset;
    if (offset < 0 || room < 0) morph_throw_range_error(`Start offset ${offset} is outside the bounds of the buffer`);
    const length = byteLength === undefined ? room : toIntegerOrInfinity(byteLength);
    if (length < 0 || length > room) morph_throw_range_error(`Invalid DataView length ${length}`);
    define(this, bufferSlot, buffer, 1);
    define(this, offsetSlot, offset, 1);
    define(this, lengthSlot, length, 1);
  }

  get buffer(): object {
    return (this as any)[bufferSlot];
  }

  get byteLength(): number {
    return (this as any)[lengthSlot];
  }

  get byteOffset(): number {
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

  /** @prototype */
  [toStringTag] = "DataView";
}
