// The ways to make a Buffer. Each has an ArrayBuffer of its own unless it is a view of another.

import { createTypedArray, elementAt, isArray, isObject, isTypedArray, keep, max, min, trunc } from "morph:intrinsics";
import {
  morph_buffer_length,
  morph_bytes_copy,
  morph_bytes_encode,
  morph_bytes_fill_utf8,
  morph_bytes_needed,
  morph_throw_range_error,
  morph_view_byte_offset,
} from "morph:runtime";
import { lengthOf } from "../../../core/features/array/list.ts";
import { isDataView } from "../../../core/features/data_view/data_view.ts";
import { MAX_SAFE_INTEGER, toIntegerOrInfinity } from "../../../core/features/protocols/coercion.ts";
import { toPrimitive } from "../../../core/features/symbol/symbol.ts";
import { ArrayBuffer, bytesSlot, isArrayBuffer } from "../../../core/features/typed_array/array_buffer.ts";
import { bufferOf, copyInto } from "../../../core/features/typed_array/construction.ts";
import { requireArray, requireInteger, requireNumber } from "../errors/arguments.ts";
import { codedRangeError, outOfRange, wrongKind, wrongType } from "../errors/coded.ts";
import { Buffer } from "./buffer.ts";
import { UTF8, requireEncoding } from "./encodings.ts";

const MAX_VIEW_LENGTH = 4294967295;
const bufferPrototype = Buffer.prototype;

export function isBytes(value: unknown): value is Uint8Array {
  return isTypedArray(value) && value instanceof Uint8Array;
}

export function requireBytes(value: unknown, name: string): Uint8Array {
  if (isBytes(value)) return value;
  throw wrongKind(name, "an instance of Buffer or Uint8Array", value);
}

export function isView(value: unknown): value is ArrayBufferView {
  return isTypedArray(value) || isDataView(value);
}

/** The range lies within the ArrayBuffer. */
function over(memory: any, offset: number, length: number): any {
  const view = createTypedArray(1, bufferPrototype, memory, memory[bytesSlot], offset, length);
  keep(view, "buffer", memory);
  return view;
}

/** A Buffer that shares a range of a typed array's bytes. */
export function partOf(view: Uint8Array, from: number, to: number): any {
  return over(bufferOf(view), morph_view_byte_offset(view) + from, to - from);
}

/** The bytes of any typed array or DataView, shared. */
export function bytesOf(view: ArrayBufferView): Uint8Array {
  if (isBytes(view)) return view;
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

/** A Buffer of zeros. `size` is an integer that is not negative. */
export function allocate(size: number): any {
  if (size > MAX_VIEW_LENGTH) morph_throw_range_error("Array buffer allocation failed");
  return over(new ArrayBuffer(size), 0, size);
}

export function requireSize(value: unknown): number {
  const size = requireNumber(value, "size");
  if (size >= 0 && size <= MAX_SAFE_INTEGER) return trunc(size) + 0;
  throw outOfRange("size", `>= 0 && <= ${MAX_SAFE_INTEGER}`, size);
}

export function copyOf(view: Uint8Array, from: number, to: number): any {
  const copy = allocate(to - from);
  morph_bytes_copy(copy, 0, view, from, to);
  return copy;
}

export function fromString(text: string, encoding: number): any {
  const room = allocate(morph_bytes_needed(text, encoding));
  if (encoding === UTF8) {
    morph_bytes_fill_utf8(room, text);
    return room;
  }
  const written = morph_bytes_encode(room, 0, room.length, text, encoding);
  return written === room.length ? room : partOf(room, 0, written);
}

/** @shared */
export function outOfBounds(name?: string): Error {
  const message =
    name === undefined ? "Attempt to access memory outside buffer bounds" : `"${name}" is outside of buffer bounds`;
  return codedRangeError("ERR_BUFFER_OUT_OF_BOUNDS", message);
}

function fromArrayBuffer(memory: any, byteOffset: unknown, length: unknown): any {
  const offset = toIntegerOrInfinity(byteOffset);
  const room = morph_buffer_length(memory[bytesSlot]) - offset;
  if (offset < 0 || room < 0) throw outOfBounds("offset");
  const count = length === undefined ? room : max(toIntegerOrInfinity(length), 0);
  if (count > room || count > MAX_VIEW_LENGTH) throw outOfBounds("length");
  return over(memory, offset, count);
}

function fromList(list: any): any {
  const copy = allocate(typeof list.length === "number" ? lengthOf(list) : 0);
  copyInto(copy, 0, list, copy.length);
  return copy;
}

function fromObject(source: any, encoding: unknown): any {
  const plain = typeof source.valueOf === "function" ? source.valueOf() : source;
  if (typeof plain === "string") return fromText(plain, encoding);
  const object = isObject(plain) ? plain : source;
  if (object.length !== undefined || isArrayBuffer(object.buffer)) return fromList(object);
  if (object.type === "Buffer" && isArray(object.data)) return fromList(object.data);
  const primitive = typeof source[toPrimitive] === "function" ? source[toPrimitive]("string") : undefined;
  return typeof primitive === "string" ? fromText(primitive, encoding) : undefined;
}

function fromText(text: string, encoding: unknown): any {
  return fromString(text, typeof encoding === "string" ? requireEncoding(encoding) : UTF8);
}

export function fromAny(source: unknown, encodingOrOffset: unknown, length: unknown): any {
  if (typeof source === "string") return fromText(source, encodingOrOffset);
  if (isArray(source) || isTypedArray(source)) return fromList(source);
  if (isArrayBuffer(source)) return fromArrayBuffer(source, encodingOrOffset, length);
  const made = isObject(source) && typeof source !== "function" ? fromObject(source, encodingOrOffset) : undefined;
  if (made !== undefined) return made;
  const expected = "string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object";
  throw wrongType("first argument", expected, source);
}

function partAt(parts: unknown[], index: number): Uint8Array {
  const part = elementAt(parts, index);
  if (isBytes(part)) return part;
  throw wrongKind(`list[${index}]`, "an instance of Buffer or Uint8Array", part);
}

export function concatenate(list: unknown, totalLength?: unknown): any {
  const parts = requireArray(list, "list");
  let size = 0;
  if (totalLength === undefined) {
    for (let index = 0; index < parts.length; index++) size += partAt(parts, index).length;
  } else if (parts.length > 0) {
    size = requireInteger(totalLength, "length", 0);
  }
  const whole = allocate(size);
  let filled = 0;
  for (let index = 0; index < parts.length; index++) {
    const part = partAt(parts, index);
    const count = min(part.length, size - filled);
    morph_bytes_copy(whole, filled, part, 0, count);
    filled += count;
  }
  return whole;
}
