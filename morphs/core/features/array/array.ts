import {
  append,
  argumentCount,
  call,
  define,
  elementAt,
  hasElement,
  isArray,
  max,
  min,
  removeLast,
  restArguments,
  storeElement,
} from "morph:intrinsics";
import {
  morph_array_join,
  morph_array_move_tail,
  morph_array_remove_range,
  morph_array_reserve,
  morph_is_constructor,
  morph_throw_range_error,
  morph_throw_type_error,
} from "morph:runtime";
import { Object } from "../object/object.ts";
import {
  type Callback,
  MAX_SAFE_INTEGER,
  relativeEnd,
  relativeIndex,
  requireCallable,
  toIntegerOrInfinity,
  toObject,
} from "../protocols/coercion.ts";
import { inheritFrom } from "../protocols/construction.ts";
import { findAsyncIterator, spread } from "../protocols/iteration.ts";
import { isArrayProxy } from "../proxy/detection.ts";
import { asyncIterator, iterator, species, unscopables } from "../symbol/symbol.ts";
import { ArrayIterator, ElementCursor, EntryCursor, IndexCursor } from "./array_iterator.ts";
import { moveElement, removalCount, removeRange, replaceRange, reverseElements } from "./editing.ts";
import { appendConcatenated, appendFlattened, appendOpened } from "./flatten.ts";
import { joinElements, plainText } from "./join.ts";
import {
  MAX_LENGTH,
  appendSlice,
  appendValues,
  clampToArray,
  copyToInstance,
  derived,
  derivedWithLength,
  isPresent,
  lengthOf,
  speciesInstance,
} from "./list.ts";
import { requireComparator, sortList } from "./sort.ts";

const objectToString = Object.prototype.toString;

/** An empty array that is about to receive `length` elements. */
function withCapacity(length: number): unknown[] {
  if (length > MAX_LENGTH) morph_throw_range_error("Invalid array length");
  const array: unknown[] = [];
  morph_array_reserve(array, length);
  return array;
}

/** Whether a static method that was called on `owner` makes an instance of it. */
function isSubclass(owner: unknown): boolean {
  return owner !== Array && typeof owner === "function" && morph_is_constructor(owner);
}

function fillInstance(instance: any, items: Iterable<unknown>, convert: Callback | undefined, receiver: unknown): any {
  let count = 0;
  for (const value of items) {
    define(instance, count, convert === undefined ? value : call(convert, receiver, value, count), 7);
    count++;
  }
  instance.length = count;
  return instance;
}

export function throwEmptyReduce(): never {
  return morph_throw_type_error("Reduce of empty array with no initial value");
}

/**
 * @root
 * @enumerable
 */
const hiddenFromWith = {
  at: true,
  copyWithin: true,
  entries: true,
  fill: true,
  find: true,
  findIndex: true,
  findLast: true,
  findLastIndex: true,
  flat: true,
  flatMap: true,
  includes: true,
  keys: true,
  toReversed: true,
  toSorted: true,
  toSpliced: true,
  values: true,
};

/** @callable */
export class Array {
  constructor(length: unknown) {
    let array: any;
    if (argumentCount() === 1 && typeof length === "number") {
      if (length >>> 0 !== length) morph_throw_range_error("Invalid array length");
      array = [];
      array.length = length;
    } else {
      array = restArguments(0);
    }
    if (new.target !== undefined && new.target !== Array) inheritFrom(array, new.target);
    return array;
  }

  static isArray(value: unknown): boolean {
    return isArray(value) || isArrayProxy(value) || value === Array.prototype;
  }

