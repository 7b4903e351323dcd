// What all typed arrays inherit. Some methods are `Array`'s, behind a check of the receiver.

import {
  append,
  argumentCount,
  call,
  elementAt,
  hasOwn,
  isTypedArray,
  kept,
  max,
  min,
  storeElement,
} from "morph:intrinsics";
import {
  morph_throw_range_error,
  morph_throw_type_error,
  morph_view_byte_offset,
  morph_view_class,
  morph_view_copy,
  morph_view_element_size,
  morph_view_element_type,
  morph_view_repeat,
  morph_view_sort,
} from "morph:runtime";
import { Array, throwEmptyReduce } from "../array/array.ts";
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
import { requireConstructor, speciesOf } from "../protocols/construction.ts";
import { iterator, species, toStringTag } from "../symbol/symbol.ts";
import { mayHaveChanged } from "./array_buffer.ts";
import { bufferOf, copyInto, listOf, tracksSlot, valuesOf } from "./construction.ts";
import { elementOf, isOutOfBounds, requireSameContent, requireView, thisView, toElement } from "./views.ts";

const arrayFind = Array.prototype.find;
const arrayFindIndex = Array.prototype.findIndex;
const arrayFindLast = Array.prototype.findLast;
const arrayFindLastIndex = Array.prototype.findLastIndex;
const arrayIncludes = Array.prototype.includes;
const arrayIndexOf = Array.prototype.indexOf;
const arrayJoin = Array.prototype.join;
const arrayLastIndexOf = Array.prototype.lastIndexOf;
const arrayReverse = Array.prototype.reverse;
const arrayToLocaleString = Array.prototype.toLocaleString;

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
    case 8:
      return "Float64Array";
    case 9:
      return "Float16Array";
    case 10:
      return "BigInt64Array";
    default:
      return "BigUint64Array";
  }
}

/** The class with which a view's methods make their results. */
function resultClass(view: object): any {
  return speciesOf(view, undefined) ?? standardClass(view);
}

/** The built-in class of the view's element type, whatever the view's prototypes say. */
function standardClass(view: object): any {
  return kept(view, "class", morph_view_class(view));
}

function createResult(view: object, length: number): any {
  const result = createView(resultClass(view), length);
  requireSameContent(view, result);
  return result;
}

function createView(owner: any, length: number): any {
  const view = requireView(new owner(length));
  if (view.length < length)
    morph_throw_type_error("Derived TypedArray constructor created an array which was too small");
  return view;
}

function copyOf(view: any): any {
  const copy = new (standardClass(view))(view.length);
  copyInto(copy, 0, view, view.length);
  return copy;
}

function sortView(view: any, compare: Callback | undefined): any {
  if (compare === undefined) {
    morph_view_sort(view);
  } else {
    const sorted = mergeSort(valuesOf(view), compare);
    for (let index = 0; index < sorted.length; index++) view[index] = elementAt(sorted, index);
  }
  return view;
}

export class TypedArray {
  constructor() {
    morph_throw_type_error("Abstract class TypedArray not directly constructable");
  }

  static of(...values: unknown[]): object {
    const view = createView(requireConstructor(this), values.length);
    copyInto(view, 0, values, values.length);
    return view;
  }

  static from(source: unknown, mapper?: unknown, receiver?: unknown): object {
    const owner = requireConstructor(this);
    const convert = mapper === undefined ? undefined : requireCallable(mapper);
    const list = listOf(source);
    const length = lengthOf(list);
    const view = createView(owner, length);
    for (let index = 0; index < length; index++) {
      const value = list[index];
      view[index] = convert === undefined ? value : call(convert, receiver, value, index);
    }
    return view;
  }

  static get [species](): unknown {
    return this;
  }

  get buffer(): object {
    return bufferOf(thisView(this));
  }

  get byteLength(): number {
    return thisView(this).length * morph_view_element_size(this);
  }

  get byteOffset(): number {
    return isOutOfBounds(thisView(this)) ? 0 : morph_view_byte_offset(this);
  }

  get length(): number {
    return thisView(this).length;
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
    const view = requireView(this);
    const length = view.length;
    const relative = toIntegerOrInfinity(index);
    return view[relative < 0 ? length + relative : relative];
  }

  every(callback: unknown, receiver?: unknown): boolean {
    const view = requireView(this);
    const length = view.length;
    const test = requireCallable(callback);
    for (let index = 0; index < length; index++) {
      if (!call(test, receiver, elementOf(view, index), index, view)) return false;
    }
    return true;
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
    const view = requireView(this);
    const length = view.length;
    const visit = requireCallable(callback);
    for (let index = 0; index < length; index++) {
      call(visit, receiver, elementOf(view, index), index, view);
    }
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
    const view = requireView(this);
    const length = view.length;
    const test = requireCallable(callback);
    for (let index = 0; index < length; index++) {
      if (call(test, receiver, elementOf(view, index), index, view)) return true;
    }
    return false;
  }

