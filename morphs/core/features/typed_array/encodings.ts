// Bytes to and from base64 and hexadecimal text.

import { codeUnit, elementAt, floor, isObject, isTypedArray, min } from "morph:intrinsics";
import { morph_throw_type_error, morph_view_element_type } from "morph:runtime";
import { describe } from "../protocols/coercion.ts";
import { requireInBounds } from "./views.ts";

const UINT8_TYPE = 1;
const PADDING = 0x3d;
const HEX_DIGITS = "0123456789abcdef";
const BASE64_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const URL_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

interface Progress {
  read: number;
  written: number;
}

function thisBytes(receiver: unknown): any {
  if (isTypedArray(receiver) && morph_view_element_type(receiver) === UINT8_TYPE) return receiver;
  return morph_throw_type_error("this is not a Uint8Array.");
}

function requireText(text: unknown): string {
  return typeof text === "string" ? text : morph_throw_type_error("input argument must be a string");
}

function option(options: any, name: string): unknown {
  if (options === undefined) return undefined;
  return isObject(options) ? (options as any)[name] : morph_throw_type_error("invalid_argument");
}

function digitsOf(options: unknown): string {
  const alphabet = option(options, "alphabet");
  if (alphabet === undefined || alphabet === "base64") return BASE64_DIGITS;
  return alphabet === "base64url" ? URL_DIGITS : morph_throw_type_error(`invalid option ${describe(alphabet)}`);
}

function handlingOf(options: unknown): string {
  const handling = option(options, "lastChunkHandling");
  if (handling === undefined) return "loose";
  if (handling === "loose" || handling === "strict" || handling === "stop-before-partial") return handling;
  return morph_throw_type_error(`invalid option ${describe(handling)}`);
}

function skipSpace(text: string, from: number): number {
  let index = from;
  while (index < text.length && "\t\n\f\r ".includes(elementAt(text, index))) index++;
  return index;
}

function throwNotBase64(): never {
  throw new SyntaxError("Found a character that cannot be part of a valid base64 string.");
}

/** Stops before a chunk that would not fit. The chunks before an error stay written. */
function decodeBase64(text: string, digits: string, handling: string, target: any): Progress {
  let read = 0;
  let written = 0;
  let bits = 0;
  let count = 0;
  const flush = (): void => {
    for (let byte = 1; byte < count; byte++) target[written++] = bits >> (6 * count - 8 * byte);
    bits = 0;
    count = 0;
  };
  if (target.length === 0) return { read, written };
  let index = skipSpace(text, 0);
  for (; index < text.length && codeUnit(text, index) !== PADDING; index = skipSpace(text, index + 1)) {
    const digit = digits.indexOf(elementAt(text, index));
    if (digit < 0) throwNotBase64();
    if (count > target.length - written) return { read, written };
    bits = (bits << 6) | digit;
    if (++count < 4) continue;
    flush();
    read = index + 1;
    if (written === target.length) return { read, written };
  }
  let padding = 0;
  for (; index < text.length; index = skipSpace(text, index + 1)) {
    if (codeUnit(text, index) !== PADDING || count < 2 || count + ++padding > 4) throwNotBase64();
  }
  if (count > 0 && count + padding < 4) {
    if (handling === "stop-before-partial") return { read, written };
    if (handling === "strict" || padding > 0 || count === 1) {
      throw new SyntaxError("The base64 input terminates with a single character, excluding padding (=).");
    }
  }
  if (handling === "strict" && (bits & ((1 << (2 * padding)) - 1)) !== 0) {
    throw new SyntaxError("The base64 input terminates with non-zero padding bits.");
  }
  flush();
  return { read: text.length, written };
}

function hexDigit(unit: number): number {
  if (unit >= 0x30 && unit <= 0x39) return unit - 0x30;
  const lower = unit | 0x20;
  return lower >= 0x61 && lower <= 0x66 ? lower - 0x61 + 10 : throwNotHex();
}

function throwNotHex(): never {
  throw new SyntaxError("Input string must contain hex characters in even length");
}

function decodeHex(text: string, target: any): Progress {
  if (text.length % 2 !== 0) throwNotHex();
  const written = min(target.length, text.length >> 1);
  for (let index = 0; index < written; index++) {
    target[index] = (hexDigit(codeUnit(text, 2 * index)) << 4) | hexDigit(codeUnit(text, 2 * index + 1));
  }
  return { read: 2 * written, written };
}

export function fromBase64(source: unknown, options: unknown): object {
  const text = requireText(source);
  const room = new Uint8Array(floor((text.length * 3) / 4) + 3);
  const { written } = decodeBase64(text, digitsOf(options), handlingOf(options), room);
  const bytes = new Uint8Array(written);
  for (let index = 0; index < written; index++) bytes[index] = elementAt(room, index);
  return bytes;
}

export function setFromBase64(receiver: unknown, source: unknown, options: unknown): Progress {
  const bytes = thisBytes(receiver);
  const text = requireText(source);
  const digits = digitsOf(options);
  const handling = handlingOf(options);
  requireInBounds(bytes);
  return decodeBase64(text, digits, handling, bytes);
}

export function toBase64(receiver: unknown, options: unknown): string {
  const bytes = thisBytes(receiver);
  const digits = digitsOf(options);
  const padding = option(options, "omitPadding") ? "" : "=";
  requireInBounds(bytes);
  let text = "";
  for (let index = 0; index < bytes.length; index += 3) {
    const bits = (bytes[index] << 16) | (bytes[index + 1] << 8) | bytes[index + 2];
    const left = bytes.length - index;
    for (let digit = 0; digit < 4; digit++) text += digit <= left ? digits[(bits >> (18 - 6 * digit)) & 63] : padding;
  }
  return text;
}

export function fromHex(source: unknown): object {
  const text = requireText(source);
  const bytes = new Uint8Array(text.length >> 1);
  decodeHex(text, bytes);
  return bytes;
}

export function setFromHex(receiver: unknown, source: unknown): Progress {
  const bytes = thisBytes(receiver);
  const text = requireText(source);
  requireInBounds(bytes);
  return decodeHex(text, bytes);
}

export function toHex(receiver: unknown): string {
  const bytes = thisBytes(receiver);
  requireInBounds(bytes);
  let text = "";
  for (let index = 0; index < bytes.length; index++)
    text += HEX_DIGITS[bytes[index] >> 4] + HEX_DIGITS[bytes[index] & 15];
  return text;
}