  static from(this: any, items: any, mapper?: unknown, receiver?: unknown): unknown[] {
    const convert = mapper === undefined ? undefined : requireCallable(mapper);
    const method = items === undefined || items === null ? undefined : items[iterator];
    if (items !== undefined && items !== null && (method === undefined || method === null)) {
      const length = lengthOf(items);
      const instance = isSubclass(this) ? new this(length) : undefined;
      const values = withCapacity(length);
      for (let index = 0; index < length; index++) {
        const value = items[index];
        append(values, convert === undefined ? value : call(convert, receiver, value, index));
      }
      return derivedWithLength(instance, values);
    }
    if (isSubclass(this)) return fillInstance(new this(), items, convert, receiver);
    const values: unknown[] = [];
    if (convert === undefined) spread(values, items);
    else for (const value of items) append(values, call(convert, receiver, value, values.length));
    return values;
  }

  static async fromAsync(this: any, items: any, mapper?: unknown, receiver?: unknown): Promise<unknown[]> {
    const convert = mapper === undefined ? undefined : requireCallable(mapper);
    const values: unknown[] = [];
    const source = findAsyncIterator(items);
    if (source !== undefined) {
      const instance = isSubclass(this) ? new this() : undefined;
      for await (const value of { [asyncIterator]: (): any => source } as any) {
        append(values, convert === undefined ? value : await call(convert, receiver, value, values.length));
      }
      return derivedWithLength(instance, values);
    }
    const length = lengthOf(toObject(items));
    const instance = isSubclass(this) ? new this(length) : undefined;
    if (instance === undefined && length > MAX_LENGTH) morph_throw_range_error("Invalid array length");
    for (let index = 0; index < length; index++) {
      const value = await items[index];
      append(values, convert === undefined ? value : await call(convert, receiver, value, index));
    }
    return derivedWithLength(instance, values);
  }

  static of(this: any, ...values: unknown[]): unknown[] {
    return isSubclass(this) ? copyToInstance(new this(values.length), values) : values;
  }

  static get [species](): unknown {
    return this;
  }

  at(position: unknown): any {
    const list = toObject(this);
    const length = lengthOf(list);
    const relative = toIntegerOrInfinity(position);
    const index = relative < 0 ? length + relative : relative;
    return index >= 0 && index < clampToArray(list, length) ? elementAt(list, index) : undefined;
  }

  concat(other: unknown): unknown[] {
    const list = toObject(this);
    const instance = speciesInstance(list, 0);
    const result: unknown[] = [];
    appendConcatenated(result, list);
    if (argumentCount() === 1) appendConcatenated(result, other);
    else for (const item of restArguments(0)) appendConcatenated(result, item);
    return derivedWithLength(instance, result);
  }

  copyWithin(target: unknown, start: unknown, end?: unknown): object {
    const list = toObject(this);
    const length = lengthOf(list);
    const to = relativeIndex(target, length);
    const from = relativeIndex(start, length);
    const count = min(clampToArray(list, relativeEnd(end, length)) - from, clampToArray(list, length) - to);
    if (from < to) for (let offset = count - 1; offset >= 0; offset--) moveElement(list, from + offset, to + offset);
    else for (let offset = 0; offset < count; offset++) moveElement(list, from + offset, to + offset);
    return list;
  }

  fill(value: unknown, start?: unknown, end?: unknown): object {
    const list = toObject(this);
    const length = lengthOf(list);
    const from = relativeIndex(start, length);
    const to = clampToArray(list, relativeEnd(end, length));
    for (let index = from; index < to; index++) storeElement(list, index, value);
    return list;
  }

  find(predicate: unknown, receiver?: unknown): any {
    const list = toObject(this);
    const length = lengthOf(list);
    const test = requireCallable(predicate);
    for (let index = 0; index < length; index++) {
      const value = list[index];
      if (call(test, receiver, value, index, list)) return value;
    }
    return undefined;
  }

  findIndex(predicate: unknown, receiver?: unknown): number {
    const list = toObject(this);
    const length = lengthOf(list);
    const test = requireCallable(predicate);
    for (let index = 0; index < length; index++) {
      if (call(test, receiver, list[index], index, list)) return index;
    }
    return -1;
  }

