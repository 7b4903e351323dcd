// The forms of `new Int8Array(...)`, and copying into views.

import { elementAt, isArray, isObject, isTypedArray, keep, kept, storeElement } from "morph:intrinsics";
import { morph_buffer_length, morph_throw_range_error, morph_view_buffer, morph_view_copy } from "morph:runtime";
import { Array } from "../array/array.ts";
import { lengthOf } from "../array/list.ts";
import { describe, toIntegerOrInfinity } from "../protocols/coercion.ts";
import { inheritFrom } from "../protocols/construction.ts";
import { iterator } from "../symbol/symbol.ts";
import { ArrayBuffer, bytesSlot, isArrayBuffer } from "./array_buffer.ts";

type CreateView = (buffer: object, bytes: unknown, byteOffset: number, length: number) => any;

const MAX_VIEW_LENGTH = 4294967295;
const arrayValues = Array.prototype.values;

export function bufferOf(view: object): object {
  return kept(view, "buffer", morph_view_buffer(view));
}

function toViewLength(value: unknown): number {
  const length = toIntegerOrInfinity(value);
  if (length >= 0 && length <= MAX_VIEW_LENGTH) return length;
  return morph_throw_range_error(`Invalid typed array length: ${describe(value)}`);
}

/** An array-like with the values of an iterable or array-like. */
export function listOf(source: any): any {
  const method = source[iterator];
  if (method === undefined || method === null) return source;
  return isArray(source) && method === arrayValues ? source : [...source];
}

/** The range fits the view. */
export function copyInto(view: any, offset: number, source: any, count: number): void {
  if (!isTypedArray(source)) {
    for (let index = 0; index < count; index++) storeElement(view, offset + index, +source[index]);
    return;
  }
  if (morph_view_copy(view, offset, source, 0, count)) return;
  if (bufferOf(view) === bufferOf(source)) {
    // Elements of another size would overwrite some that are still to be read.
    const values: number[] = [...source];
    for (let index = 0; index < count; index++) storeElement(view, offset + index, values[index]);
  } else {
    for (let index = 0; index < count; index++) storeElement(view, offset + index, elementAt(source, index));
  }
}

function toByteOffset(value: unknown, size: number, owner: any): number {
  const offset = toIntegerOrInfinity(value);
  if (offset < 0) morph_throw_range_error(`Start offset ${offset} is outside the bounds of the buffer`);
  if (offset % size !== 0) morph_throw_range_error(`start offset of ${owner.name} should be a multiple of ${size}`);
  return offset;
}

function lengthWithin(byteLength: number, offset: number, length: unknown, size: number, owner: any): number {
  if (length !== undefined) {
    const count = toViewLength(length);
    if (offset + count * size > byteLength) morph_throw_range_error(`Invalid typed array length: ${count}`);
    return count;
  }
  if (byteLength % size !== 0) morph_throw_range_error(`byte length of ${owner.name} should be a multiple of ${size}`);
  if (offset > byteLength) morph_throw_range_error(`Start offset ${offset} is outside the bounds of the buffer`);
  return toViewLength((byteLength - offset) / size);
}

export function constructView(
  subclass: unknown,
  owner: unknown,
  create: CreateView,
  size: number,
  source: any,
  byteOffset: unknown,
  length: unknown,
): any {
  let buffer: any;
  let contents: unknown;
  let offset = 0;
  let count: number;
  if (!isObject(source)) {
    count = toViewLength(source);
    buffer = new ArrayBuffer(count * size);
  } else if (isArrayBuffer(source)) {
    buffer = source;
    offset = toByteOffset(byteOffset, size, owner);
    count = lengthWithin(morph_buffer_length(buffer[bytesSlot]), offset, length, size, owner);
  } else {
    contents = isTypedArray(source) ? source : listOf(source);
    count = toViewLength(lengthOf(contents));
    buffer = new ArrayBuffer(count * size);
  }
  const view = create(buffer, buffer[bytesSlot], offset, count);
  keep(view, "buffer", buffer);
  if (subclass !== owner) inheritFrom(view, subclass);
  if (contents !== undefined) copyInto(view, 0, contents, count);
  return view;
}
