// What all typed arrays inherit. Methods that only read are `Array`'s, behind a check of the receiver.

import { append, argumentCount, call, elementAt, isTypedArray, max, min, storeElement } from "morph:intrinsics";
import {
  morph_throw_range_error,
  morph_throw_type_error,
  morph_view_byte_offset,
  morph_view_copy,
  morph_view_element_size,
  morph_view_element_type,
  morph_view_repeat,
  morph_view_sort,
} from "morph:runtime";
import { Array } from "../array/array.ts";
import { ArrayIterator, ElementCursor, EntryCursor, IndexCursor } from "../array/array_iterator.ts";
import { lengthOf } from "../array/list.ts";
import { mergeSort, requireComparator } from "../array/sort.ts";
import {
  type Callback,
  relativeEnd,
  relativeIndex,
  requireCallable,
  toIntegerOrInfinity,
} from "../protocols/coercion.ts";
import { speciesOf } from "../protocols/construction.ts";
import { iterator, species, toStringTag } from "../symbol/symbol.ts";
import { bufferOf, copyInto, listOf } from "./construction.ts";

const arrayAt = Array.prototype.at;
const arrayEvery = Array.prototype.every;
const arrayFind = Array.prototype.find;
const arrayFindIndex = Array.prototype.findIndex;
const arrayFindLast = Array.prototype.findLast;
const arrayFindLastIndex = Array.prototype.findLastIndex;
const arrayForEach = Array.prototype.forEach;
const arrayIncludes = Array.prototype.includes;
const arrayIndexOf = Array.prototype.indexOf;
const arrayJoin = Array.prototype.join;
const arrayLastIndexOf = Array.prototype.lastIndexOf;
const arrayReduce = Array.prototype.reduce;
const arrayReduceRight = Array.prototype.reduceRight;
const arrayReverse = Array.prototype.reverse;
const arraySome = Array.prototype.some;
const arrayToLocaleString = Array.prototype.toLocaleString;

function requireView(value: unknown): any {
  return isTypedArray(value) ? value : morph_throw_type_error("this is not a typed array.");
}

function typeName(view: unknown): string {
  switch (morph_view_element_type(view)) {
    case 0:
      return "Int8Array";
    case 1:
      return "Uint8Array";
    case 2:
      return "Uint8ClampedArray";
    case 3:
      return "Int16Array";
    case 4:
      return "Uint16Array";
    case 5:
      return "Int32Array";
    case 6:
      return "Uint32Array";
    case 7:
      return "Float32Array";
    default:
      return "Float64Array";
  }
}

/** The class with which a view's methods make their results. */
function resultClass(view: object): any {
  return speciesOf(view, undefined) ?? morph_throw_type_error("The typed array's constructor has no Symbol.species");
}

function createView(owner: any, length: number): any {
  const view = requireView(new owner(length));
  if (view.length < length)
    morph_throw_type_error("Derived TypedArray constructor created an array which was too small");
  return view;
}

function copyOf(view: any): any {
  const copy = createView(resultClass(view), view.length);
  copyInto(copy, 0, view, view.length);
  return copy;
}

function sortView(view: any, compare: Callback | undefined): any {
  if (compare === undefined) {
    morph_view_sort(view);
  } else {
    const sorted = mergeSort([...view], compare);
    for (let index = 0; index < sorted.length; index++) storeElement(view, index, elementAt(sorted, index));
  }
  return view;
}

export class TypedArray {
  constructor() {
    morph_throw_type_error("Abstract class TypedArray not directly constructable");
  }

  static of(...values: unknown[]): object {
    const view = createView(this, values.length);
    copyInto(view, 0, values, values.length);
    return view;
  }

  static from(source: unknown, mapper?: unknown, receiver?: unknown): object {
    const convert = mapper === undefined ? undefined : requireCallable(mapper);
    const list = listOf(source);
    const length = lengthOf(list);
    const view = createView(this, length);
    for (let index = 0; index < length; index++) {
      const value = list[index];
      storeElement(view, index, +(convert === undefined ? value : call(convert, receiver, value, index)));
    }
    return view;
  }

  static get [species](): unknown {
    return this;
  }

  get buffer(): object {
    return bufferOf(requireView(this));
  }

  get byteLength(): number {
    return requireView(this).length * morph_view_element_size(this);
  }

  get byteOffset(): number {
    return morph_view_byte_offset(requireView(this));
  }

  get length(): number {
    return requireView(this).length;
  }

  get [toStringTag](): string | undefined {
    return isTypedArray(this) ? typeName(this) : undefined;
  }

  entries(): object {
    return new ArrayIterator(new EntryCursor(requireView(this)));
  }

  keys(): object {
    return new ArrayIterator(new IndexCursor(requireView(this)));
  }

  values(): object {
    return new ArrayIterator(new ElementCursor(requireView(this)));
  }

  at(index: unknown): number | undefined {
    return call(arrayAt, requireView(this), index);
  }

  every(callback: unknown, receiver?: unknown): boolean {
    return call(arrayEvery, requireView(this), callback, receiver);
  }

  find(callback: unknown, receiver?: unknown): number | undefined {
    return call(arrayFind, requireView(this), callback, receiver);
  }

  findIndex(callback: unknown, receiver?: unknown): number {
    return call(arrayFindIndex, requireView(this), callback, receiver);
  }

