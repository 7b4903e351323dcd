// What for-of, spread and array patterns are lowered to.
//
// A source is the array or typed array itself, when nothing could observe that its iterator was
// skipped, and otherwise a cursor. Every test that chooses between them folds at compile time.

import { append, call, elementAt, isArray, isObject, isTypedArray } from "morph:intrinsics";
import { morph_array_reserve, morph_throw_type_error } from "morph:runtime";
import { Array } from "../array/array.ts";
import { ArrayIterator, arrayCursorSlot } from "../array/array_iterator.ts";
import { Map, mapTable } from "../collections/map.ts";
import { Set, setTable } from "../collections/set.ts";
import {
  KeyCursor,
  MapIterator,
  PairCursor,
  SetIterator,
  mapCursorSlot,
  setCursorSlot,
} from "../collections/table_iterators.ts";
import { AsyncFromSyncIterator } from "../generator/async_from_sync.ts";
import { Direct } from "../iterator/helpers.ts";
import { String } from "../string/string.ts";
import { asyncIterator, iterator } from "../symbol/symbol.ts";
import { TypedArray } from "../typed_array/typed_array.ts";
import { requireInBounds } from "../typed_array/views.ts";
import { type Callback, describeWithType, requireCallable } from "./coercion.ts";
import { ProtocolCursor, StringCursor } from "./cursors.ts";

// The original functions, whatever a program assigns to these properties later.
const arrayValues = Array.prototype.values;
const typedArrayValues = TypedArray.prototype.values;
const stringValues = String.prototype[iterator];
const mapEntries = Map.prototype.entries;
const setValues = Set.prototype.values;
const directValues = Direct.prototype[iterator];
const arrayIteratorNext = ArrayIterator.prototype.next;
const mapIteratorNext = MapIterator.prototype.next;
const setIteratorNext = SetIterator.prototype.next;

/** @shared */
function throwNotIterable(value: unknown): never {
  const subject = describeWithType(value);
  return morph_throw_type_error(`${subject} is not iterable (cannot read property Symbol(Symbol.iterator))`);
}

export function callIteratorMethod(iterable: unknown, method: unknown): any {
  if (typeof method !== "function") return throwNotIterable(iterable);
  const target = call(method as Callback, iterable);
  if (isObject(target)) return target;
  return morph_throw_type_error("Result of the Symbol.iterator method is not an object");
}

export function open(iterable: any): any {
  if (typeof iterable === "string") {
    const method = String.prototype[iterator];
    return method === stringValues ? new StringCursor(iterable) : openByProtocol(iterable, method);
  }
  if (iterable === undefined || iterable === null) return throwNotIterable(iterable);
  const method = iterable[iterator];
  if (isArray(iterable)) {
    if (method === arrayValues && ArrayIterator.prototype.next === arrayIteratorNext) return iterable;
  } else if (isTypedArray(iterable)) {
    if (method === typedArrayValues && ArrayIterator.prototype.next === arrayIteratorNext) return iterable;
  } else if (method === mapEntries) {
    if (MapIterator.prototype.next === mapIteratorNext) return new PairCursor(iterable, iterable[mapTable]);
  } else if (method === setValues) {
    if (SetIterator.prototype.next === setIteratorNext) return new KeyCursor(iterable, iterable[setTable]);
  } else if (method === directValues) {
    return cursorOf(iterable.target, iterable.next);
  }
  return openByProtocol(iterable, method);
}

function openByProtocol(iterable: unknown, method: unknown): any {
  const target = callIteratorMethod(iterable, method);
  return cursorOf(target, target.next);
}

function cursorOf(target: any, next: unknown): any {
  if (next === mapIteratorNext && target.return === undefined) return target[mapCursorSlot];
  if (next === setIteratorNext && target.return === undefined) return target[setCursorSlot];
  if (next === arrayIteratorNext && target.return === undefined) return target[arrayCursorSlot];
  return new ProtocolCursor(target, next);
}

export function has(source: any, index: number): boolean {
  if (isArray(source)) return index < source.length;
  if (!isTypedArray(source)) return source.advance();
  if (index < source.length) return true;
  requireInBounds(source);
  return false;
}

export function value(source: any, index: number): any {
  if (isArray(source)) return elementAt(source, index);
  if (isTypedArray(source)) return elementAt(source, index);
  return source.current();
}

export function close(source: unknown): void {
  if (source instanceof ProtocolCursor) source.close();
}

export function abort(source: unknown): void {
  if (source instanceof ProtocolCursor) source.abort();
}

export function rest(source: any, from: number): unknown[] {
  const values: unknown[] = [];
  for (let index = from; has(source, index); index++) append(values, value(source, index));
  return values;
}

export function spread(array: unknown[], iterable: unknown): void {
  const source = open(iterable);
  if (isArray(source)) morph_array_reserve(array, source.length);
  for (let index = 0; has(source, index); index++) append(array, value(source, index));
}

export function getIterator(iterable: any): any {
  return callIteratorMethod(iterable, iterable?.[iterator]);
}

export function getAsyncIterator(iterable: unknown): any {
  return findAsyncIterator(iterable) ?? morph_throw_type_error(`${describeWithType(iterable)} is not async iterable`);
}

/** `undefined` if the value is iterable in neither way. */
export function findAsyncIterator(iterable: any): any {
  const method = iterable?.[asyncIterator];
  if (method === undefined || method === null) {
    const syncMethod = iterable?.[iterator];
    if (syncMethod === undefined || syncMethod === null) return undefined;
    return new AsyncFromSyncIterator(callIteratorMethod(iterable, syncMethod));
  }
  const target = call(requireCallable(method), iterable);
  if (isObject(target)) return target;
  return morph_throw_type_error("Result of the Symbol.asyncIterator method is not an object");
}
