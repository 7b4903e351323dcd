// Moving elements within a list.

import { append, elementAt, hasElement, isArray, max, min, storeElement } from "morph:intrinsics";
import { morph_array_move_tail, morph_array_remove_range, morph_throw_type_error } from "morph:runtime";
import { MAX_SAFE_INTEGER, toIntegerOrInfinity } from "../protocols/coercion.ts";

/** Both indices are in bounds. */
export function moveElement(list: any, from: number, to: number): void {
  if (hasElement(list, from)) storeElement(list, to, elementAt(list, from));
  else delete list[to];
}

export function reverseElements(list: any, length: number): void {
  for (let low = 0, high = length - 1; low < high; low++, high--) {
    if (hasElement(list, low)) {
      const value = elementAt(list, low);
      moveElement(list, high, low);
      storeElement(list, high, value);
    } else {
      moveElement(list, high, low);
      delete list[high];
    }
  }
}

function moveProperty(list: any, from: number, to: number): void {
  if (from in list) list[to] = list[from];
  else delete list[to];
}

function replaceInArrayLike(list: any, length: number, start: number, count: number, items: unknown[]): void {
  const growth = items.length - count;
  if (length + growth > MAX_SAFE_INTEGER) morph_throw_type_error("Invalid array length");
  if (growth < 0) {
    for (let from = start + count; from < length; from++) moveProperty(list, from, from + growth);
    for (let index = length - 1; index >= length + growth; index--) delete list[index];
  } else if (growth > 0) {
    for (let from = length - 1; from >= start + count; from--) moveProperty(list, from, from + growth);
  }
  for (let index = 0; index < items.length; index++) list[start + index] = elementAt(items, index);
  list.length = length + growth;
}

/** Removes `count` elements at `start`, a range within `length`. */
export function removeRange(list: any, length: number, start: number, count: number): void {
  if (isArray(list)) morph_array_remove_range(list, start, count);
  else replaceInArrayLike(list, length, start, count, []);
}

/** Like `removeRange`, and puts `items` in their place. */
export function replaceRange(list: any, length: number, start: number, count: number, items: unknown[]): void {
  if (!isArray(list)) return replaceInArrayLike(list, length, start, count, items);
  const overwritten = min(min(count, items.length), max(list.length - start, 0));
  for (let index = 0; index < overwritten; index++) storeElement(list, start + index, elementAt(items, index));
  if (overwritten < items.length) {
    for (let index = overwritten; index < items.length; index++) append(list, elementAt(items, index));
    morph_array_move_tail(list, start + overwritten, items.length - overwritten);
  } else {
    morph_array_remove_range(list, start + overwritten, count - overwritten);
  }
}

/** How many elements `splice` removes, given how many arguments it has. */
export function removalCount(given: number, count: unknown, available: number): number {
  if (given === 0) return 0;
  return given === 1 ? available : min(max(toIntegerOrInfinity(count), 0), available);
}