  findLast(predicate: unknown, receiver?: unknown): any {
    const list = toObject(this);
    const length = lengthOf(list);
    const test = requireCallable(predicate);
    for (let index = length - 1; index >= 0; index--) {
      const value = list[index];
      if (call(test, receiver, value, index, list)) return value;
    }
    return undefined;
  }

  findLastIndex(predicate: unknown, receiver?: unknown): number {
    const list = toObject(this);
    const length = lengthOf(list);
    const test = requireCallable(predicate);
    for (let index = length - 1; index >= 0; index--) {
      if (call(test, receiver, list[index], index, list)) return index;
    }
    return -1;
  }

  lastIndexOf(sought: unknown, start?: unknown): number {
    const list = toObject(this);
    const length = lengthOf(list);
    if (length === 0) return -1;
    const relative = argumentCount() > 1 ? toIntegerOrInfinity(start) : -1;
    const end = clampToArray(list, relative < 0 ? max(length + relative + 1, 0) : min(relative + 1, length));
    for (let index = end - 1; index >= 0; index--) {
      if (hasElement(list, index) && elementAt(list, index) === sought) return index;
    }
    return -1;
  }

  pop(): unknown {
    if (isArray(this)) return removeLast(this);
    const list = toObject(this);
    const length = lengthOf(list);
    const last = length === 0 ? undefined : list[length - 1];
    removeRange(list, length, max(length - 1, 0), min(length, 1));
    return last;
  }

  push(first: unknown, second?: unknown, third?: unknown): number {
    const count = argumentCount();
    if (!isArray(this)) {
      const list = toObject(this);
      const length = lengthOf(list);
      replaceRange(list, length, length, 0, restArguments(0));
      return length + count;
    }
    if (count > 3) {
      for (const item of restArguments(0)) append(this, item);
    } else {
      if (count === 0) morph_array_remove_range(this, 0, 0);
      if (count > 0) append(this, first);
      if (count > 1) append(this, second);
      if (count > 2) append(this, third);
    }
    return this.length;
  }

  reverse(): object {
    const list = toObject(this);
    reverseElements(list, lengthOf(list));
    return list;
  }

  shift(): unknown {
    const list = toObject(this);
    const length = lengthOf(list);
    if (length === 0) {
      if (isArray(list)) removeLast(list);
      else list.length = 0;
      return undefined;
    }
    const first = elementAt(list, 0);
    removeRange(list, length, 0, 1);
    return first;
  }

  unshift(item: unknown): number {
    if (argumentCount() === 1 && isArray(this)) {
      append(this, item);
      morph_array_move_tail(this, 0, 1);
      return this.length;
    }
    const list = toObject(this);
    const length = lengthOf(list);
    replaceRange(list, length, 0, 0, restArguments(0));
    return length + argumentCount();
  }

  slice(start: unknown, end: unknown): unknown[] {
    const list = toObject(this);
    const length = lengthOf(list);
    const from = relativeIndex(start, length);
    const to = relativeEnd(end, length);
    const instance = speciesInstance(list, max(to - from, 0));
    const result: unknown[] = [];
    appendSlice(result, list, from, to);
    return derivedWithLength(instance, result);
  }

  sort(comparator: unknown): object {
    const compare = requireComparator(comparator);
    const list = toObject(this);
    const length = lengthOf(list);
    // Node leaves a single element alone, even in a frozen array.
    if (length > 1) sortList(list, length, compare);
    return list;
  }

  splice(start: unknown, deleteCount: unknown): unknown[] {
    const list = toObject(this);
    const length = lengthOf(list);
    const from = relativeIndex(start, length);
    const count = removalCount(argumentCount(), deleteCount, length - from);
    const instance = speciesInstance(list, count);
    const removed: unknown[] = [];
    appendSlice(removed, list, from, from + count);
    if (argumentCount() > 2) replaceRange(list, length, from, count, restArguments(2));
    else removeRange(list, length, from, count);
    return derivedWithLength(instance, removed);
  }

