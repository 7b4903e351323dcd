// The names of encodings. `runtime/bytes/src/text.rs` numbers them alike.

import { morph_bytes_decode, morph_inspect } from "morph:runtime";
import { codedTypeError } from "../errors/coded.ts";

export const UNKNOWN = -1;
export const UTF8 = 0;
export const LATIN1 = 1;
export const ASCII = 2;
export const UTF16 = 3;
export const HEX = 4;
export const BASE64 = 5;
export const BASE64URL = 6;

function lookUp(name: unknown): number {
  if (name === "utf8" || name === "utf-8") return UTF8;
  if (name === "hex") return HEX;
  if (name === "base64") return BASE64;
  if (name === "base64url") return BASE64URL;
  if (name === "latin1" || name === "binary") return LATIN1;
  if (name === "ascii") return ASCII;
  if (name === "utf16le" || name === "utf-16le" || name === "ucs2" || name === "ucs-2") return UTF16;
  return UNKNOWN;
}

/** @shared */
function lookUpInAnyCase(name: string): number {
  return lookUp(name.toLowerCase());
}

export function findEncoding(name: unknown): number {
  if (typeof name !== "string") return UNKNOWN;
  const encoding = lookUp(name);
  return encoding === UNKNOWN ? lookUpInAnyCase(name) : encoding;
}

export function unknownEncoding(name: unknown): Error {
  const shown = typeof name === "string" ? name : morph_inspect(name, 2, 100);
  return codedTypeError("ERR_UNKNOWN_ENCODING", `Unknown encoding: ${shown}`);
}

/** No name means UTF-8. */
export function requireEncoding(name: unknown): number {
  if (name === undefined || name === null || name === "") return UTF8;
  const encoding = findEncoding(name);
  if (encoding === UNKNOWN) throw unknownEncoding(name);
  return encoding;
}

export function encodingName(encoding: number): string {
  if (encoding === UTF8) return "utf8";
  if (encoding === LATIN1) return "latin1";
  if (encoding === ASCII) return "ascii";
  if (encoding === UTF16) return "utf16le";
  if (encoding === HEX) return "hex";
  return encoding === BASE64 ? "base64" : "base64url";
}

export function decode(bytes: Uint8Array, encoding: number): string {
  return morph_bytes_decode(bytes, 0, bytes.length, encoding);
}
