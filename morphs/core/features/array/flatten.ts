// The parts of `flat`, `flatMap` and `concat` that open nested lists.

import { append, elementAt, isArray, isObject } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import { MAX_SAFE_INTEGER } from "../protocols/coercion.ts";
import { isArrayProxy } from "../proxy/detection.ts";
import { isConcatSpreadable } from "../symbol/symbol.ts";
import { appendSlice, isPresent, lengthOf } from "./list.ts";

/** Apart from `appendFlattened`, so that analysis sees that one level leaves no outer array behind. */
export function appendOpened(result: unknown[], item: unknown): void {
  if (isArrayProxy(item)) return appendFlattened(result, [...(item as unknown[])], 1);
  if (!isArray(item)) return append(result, item);
  for (let index = 0; index < item.length; index++) {
    if (isPresent(item, index)) append(result, elementAt(item, index));
  }
}

export function appendFlattened(result: unknown[], item: unknown, depth: number): void {
  if (isArrayProxy(item) && depth >= 1) return appendFlattened(result, [...(item as unknown[])], depth);
  if (!isArray(item) || depth < 1) return append(result, item);
  for (let index = 0; index < item.length; index++) {
    if (isPresent(item, index)) appendFlattened(result, elementAt(item, index), depth - 1);
  }
}

function isSpreadable(item: any): boolean {
  const spreadable = item[isConcatSpreadable];
  return spreadable === undefined ? isArrayProxy(item) : !!spreadable;
}

export function appendConcatenated(result: unknown[], item: any): void {
  if (isArray(item)) {
    const spreadable = (item as any)[isConcatSpreadable];
    if (spreadable === undefined || spreadable) appendSlice(result, item, 0, item.length);
    else append(result, item);
  } else if (isObject(item) && isSpreadable(item)) {
    const length = lengthOf(item);
    if (result.length + length > MAX_SAFE_INTEGER) morph_throw_type_error("Invalid array length");
    appendSlice(result, item, 0, length);
  } else {
    append(result, item);
  }
}
