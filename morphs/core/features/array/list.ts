// Access to the receiver of an array method, which may be any object with a `length`.
//
// Assigning `list[index]` or `list.length` tells analysis that an array may have holes, so the
// paths that true arrays take avoid both.

import {
  append,
  appendRange,
  define,
  elementAt,
  getPrototype,
  hasElement,
  isArray,
  isObject,
  isTypedArray,
  min,
} from "morph:intrinsics";
import { morph_throw_range_error, morph_throw_type_error } from "morph:runtime";
import { toLength } from "../protocols/coercion.ts";
import { speciesFrom } from "../protocols/construction.ts";
import { isArrayProxy } from "../proxy/detection.ts";
import { isStillThere } from "../typed_array/views.ts";
import { Array } from "./array.ts";

export const MAX_LENGTH = 4294967295;

export function lengthOf(list: any): number {
  if (isArray(list)) return list.length;
  return isTypedArray(list) ? list.length : toLength(list.length);
}

/** Whether `elementAt` may read an index that was in bounds before a callback ran. */
export function isPresent(list: any, index: number): boolean {
  if (isArray(list)) return index < list.length ? hasElement(list, index) : inheritsElement(list, index);
  return isTypedArray(list) ? isStillThere(list, index) : index in list;
}

/** Analysis knows the answer for a program that gives no prototype an element. */
function inheritsElement(list: unknown[], index: number): boolean {
  const prototype = getPrototype(list);
  return prototype !== null && index in prototype;
}

/** A bound computed before arguments were converted, which may have shortened an array. */
export function clampToArray(list: unknown, bound: number): number {
  return isArray(list) || isTypedArray(list) ? min(bound, (list as unknown[]).length) : bound;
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

/** Defines the elements of a method's result on an instance of a subclass. */
function defineElements(instance: any, values: unknown[]): any {
  for (let index = 0; index < values.length; index++) {
    if (hasElement(values, index)) define(instance, index, elementAt(values, index), 7);
  }
  return instance;
}

/** Also sets the length. */
export function copyToInstance(instance: any, values: unknown[]): any {
  defineElements(instance, values).length = values.length;
  return instance;
}

/** What a method of `list` makes its result in, or `undefined` for a plain array. */
export function speciesInstance(list: any, length: number): any {
  if (!isArray(list) && !isArrayProxy(list)) {
    return length > MAX_LENGTH ? morph_throw_range_error("Invalid array length") : undefined;
  }
  const declared = list.constructor;
  if (declared === Array) return undefined;
  const owner = speciesFrom(declared, Array);
  return owner === Array && length <= MAX_LENGTH ? undefined : new owner(length);
}

/** `values` as a method's result, given what `speciesInstance` gave. */
export function derived(instance: any, values: unknown[]): any {
  return instance === undefined ? values : defineElements(instance, values);
}

export function derivedWithLength(instance: any, values: unknown[]): any {
  return instance === undefined ? values : copyToInstance(instance, values);
}