  includes(sought: unknown, start?: unknown): boolean {
    const list = toObject(this);
    const length = lengthOf(list);
    if (length === 0) return false;
    const from = relativeIndex(start, length);
    const to = clampToArray(list, length);
    if (typeof sought === "number" && sought !== sought) {
      for (let index = from; index < to; index++) {
        const value = elementAt(list, index);
        if (value !== value) return true;
      }
    } else {
      for (let index = from; index < to; index++) if (elementAt(list, index) === sought) return true;
    }
    // Converting `start` may have shortened the list.
    return sought === undefined && max(from, to) < length;
  }

  indexOf(sought: unknown, start?: unknown): number {
    const list = toObject(this);
    const length = lengthOf(list);
    if (length === 0) return -1;
    const from = relativeIndex(start, length);
    const to = clampToArray(list, length);
    for (let index = from; index < to; index++) {
      if (hasElement(list, index) && elementAt(list, index) === sought) return index;
    }
    return -1;
  }

  join(separator: unknown): string {
    const list = toObject(this);
    const length = lengthOf(list);
    const between = separator === undefined ? "," : `${separator}`;
    const joined = isArray(list) ? morph_array_join(list, between) : undefined;
    return joined ?? joinElements(list, length, between, plainText);
  }

  keys(): object {
    return new ArrayIterator(new IndexCursor(toObject(this)));
  }

  entries(): object {
    return new ArrayIterator(new EntryCursor(toObject(this)));
  }

  values(): object {
    return new ArrayIterator(new ElementCursor(toObject(this)));
  }

  forEach(callback: unknown, receiver?: unknown): void {
    const list = toObject(this);
    const length = lengthOf(list);
    const visit = requireCallable(callback);
    for (let index = 0; index < length; index++) {
      if (isPresent(list, index)) call(visit, receiver, elementAt(list, index), index, list);
    }
  }

  filter(predicate: unknown, receiver?: unknown): unknown[] {
    const list = toObject(this);
    const length = lengthOf(list);
    const test = requireCallable(predicate);
    const instance = speciesInstance(list, 0);
    const result: unknown[] = [];
    for (let index = 0; index < length; index++) {
      if (!isPresent(list, index)) continue;
      const value = elementAt(list, index);
      if (call(test, receiver, value, index, list)) append(result, value);
    }
    return derived(instance, result);
  }

  flat(depth?: unknown): unknown[] {
    const list = toObject(this);
    const length = lengthOf(list);
    const levels = toIntegerOrInfinity(depth);
    const instance = speciesInstance(list, 0);
    const result: unknown[] = [];
    for (let index = 0; index < length; index++) {
      if (!isPresent(list, index)) continue;
      if (depth === undefined) appendOpened(result, elementAt(list, index));
      else appendFlattened(result, elementAt(list, index), levels);
    }
    return derived(instance, result);
  }

  flatMap(mapper: unknown, receiver?: unknown): unknown[] {
    const list = toObject(this);
    const length = lengthOf(list);
    const convert = requireCallable(mapper);
    const instance = speciesInstance(list, 0);
    const result: unknown[] = [];
    for (let index = 0; index < length; index++) {
      if (isPresent(list, index)) appendOpened(result, call(convert, receiver, elementAt(list, index), index, list));
    }
    return derived(instance, result);
  }

  map(mapper: unknown, receiver?: unknown): unknown[] {
    const list = toObject(this);
    const length = lengthOf(list);
    const convert = requireCallable(mapper);
    const instance = speciesInstance(list, length);
    const result = withCapacity(length);
    for (let index = 0; index < length; index++) {
      if (isPresent(list, index)) append(result, call(convert, receiver, elementAt(list, index), index, list));
      else result.length = index + 1;
    }
    return derived(instance, result);
  }

