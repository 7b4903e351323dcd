/** What a stream carries, and how much of it fills one. @sharedFile */

import { isTypedArray, trunc } from "morph:intrinsics";
import { isDataView } from "../../../core/features/data_view/data_view.ts";
import { Buffer } from "../buffer/buffer.ts";
import { UNKNOWN, findEncoding, unknownEncoding } from "../buffer/encodings.ts";
import { wrongType, wrongValue } from "../errors/coded.ts";

let defaultBytes = 65536;
let defaultObjects = 16;

export function getDefaultHighWaterMark(isObjectMode?: unknown): number {
  return isObjectMode ? defaultObjects : defaultBytes;
}

export function setDefaultHighWaterMark(isObjectMode: unknown, size: unknown): void {
  if (typeof size !== "number") throw wrongType("value", "number", size);
  if (isObjectMode) defaultObjects = size;
  else defaultBytes = size;
}

export function toHighWaterMark(given: unknown, isObjectMode: boolean): number {
  if (given === undefined || given === null) return getDefaultHighWaterMark(isObjectMode);
  if (typeof given === "number" && given >= 0 && given - trunc(given) === 0) return given;
  throw wrongValue("options.highWaterMark", given);
}

export function checkEncoding(encoding: any): string {
  if (findEncoding(encoding) === UNKNOWN) throw unknownEncoding(encoding);
  return encoding;
}

/** A `Buffer` over the same bytes, or `undefined` for what is no view. */
export function asBuffer(chunk: any): any {
  if (chunk instanceof Buffer) return chunk;
  if (!isTypedArray(chunk) && !isDataView(chunk)) return undefined;
  return Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
}

export function wrongChunk(chunk: unknown): Error {
  return wrongType("chunk", "string or an instance of Buffer, TypedArray, or DataView", chunk);
}
