/** Random values from the system. @sharedFile */

import { elementAt, floor, storeElement } from "morph:intrinsics";
import { morph_bytes_decode, morph_random_fill } from "morph:runtime";
import { isArrayBuffer } from "../../../core/features/typed_array/array_buffer.ts";
import { allocate, bytesOf, isView } from "../buffer/creation.ts";
import { HEX } from "../buffer/encodings.ts";
import { requireInteger, requireNumber } from "../errors/arguments.ts";
import { outOfRange, wrongKind } from "../errors/coded.ts";
import { answerLater } from "./derivation.ts";

const MAX_SIZE = 2147483647;
const POOL_SIZE = 2048;
const UUID_SIZE = 16;
const INTEGER_SIZE = 6;
const INTEGER_SPAN = 281474976710656;

/** Small draws share one system call. No byte is given out twice. */
let pool: Uint8Array | undefined;
let used = POOL_SIZE;

/** The drawn bytes are the `size` before `used`. */
function draw(size: number): Uint8Array {
  const bytes = pool ?? new Uint8Array(POOL_SIZE);
  pool = bytes;
  if (used + size > POOL_SIZE) {
    morph_random_fill(bytes, 0, POOL_SIZE);
    used = 0;
  }
  used += size;
  return bytes;
}

export function randomBytes(size: unknown, callback?: unknown): any {
  const count = requireNumber(size, "size");
  if (!(count >= 0 && count <= MAX_SIZE)) throw outOfRange("size", `>= 0 && <= ${MAX_SIZE}`, count);
  const bytes = allocate(floor(count));
  morph_random_fill(bytes, 0, bytes.length);
  return callback === undefined ? bytes : answerLater(callback, bytes);
}

/** `offset` and `size` count the view's elements. */
export function randomFillSync(target: any, offset: unknown = 0, size?: unknown): unknown {
  if (!isView(target) && !isArrayBuffer(target)) {
    throw wrongKind("buf", "an instance of ArrayBuffer or ArrayBufferView", target);
  }
  const bytes = isView(target) ? bytesOf(target) : new Uint8Array(target);
  const unit: number = target.BYTES_PER_ELEMENT ?? 1;
  const from = requireInteger(requireNumber(offset, "offset") * unit, "offset", 0, bytes.length);
  const count = size === undefined ? bytes.length - from : requireInteger(size, "size", 0, MAX_SIZE) * unit;
  if (from + count > bytes.length) throw outOfRange("size + offset", `<= ${bytes.length}`, from + count);
  morph_random_fill(bytes, from, from + count);
  return target;
}

export function randomFill(target: unknown, ...values: unknown[]): void {
  const callback = values.pop();
  answerLater(callback, randomFillSync(target, values[0], values[1]));
}

function requireBound(value: any, name: string): number {
  if (Number.isSafeInteger(value)) return +value;
  throw wrongKind(name, "a safe integer", value);
}

export function randomInt(first: unknown, second?: unknown, third?: unknown): any {
  const hasMinimum = second !== undefined && typeof second !== "function";
  const least = hasMinimum ? requireBound(first, "min") : 0;
  const limit = requireBound(hasMinimum ? second : first, "max");
  if (limit <= least) throw outOfRange("max", `greater than the value of "min" (${least})`, limit);
  const range = limit - least;
  if (range >= INTEGER_SPAN) throw outOfRange(hasMinimum ? "max - min" : "max", `<= ${INTEGER_SPAN - 1}`, range);
  // Values beyond the last whole multiple of the range would favour the low results.
  let value = INTEGER_SPAN;
  while (value >= INTEGER_SPAN - (INTEGER_SPAN % range)) {
    const bytes = draw(INTEGER_SIZE);
    value = 0;
    for (let index = used - INTEGER_SIZE; index < used; index++) value = value * 256 + elementAt(bytes, index);
  }
  const callback = hasMinimum ? third : second;
  return callback === undefined ? least + (value % range) : answerLater(callback, least + (value % range));
}

export function randomUUID(): string {
  const bytes = draw(UUID_SIZE);
  const start = used - UUID_SIZE;
  // The version and the variant.
  storeElement(bytes, start + 6, (elementAt(bytes, start + 6) & 0x0f) | 0x40);
  storeElement(bytes, start + 8, (elementAt(bytes, start + 8) & 0x3f) | 0x80);
  const group = (from: number, to: number): string => morph_bytes_decode(bytes, start + from, start + to, HEX);
  return `${group(0, 4)}-${group(4, 6)}-${group(6, 8)}-${group(8, 10)}-${group(10, 16)}`;
}