  every(predicate: unknown, receiver?: unknown): boolean {
    const list = toObject(this);
    const length = lengthOf(list);
    const test = requireCallable(predicate);
    for (let index = 0; index < length; index++) {
      if (isPresent(list, index) && !call(test, receiver, elementAt(list, index), index, list)) return false;
    }
    return true;
  }

  some(predicate: unknown, receiver?: unknown): boolean {
    const list = toObject(this);
    const length = lengthOf(list);
    const test = requireCallable(predicate);
    for (let index = 0; index < length; index++) {
      if (isPresent(list, index) && call(test, receiver, elementAt(list, index), index, list)) return true;
    }
    return false;
  }

  reduce(reducer: unknown, initial?: unknown): unknown {
    const list = toObject(this);
    const length = lengthOf(list);
    const combine = requireCallable(reducer);
    let total = initial;
    let index = 0;
    if (argumentCount() < 2) {
      while (index < length && !isPresent(list, index)) index++;
      if (index >= length) return throwEmptyReduce();
      total = elementAt(list, index++);
    }
    for (; index < length; index++) {
      if (isPresent(list, index)) total = combine(total, elementAt(list, index), index, list);
    }
    return total;
  }

  reduceRight(reducer: unknown, initial?: unknown): unknown {
    const list = toObject(this);
    let index = lengthOf(list) - 1;
    const combine = requireCallable(reducer);
    let total = initial;
    if (argumentCount() < 2) {
      while (index >= 0 && !isPresent(list, index)) index--;
      if (index < 0) return throwEmptyReduce();
      total = elementAt(list, index--);
    }
    for (; index >= 0; index--) {
      if (isPresent(list, index)) total = combine(total, elementAt(list, index), index, list);
    }
    return total;
  }

  toReversed(): unknown[] {
    const list = toObject(this);
    const length = lengthOf(list);
    const result = withCapacity(length);
    for (let index = length - 1; index >= 0; index--) append(result, elementAt(list, index));
    return result;
  }

  toSorted(comparator: unknown): unknown[] {
    const compare = requireComparator(comparator);
    const list = toObject(this);
    const length = lengthOf(list);
    const result = withCapacity(length);
    appendValues(result, list, 0, length);
    sortList(result, result.length, compare);
    return result;
  }

  toSpliced(start: unknown, skipCount: unknown): unknown[] {
    const list = toObject(this);
    const length = lengthOf(list);
    const from = relativeIndex(start, length);
    const count = removalCount(argumentCount(), skipCount, length - from);
    const total = length - count + max(argumentCount() - 2, 0);
    if (total > MAX_SAFE_INTEGER) morph_throw_type_error("Invalid array length");
    const result = withCapacity(total);
    appendValues(result, list, 0, from);
    if (argumentCount() > 2) spread(result, restArguments(2));
    appendValues(result, list, from + count, length);
    return result;
  }

  with(position: unknown, value: unknown): unknown[] {
    const list = toObject(this);
    const length = lengthOf(list);
    const relative = toIntegerOrInfinity(position);
    const index = relative < 0 ? length + relative : relative;
    if (index < 0 || index >= length) return morph_throw_range_error(`Invalid index : ${relative}`);
    const result = withCapacity(length);
    appendValues(result, list, 0, index);
    append(result, value);
    appendValues(result, list, index + 1, length);
    return result;
  }

  toLocaleString(locales?: unknown, options?: unknown): string {
    const list = toObject(this);
    const localeText = (value: any): string => `${value.toLocaleString(locales, options)}`;
    return joinElements(list, lengthOf(list), ",", localeText);
  }

  toString(): string {
    const list = toObject(this);
    const join = list.join;
    return typeof join === "function" ? call(join, list) : call(objectToString, list);
  }

  /** @prototype */
  [iterator] = Array.prototype.values;

  /** @prototype @attributes 4 */
  [unscopables] = hiddenFromWith;

  /** @prototype @attributes 1 */
  length: number = 0;
}
