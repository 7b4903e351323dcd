// The forms of `new Int8Array(...)`, and copying into views.

import {
  define,
  elementAt,
  hasOwn,
  isArray,
  isObject,
  isTypedArray,
  keep,
  kept,
  storeElement,
  wellKnownSymbol,
} from "morph:intrinsics";
import {
  morph_throw_range_error,
  morph_view_buffer,
  morph_view_copy,
  morph_view_set_class,
  morph_view_track_length,
} from "morph:runtime";
import { Array } from "../array/array.ts";
import { ArrayIterator } from "../array/array_iterator.ts";
import { appendValues, lengthOf } from "../array/list.ts";
import { direct } from "../iterator/helpers.ts";
import { MAX_SAFE_INTEGER, describe, toIntegerOrInfinity } from "../protocols/coercion.ts";
import { inheritFrom } from "../protocols/construction.ts";
import { callIteratorMethod } from "../protocols/iteration.ts";
import { iterator } from "../symbol/symbol.ts";
import { ArrayBuffer, byteLengthOf, bytesSlot, isArrayBuffer, maxLengthSlot, requireAttached } from "./array_buffer.ts";
import { requireSameContent, requireView } from "./views.ts";

type CreateView = (buffer: object, bytes: unknown, byteOffset: number, length: number) => any;

/** Only a view that reaches to the end of a resizable buffer has it. */
export const tracksSlot = wellKnownSymbol("#tracksLength");

const MAX_VIEW_LENGTH = 4294967295;
const arrayValues = Array.prototype.values;
const arrayIteratorNext = ArrayIterator.prototype.next;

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
  if (!isArray(source) || method !== arrayValues || ArrayIterator.prototype.next !== arrayIteratorNext) {
    return [...direct(callIteratorMethod(source, method))];
  }
  // Converting an object may change the array.
  for (let index = 0; index < source.length; index++) if (isObject(elementAt(source, index))) return [...source];
  return source;
}

export function valuesOf(view: any): unknown[] {
  const values: unknown[] = [];
  appendValues(values, view, 0, view.length);
  return values;
}

/** The range fits the view, unless converting a value shrinks it. */
export function copyInto(view: any, offset: number, source: any, count: number): void {
  if (!isTypedArray(source)) {
    for (let index = 0; index < count; index++) view[offset + index] = source[index];
    return;
  }
  requireSameContent(view, source);
  if (morph_view_copy(view, offset, source, 0, count)) return;
  if (bufferOf(view) === bufferOf(source)) {
    // Elements of another size would overwrite some that are still to be read.
    const values = valuesOf(source);
    for (let index = 0; index < count; index++) storeElement(view, offset + index, values[index]);
  } else {
    for (let index = 0; index < count; index++) storeElement(view, offset + index, elementAt(source, index));
  }
}

function toByteOffset(value: unknown, size: number, owner: any): number {
  const offset = toIntegerOrInfinity(value);
  if (offset < 0 || offset > MAX_SAFE_INTEGER)
    morph_throw_range_error(`Start offset ${offset} is outside the bounds of the buffer`);
  if (offset % size !== 0) morph_throw_range_error(`start offset of ${owner.name} should be a multiple of ${size}`);
  return offset;
}

function lengthWithin(buffer: any, offset: number, length: unknown, size: number, owner: any): number {
  const count = length === undefined ? 0 : toViewLength(length);
  requireAttached(buffer, "Construct");
  const byteLength = byteLengthOf(buffer);
  if (length !== undefined) {
    if (offset + count * size > byteLength) morph_throw_range_error(`Invalid typed array length: ${count}`);
    return count;
  }
  if (byteLength % size !== 0 && !hasOwn(buffer, maxLengthSlot))
    morph_throw_range_error(`byte length of ${owner.name} should be a multiple of ${size}`);
  if (offset > byteLength) morph_throw_range_error(`Start offset ${offset} is outside the bounds of the buffer`);
  return toViewLength((byteLength - offset) / size);
}

function trackLength(view: object): void {
  morph_view_track_length(view);
  define(view, tracksSlot, true, 1);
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
    count = lengthWithin(buffer, offset, length, size, owner);
  } else {
    contents = isTypedArray(source) ? requireView(source) : listOf(source);
    count = toViewLength(lengthOf(contents));
    buffer = new ArrayBuffer(count * size);
  }
  const view = create(buffer, buffer[bytesSlot], offset, count);
  keep(view, "buffer", buffer);
  morph_view_set_class(view, owner);
  keep(view, "class", owner);
  if (buffer === source && length === undefined && hasOwn(buffer, maxLengthSlot)) trackLength(view);
  if (subclass !== owner) inheritFrom(view, subclass);
  if (contents !== undefined) copyInto(view, 0, contents, count);
  return view;
}