  lastIndexOf(sought: unknown, start?: unknown): number {
    return call(arrayLastIndexOf, requireView(this), sought, argumentCount() > 1 ? start : -1);
  }

  reduce(reducer: unknown, initial?: unknown): unknown {
    const view = requireView(this);
    const length = view.length;
    const combine = requireCallable(reducer);
    const hasInitial = argumentCount() > 1;
    if (!hasInitial && length === 0) throwEmptyReduce();
    let total = hasInitial ? initial : elementAt(view, 0);
    for (let index = hasInitial ? 0 : 1; index < length; index++)
      total = combine(total, elementOf(view, index), index, view);
    return total;
  }

  reduceRight(reducer: unknown, initial?: unknown): unknown {
    const view = requireView(this);
    const last = view.length - 1;
    const combine = requireCallable(reducer);
    const hasInitial = argumentCount() > 1;
    if (!hasInitial && last < 0) throwEmptyReduce();
    let total = hasInitial ? initial : elementAt(view, last);
    for (let index = hasInitial ? last : last - 1; index >= 0; index--)
      total = combine(total, elementOf(view, index), index, view);
    return total;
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
    if (count > 0) morph_view_copy(requireView(view), to, view, from, count);
    return view;
  }

  fill(value: unknown, start?: unknown, end?: unknown): object {
    const view = requireView(this);
    const length = view.length;
    const element = toElement(view, value);
    const from = relativeIndex(start, length);
    const to = min(relativeEnd(end, length), requireView(view).length);
    if (from < to) {
      storeElement(view, from, element);
      morph_view_repeat(view, from, to);
    }
    return view;
  }

  filter(predicate: unknown, receiver?: unknown): object {
    const view = requireView(this);
    const test = requireCallable(predicate);
    const length = view.length;
    const chosen: unknown[] = [];
    for (let index = 0; index < length; index++) {
      const value = elementOf(view, index);
      if (call(test, receiver, value, index, view)) append(chosen, value);
    }
    const result = createResult(view, chosen.length);
    copyInto(result, 0, chosen, chosen.length);
    return result;
  }

  map(mapper: unknown, receiver?: unknown): object {
    const view = requireView(this);
    const convert = requireCallable(mapper);
    const length = view.length;
    const result = createResult(view, length);
    for (let index = 0; index < length; index++)
      result[index] = call(convert, receiver, elementOf(view, index), index, view);
    return result;
  }

  set(source: unknown, offset?: unknown): void {
    const view = thisView(this);
    const start = toIntegerOrInfinity(offset);
    if (start < 0) morph_throw_range_error("offset is out of bounds");
    const length = requireView(view).length;
    const count = lengthOf(isTypedArray(source) ? requireView(source) : source);
    if (start + count > length) morph_throw_range_error("offset is out of bounds");
    copyInto(view, start, source, count);
  }

  slice(start: unknown, end: unknown): object {
    const view = requireView(this);
    const length = view.length;
    const from = relativeIndex(start, length);
    const wanted = max(relativeEnd(end, length) - from, 0);
    const result = createResult(view, wanted);
    if (wanted === 0) return result;
    const count = min(wanted, requireView(view).length - from);
    if (bufferOf(result) === bufferOf(view) || !morph_view_copy(result, 0, view, from, count)) {
      for (let index = 0; index < count; index++) result[index] = elementAt(view, from + index);
    }
    return result;
  }

  sort(comparator: unknown): object {
    const compare = requireComparator(comparator);
    return sortView(requireView(this), compare);
  }

  subarray(start: unknown, end: unknown): object {
    const view = thisView(this);
    const length = view.length;
    const from = relativeIndex(start, length);
    const count = max(relativeEnd(end, length) - from, 0);
    const byteOffset = morph_view_byte_offset(view) + from * morph_view_element_size(view);
    const owner = resultClass(view);
    const isOpenEnded = end === undefined && hasOwn(view, tracksSlot);
    const result = requireView(
      isOpenEnded ? new owner(bufferOf(view), byteOffset) : new owner(bufferOf(view), byteOffset, count),
    );
    requireSameContent(view, result);
    return result;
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
    const length = view.length;
    const relative = toIntegerOrInfinity(position);
    const index = relative < 0 ? length + relative : relative;
    const element = toElement(view, value);
    if (index < 0 || index >= view.length) return morph_throw_range_error("Invalid typed array index");
    const result = new (standardClass(view))(length);
    morph_view_copy(result, 0, view, 0, length);
    for (let gone = view.length; mayHaveChanged() && gone < length; gone++) result[gone] = undefined;
    result[index] = element;
    return result;
  }

  /** @prototype */
  toString = Array.prototype.toString;
  /** @prototype */
  [iterator] = TypedArray.prototype.values;
}
