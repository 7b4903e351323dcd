// A stable merge sort. It works on a private copy, so a comparator cannot disturb it.

import { append, appendRange, elementAt, hasElement, isArray, max, min, storeElement } from "morph:intrinsics";
import { morph_array_reserve, morph_throw_type_error } from "morph:runtime";
import { type Callback, describe } from "../protocols/coercion.ts";
import { reverseElements } from "./editing.ts";

/** Lists up to this length are one run. */
const SHORT_LIST = 63;
const RUN_LENGTH = 8;

export function requireComparator(comparator: unknown): Callback | undefined {
  if (comparator === undefined || typeof comparator === "function") return comparator as Callback | undefined;
  const shown = describe(comparator);
  return morph_throw_type_error(`The comparison function must be either a function or undefined: ${shown}`);
}

/** The sort only asks whether a result is negative. */
function compareAsText(left: unknown, right: unknown): number {
  return `${left}` < `${right}` ? -1 : 0;
}

/** How many leading items are in order. A strictly falling start is reversed, which is stable. */
function orderLeadingRun(items: unknown[], compare: Callback): number {
  let end = 1;
  let falls = false;
  for (; end < items.length; end++) {
    const isLess = +compare(elementAt(items, end), elementAt(items, end - 1)) < 0;
    if (end === 1) falls = isLess;
    else if (isLess !== falls) break;
  }
  if (falls) reverseElements(items, end);
  return end;
}

/** The items from `from` up to `sorted` are in order already. */
function insertionSort(items: unknown[], from: number, sorted: number, to: number, compare: Callback): void {
  for (let next = max(sorted, from + 1); next < to; next++) {
    const item = elementAt(items, next);
    let low = from;
    let high = next;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (+compare(item, elementAt(items, middle)) < 0) high = middle;
      else low = middle + 1;
    }
    for (let index = next; index > low; index--) storeElement(items, index, elementAt(items, index - 1));
    storeElement(items, low, item);
  }
}

function merge(
  source: unknown[],
  target: unknown[],
  from: number,
  middle: number,
  to: number,
  compare: Callback,
): void {
  let left = from;
  let right = middle;
  let next = from;
  const overlaps = middle < to && +compare(elementAt(source, middle), elementAt(source, middle - 1)) < 0;
  if (overlaps) {
    while (left < middle && right < to) {
      const first = elementAt(source, left);
      const second = elementAt(source, right);
      if (+compare(second, first) < 0) {
        storeElement(target, next++, second);
        right++;
      } else {
        storeElement(target, next++, first);
        left++;
      }
    }
  }
  while (left < middle) storeElement(target, next++, elementAt(source, left++));
  while (right < to) storeElement(target, next++, elementAt(source, right++));
}

/** Takes a fresh array without holes, and returns it or another in sorted order. */
export function mergeSort(items: unknown[], compare: Callback): unknown[] {
  const length = items.length;
  const runLength = length <= SHORT_LIST ? SHORT_LIST : RUN_LENGTH;
  const sorted = length < RUN_LENGTH ? 1 : orderLeadingRun(items, compare);
  for (let from = 0; from < length; from += runLength) {
    insertionSort(items, from, sorted, min(from + runLength, length), compare);
  }
  if (length <= SHORT_LIST || sorted === length) return items;

  let source = items;
  let target: unknown[] = [];
  appendRange(target, items, 0, length);
  for (let width = RUN_LENGTH; width < length; width = min(width * 2, length)) {
    for (let from = 0; from < length; from += width * 2) {
      merge(source, target, from, min(from + width, length), min(from + width * 2, length), compare);
    }
    const merged = target;
    target = source;
    source = merged;
  }
  return source;
}

/** Writes the elements of a list in order from zero, even if a comparator shortened it. */
function overwrite(list: any, index: number, value: unknown): void {
  if (!isArray(list)) list[index] = value;
  else if (index < list.length) storeElement(list, index, value);
  else append(list, value);
}

/** Sorts in place: first the values, then every `undefined`, then the holes. */
export function sortList(list: any, length: number, compare: Callback | undefined): void {
  const items: unknown[] = [];
  if (isArray(list)) morph_array_reserve(items, length);
  // The flags, unlike counts, stay constant where analysis rules their case out.
  let hasUndefined = false;
  let hasHole = false;
  let present = 0;
  for (let index = 0; index < length; index++) {
    if (hasElement(list, index)) {
      const value = elementAt(list, index);
      if (value === undefined) hasUndefined = true;
      else append(items, value);
      present++;
    } else {
      hasHole = true;
    }
  }
  const sorted = mergeSort(items, compare ?? compareAsText);
  for (let index = 0; index < sorted.length; index++) overwrite(list, index, elementAt(sorted, index));
  if (hasUndefined) for (let index = sorted.length; index < present; index++) overwrite(list, index, undefined);
  if (hasHole) for (let index = present; index < length; index++) delete list[index];
}