  findLast(callback: unknown, receiver?: unknown): number | undefined {
    return call(arrayFindLast, requireView(this), callback, receiver);
  }

  findLastIndex(callback: unknown, receiver?: unknown): number {
    return call(arrayFindLastIndex, requireView(this), callback, receiver);
  }

  forEach(callback: unknown, receiver?: unknown): void {
    return call(arrayForEach, requireView(this), callback, receiver);
  }

  includes(sought: unknown, start?: unknown): boolean {
    return call(arrayIncludes, requireView(this), sought, start);
  }

  indexOf(sought: unknown, start?: unknown): number {
    return call(arrayIndexOf, requireView(this), sought, start);
  }

  join(separator: unknown): string {
    return call(arrayJoin, requireView(this), separator);
  }

  some(callback: unknown, receiver?: unknown): boolean {
    return call(arraySome, requireView(this), callback, receiver);
  }

  lastIndexOf(sought: unknown, start?: unknown): number {
    return call(arrayLastIndexOf, requireView(this), sought, argumentCount() > 1 ? start : -1);
  }

  reduce(reducer: unknown, initial?: unknown): unknown {
    const view = requireView(this);
    return argumentCount() > 1 ? call(arrayReduce, view, reducer, initial) : call(arrayReduce, view, reducer);
  }

  reduceRight(reducer: unknown, initial?: unknown): unknown {
    const view = requireView(this);
    return argumentCount() > 1 ? call(arrayReduceRight, view, reducer, initial) : call(arrayReduceRight, view, reducer);
  }

  reverse(): object {
    return call(arrayReverse, requireView(this));
  }

  toLocaleString(locales?: unknown, options?: unknown): string {
    return call(arrayToLocaleString, requireView(this), locales, options);
  }

  copyWithin(target: unknown, start: unknown, end?: unknown): object {
    const view = requireView(this);
    const length = view.length;
    const to = relativeIndex(target, length);
    const from = relativeIndex(start, length);
    const count = min(relativeEnd(end, length) - from, length - to);
    if (count > 0) morph_view_copy(view, to, view, from, count);
    return view;
  }

  fill(value: unknown, start?: unknown, end?: unknown): object {
    const view = requireView(this);
    const number = +(value as number);
    const from = relativeIndex(start, view.length);
    const to = relativeEnd(end, view.length);
    if (from < to) {
      storeElement(view, from, number);
      morph_view_repeat(view, from, to);
    }
    return view;
  }

  filter(predicate: unknown, receiver?: unknown): object {
    const view = requireView(this);
    const test = requireCallable(predicate);
    const chosen: number[] = [];
    for (let index = 0; index < view.length; index++) {
      const value = elementAt<number>(view, index);
      if (call(test, receiver, value, index, view)) append(chosen, value);
    }
    const result = createView(resultClass(view), chosen.length);
    copyInto(result, 0, chosen, chosen.length);
    return result;
  }

  map(mapper: unknown, receiver?: unknown): object {
    const view = requireView(this);
    const convert = requireCallable(mapper);
    const result = createView(resultClass(view), view.length);
    for (let index = 0; index < view.length; index++) {
      storeElement(result, index, +call(convert, receiver, elementAt(view, index), index, view));
    }
    return result;
  }

  set(source: unknown, offset?: unknown): void {
    const view = requireView(this);
    const start = toIntegerOrInfinity(offset);
    if (start < 0) morph_throw_range_error("offset is out of bounds");
    const count = lengthOf(source);
    if (start + count > view.length) morph_throw_range_error("offset is out of bounds");
    copyInto(view, start, source, count);
  }

  slice(start: unknown, end: unknown): object {
    const view = requireView(this);
    const from = relativeIndex(start, view.length);
    const count = max(relativeEnd(end, view.length) - from, 0);
    const result = createView(resultClass(view), count);
    if (!morph_view_copy(result, 0, view, from, count)) {
      for (let index = 0; index < count; index++) storeElement(result, index, elementAt(view, from + index));
    }
    return result;
  }

  sort(comparator: unknown): object {
    const compare = requireComparator(comparator);
    return sortView(requireView(this), compare);
  }

  subarray(start: unknown, end: unknown): object {
    const view = requireView(this);
    const from = relativeIndex(start, view.length);
    const count = max(relativeEnd(end, view.length) - from, 0);
    const byteOffset = morph_view_byte_offset(view) + from * morph_view_element_size(view);
    return requireView(new (resultClass(view))(bufferOf(view), byteOffset, count));
  }

  toReversed(): object {
    return call(arrayReverse, copyOf(requireView(this)));
  }

  toSorted(comparator: unknown): object {
    const compare = requireComparator(comparator);
    return sortView(copyOf(requireView(this)), compare);
  }

  with(position: unknown, value: unknown): object {
    const view = requireView(this);
    const relative = toIntegerOrInfinity(position);
    const index = relative < 0 ? view.length + relative : relative;
    const number = +(value as number);
    if (index < 0 || index >= view.length) return morph_throw_range_error("Invalid typed array index");
    const result = copyOf(view);
    storeElement(result, index, number);
    return result;
  }

  /** @prototype */
  toString = Array.prototype.toString;
  /** @prototype */
  [iterator] = TypedArray.prototype.values;
}
