// What a Buffer's methods do with a range of its bytes, and how each reads its loose arguments.

import { max, min, storeElement } from "morph:intrinsics";
import {
  morph_bytes_compare,
  morph_bytes_copy,
  morph_bytes_decode,
  morph_bytes_encode,
  morph_bytes_fill,
  morph_bytes_find,
  morph_bytes_swap,
  morph_view_repeat,
} from "morph:runtime";
import { toIntegerOrInfinity } from "../../../core/features/protocols/coercion.ts";
import { requireInteger } from "../errors/arguments.ts";
import { codedRangeError, outOfRange, withCode, wrongKind, wrongValue } from "../errors/coded.ts";
import { bytesOf, fromString, isBytes, isView, requireBytes } from "./creation.ts";
import { UTF16, requireEncoding } from "./encodings.ts";

function clamp(position: unknown, length: number): number {
  return min(max(toIntegerOrInfinity(position), 0), length);
}

export function decodeRange(view: Uint8Array, encoding: number, start: unknown, end: unknown): string {
  const from = start === undefined ? 0 : clamp(start, view.length);
  const to = end === undefined ? view.length : clamp(end, view.length);
  return morph_bytes_decode(view, from, max(from, to), encoding);
}

/** The encoding may stand in for the offset or the length. */
export function write(view: Uint8Array, text: unknown, offset: unknown, length: unknown, encoding: unknown): number {
  const skipsOffset = typeof offset === "string" && length === undefined;
  const name = skipsOffset ? offset : typeof length === "string" ? length : encoding;
  const from = offset === undefined || skipsOffset ? 0 : requireInteger(offset, "offset", 0, view.length);
  const hasLength = length !== undefined && typeof length !== "string";
  const to = hasLength ? min(from + requireInteger(length, "length", 0, view.length), view.length) : view.length;
  if (typeof text !== "string") throw withCode(new TypeError("argument must be a string"), "ERR_INVALID_ARG_TYPE");
  return morph_bytes_encode(view, from, to, text, requireEncoding(name));
}

/** The encoding may stand in for the start or the end. */
export function fill(view: Uint8Array, value: unknown, start: unknown, end: unknown, encoding: unknown): void {
  const isText = typeof value === "string";
  const skipsStart = start === undefined || (isText && typeof start === "string");
  const skipsEnd = skipsStart || end === undefined || (isText && typeof end === "string");
  const name = typeof start === "string" ? start : typeof end === "string" ? end : encoding;
  const pattern = isText ? fromString(value, requireEncoding(name)) : isView(value) ? bytesOf(value) : undefined;
  const byte = pattern === undefined ? +(value as number) : 0;
  const from = skipsStart ? 0 : requireInteger(start, "offset", 0);
  const to = skipsEnd ? view.length : requireInteger(end, "end", 0, view.length);
  if (from >= to) return;
  if (pattern === undefined || value === "") {
    storeElement(view, from, byte);
    morph_view_repeat(view, from, to);
  } else if (pattern.length > 0) {
    morph_bytes_fill(view, from, to, pattern);
  } else {
    throw wrongValue("value", value);
  }
}

function copyPosition(value: unknown, name: string): number {
  const position = toIntegerOrInfinity(value);
  if (position < 0) throw outOfRange(name, ">= 0", position);
  return position;
}

export function copy(view: Uint8Array, into: unknown, targetStart: unknown, start: unknown, end: unknown): number {
  const target = isView(into) ? bytesOf(into) : requireBytes(into, "target");
  const at = copyPosition(targetStart, "targetStart");
  const from = toIntegerOrInfinity(start);
  if (from < 0 || from > view.length) throw outOfRange("sourceStart", `>= 0 && <= ${view.length}`, from);
  const to = end === undefined ? view.length : min(copyPosition(end, "sourceEnd"), view.length);
  const count = min(to - from, target.length - at);
  if (count <= 0) return 0;
  morph_bytes_copy(target, at, view, from, from + count);
  return count;
}

export function compare(left: Uint8Array, right: Uint8Array): number {
  return morph_bytes_compare(left, 0, left.length, right, 0, right.length);
}

export function compareRanges(
  view: Uint8Array,
  other: Uint8Array,
  otherStart: unknown,
  otherEnd: unknown,
  start: unknown,
  end: unknown,
): number {
  const otherFrom = otherStart === undefined ? 0 : requireInteger(otherStart, "targetStart", 0);
  const otherTo = otherEnd === undefined ? other.length : requireInteger(otherEnd, "targetEnd", 0, other.length);
  const from = start === undefined ? 0 : requireInteger(start, "sourceStart", 0);
  const to = end === undefined ? view.length : requireInteger(end, "sourceEnd", 0, view.length);
  return morph_bytes_compare(view, min(from, to), to, other, min(otherFrom, otherTo), otherTo);
}

/** The encoding may stand in for the offset or the end. */
export function search(
  view: Uint8Array,
  value: unknown,
  offset: unknown,
  end: unknown,
  name: unknown,
  isLast: boolean,
): number {
  const encoding = requireEncoding(typeof offset === "string" ? offset : typeof end === "string" ? end : name);
  const sought = typeof value === "string" ? fromString(value, encoding) : value;
  if (typeof sought !== "number" && !isBytes(sought)) {
    throw wrongKind("value", "one of type number or string or an instance of Buffer or Uint8Array", value);
  }
  const size = typeof sought === "number" ? 1 : sought.length;
  const limit = typeof end === "number" ? clamp(end, view.length) : view.length;
  const given = offset === undefined || typeof offset === "string" ? NaN : +(offset as number);
  const relative = given === given ? toIntegerOrInfinity(given) : isLast ? view.length : 0;
  const start = relative < 0 ? view.length + relative : relative;
  if (size === 0) return clamp(start, limit);
  if (isLast && start < 0) return -1;
  let from = isLast ? 0 : clamp(start, limit);
  let to = isLast ? clamp(start + size, limit) : limit;
  for (;;) {
    const found = morph_bytes_find(view, from, to, sought, isLast);
    // In UTF-16, a match that straddles two code units does not count.
    if (encoding !== UTF16 || size === 1 || found < 0 || found % 2 === 0) return found;
    if (isLast) to = found + size - 1;
    else from = found + 1;
  }
}

export function swap(view: Uint8Array, size: number): Uint8Array {
  if (view.length % size !== 0) {
    throw codedRangeError("ERR_INVALID_BUFFER_SIZE", `Buffer size must be a multiple of ${8 * size}-bits`);
  }
  morph_bytes_swap(view, size);
  return view;
}
