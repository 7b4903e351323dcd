// Access to the receiver of an array method, which may be any object with a `length`.
//
// Assigning `list[index]` or `list.length` tells analysis that an array may have holes, so the
// paths that true arrays take avoid both.

import {
  append,
  appendRange,
  define,
  elementAt,
  hasElement,
  isArray,
  isObject,
  isTypedArray,
  min,
} from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import { toLength } from "../protocols/coercion.ts";
import { speciesOf } from "../protocols/construction.ts";
import { isArrayProxy } from "../proxy/detection.ts";
import { Array } from "./array.ts";

export function lengthOf(list: any): number {
  if (isArray(list)) return list.length;
  return isTypedArray(list) ? list.length : toLength(list.length);
}

/** Whether `elementAt` may read an index that was in bounds before a callback ran. */
export function isPresent(list: any, index: number): boolean {
  if (isArray(list)) return index < list.length && hasElement(list, index);
  return isTypedArray(list) || index in list;
}

/** A bound computed before arguments were converted, which may have shortened an array. */
export function clampToArray(list: unknown, bound: number): number {
  return isArray(list) ? min(bound, list.length) : bound;
}

/** Appends a range of any list, with its holes. */
export function appendSlice(result: unknown[], list: any, from: number, to: number): void {
  if (isArray(list)) {
    const end = min(to, list.length);
    if (from < end) appendRange(result, list, from, end);
    return;
  }
  for (let index = from; index < to; index++) {
    if (index in list) append(result, list[index]);
    else result.length += 1;
  }
}

/** Appends a range of any list, with `undefined` for its holes. */
export function appendValues(result: unknown[], list: any, from: number, to: number): void {
  const end = clampToArray(list, to);
  for (let index = from; index < end; index++) append(result, elementAt(list, index));
}

/** The arguments for `apply`. */
export function argumentList(list: unknown): unknown[] {
  if (!isObject(list)) return morph_throw_type_error("CreateListFromArrayLike called on non-object");
  const values: unknown[] = [];
  appendValues(values, list, 0, lengthOf(list));
  return values;
}

/** Copies a method's result into a new instance of a subclass. */
export function copyToInstance(instance: any, values: unknown[]): any {
  for (let index = 0; index < values.length; index++) {
    if (hasElement(values, index)) define(instance, index, elementAt(values, index), 7);
  }
  instance.length = values.length;
  return instance;
}

/** The subclass of which a method of `list` makes its result, or `undefined` for a plain array. */
export function subclassOf(list: any): any {
  if (isArray(list)) {
    if ((list.constructor as unknown) === Array) return undefined;
  } else if (!isArrayProxy(list)) {
    return undefined;
  }
  const owner = speciesOf(list, Array);
  return owner === Array ? undefined : owner;
}

/** `values` as a method's result. The subclass is constructed with `length`. */
export function derived(subclass: any, values: unknown[], length: number): any {
  return subclass === undefined ? values : copyToInstance(new subclass(length), values);
}
