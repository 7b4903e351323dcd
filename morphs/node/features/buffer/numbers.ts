// Numbers at an offset in a Buffer. Every size is a constant, except in the methods that take one.

import { elementAt, isTypedArray, storeElement, trunc } from "morph:intrinsics";
import {
  morph_bigint_wrap,
  morph_bytes_read_float,
  morph_bytes_write_float,
  morph_throw_type_error,
} from "morph:runtime";
import { requireNumber } from "../errors/arguments.ts";
import { outOfRange } from "../errors/coded.ts";
import { outOfBounds } from "./creation.ts";

const TWO_TO_THE_32 = 4294967296;
const MAX_SIZE = 6;

export function thisBytes(receiver: unknown): Uint8Array {
  return isTypedArray(receiver) ? (receiver as Uint8Array) : morph_throw_type_error("argument must be a buffer");
}

/** @shared */
function positionError(name: string, value: number, least: number, most: number): Error {
  if (trunc(value) !== value) return outOfRange(name, "an integer", value);
  return most < 0 ? outOfBounds() : outOfRange(name, `>= ${least} and <= ${most}`, value);
}

function locate(view: Uint8Array, offset: unknown, size: number): number {
  const position = requireNumber(offset, "offset");
  const last = view.length - size;
  if (position >= 0 && position <= last && position >>> 0 === position) return position >>> 0;
  throw positionError("offset", position, 0, last);
}

export function requireWidth(byteLength: unknown): number {
  const size = requireNumber(byteLength, "byteLength");
  if (size >= 1 && size <= MAX_SIZE && (size | 0) === size) return size | 0;
  throw positionError("byteLength", size, 1, MAX_SIZE);
}

/** @shared */
function valueError(value: number, least: number, most: number, size: number): Error {
  if (size <= 4) return outOfRange("value", `>= ${least} and <= ${most}`, value);
  const bound = `2 ** ${least === 0 ? 8 * size : 8 * size - 1}`;
  return outOfRange("value", `>= ${least === 0 ? "0" : `-(${bound})`} and < ${bound}`, value);
}

/** NaN passes, and is stored as zero. */
function within(value: unknown, least: number, most: number, size: number): number {
  const number = +(value as number);
  if (number < least || number > most) throw valueError(number, least, most, size);
  return number;
}

export function read8(receiver: unknown, offset: unknown): number {
  const view = thisBytes(receiver);
  return elementAt(view, locate(view, offset, 1));
}

export function read16(receiver: unknown, offset: unknown, isLittle: boolean): number {
  const view = thisBytes(receiver);
  const position = locate(view, offset, 2);
  const first = elementAt(view, position);
  const second = elementAt(view, position + 1);
  return isLittle ? first | (second << 8) : (first << 8) | second;
}

function load32(view: Uint8Array, position: number, isLittle: boolean): number {
  const a = elementAt(view, position);
  const b = elementAt(view, position + 1);
  const c = elementAt(view, position + 2);
  const d = elementAt(view, position + 3);
  return isLittle ? a | (b << 8) | (c << 16) | (d << 24) : (a << 24) | (b << 16) | (c << 8) | d;
}

function store32(view: Uint8Array, position: number, bits: number, isLittle: boolean): void {
  storeElement(view, position, isLittle ? bits : bits >> 24);
  storeElement(view, position + 1, isLittle ? bits >> 8 : bits >> 16);
  storeElement(view, position + 2, isLittle ? bits >> 16 : bits >> 8);
  storeElement(view, position + 3, isLittle ? bits >> 24 : bits);
}

/** Signed. */
export function read32(receiver: unknown, offset: unknown, isLittle: boolean): number {
  const view = thisBytes(receiver);
  return load32(view, locate(view, offset, 4), isLittle);
}

export function readWide(
  receiver: unknown,
  offset: unknown,
  size: number,
  isSigned: boolean,
  isLittle: boolean,
): number {
  const view = thisBytes(receiver);
  const position = locate(view, offset, size);
  let number = 0;
  let span = 1;
  for (let place = 0; place < size; place++) {
    number += elementAt(view, isLittle ? position + place : position + size - 1 - place) * span;
    span *= 256;
  }
  return isSigned && number >= span / 2 ? number - span : number;
}

export function readBig(receiver: unknown, offset: unknown, isSigned: boolean, isLittle: boolean): bigint {
  const view = thisBytes(receiver);
  const position = locate(view, offset, 8);
  const high = load32(view, isLittle ? position + 4 : position, isLittle);
  const low = load32(view, isLittle ? position : position + 4, isLittle);
  return BigInt(isSigned ? high : high >>> 0) * BigInt(TWO_TO_THE_32) + BigInt(low >>> 0);
}

export function readFloat(receiver: unknown, offset: unknown, size: number, isLittle: boolean): number {
  const view = thisBytes(receiver);
  return morph_bytes_read_float(view, locate(view, offset, size), size, isLittle);
}

// Each function that writes gives the offset after the number.

export function write8(receiver: unknown, value: unknown, offset: unknown, least: number): number {
  const view = thisBytes(receiver);
  const number = within(value, least, least + 0xff, 1);
  const position = locate(view, offset, 1);
  storeElement(view, position, number);
  return position + 1;
}

export function write16(receiver: unknown, value: unknown, offset: unknown, least: number, isLittle: boolean): number {
  const view = thisBytes(receiver);
  const bits = within(value, least, least + 0xffff, 2) | 0;
  const position = locate(view, offset, 2);
  storeElement(view, position, isLittle ? bits : bits >> 8);
  storeElement(view, position + 1, isLittle ? bits >> 8 : bits);
  return position + 2;
}

export function write32(receiver: unknown, value: unknown, offset: unknown, least: number, isLittle: boolean): number {
  const view = thisBytes(receiver);
  const bits = within(value, least, least + 0xffffffff, 4) | 0;
  const position = locate(view, offset, 4);
  store32(view, position, bits, isLittle);
  return position + 4;
}

export function writeWide(
  receiver: unknown,
  value: unknown,
  offset: unknown,
  size: number,
  isSigned: boolean,
  isLittle: boolean,
): number {
  const view = thisBytes(receiver);
  const span = 256 ** size;
  const least = isSigned ? -span / 2 : 0;
  const number = trunc(within(value, least, least + span - 1, size));
  const position = locate(view, offset, size);
  let rest = number < 0 ? number + span : number;
  for (let place = 0; place < size; place++) {
    storeElement(view, isLittle ? position + place : position + size - 1 - place, rest);
    rest = trunc(rest / 256);
  }
  return position + size;
}

export function writeBig(
  receiver: unknown,
  value: unknown,
  offset: unknown,
  isSigned: boolean,
  isLittle: boolean,
): number {
  const view = thisBytes(receiver);
  if (typeof value !== "bigint") {
    return morph_throw_type_error("Cannot mix BigInt and other types, use explicit conversions");
  }
  if (morph_bigint_wrap(64, value, isSigned) !== value) {
    throw outOfRange("value", isSigned ? ">= -(2n ** 63n) and < 2n ** 63n" : ">= 0n and < 2n ** 64n", value);
  }
  const position = locate(view, offset, 8);
  const bits = morph_bigint_wrap(64, value, false);
  store32(view, isLittle ? position + 4 : position, Number(bits / BigInt(TWO_TO_THE_32)) | 0, isLittle);
  store32(view, isLittle ? position : position + 4, Number(bits % BigInt(TWO_TO_THE_32)) | 0, isLittle);
  return position + 8;
}

export function writeFloat(
  receiver: unknown,
  value: unknown,
  offset: unknown,
  size: number,
  isLittle: boolean,
): number {
  const view = thisBytes(receiver);
  const number = +(value as number);
  const position = locate(view, offset, size);
  morph_bytes_write_float(view, position, size, isLittle, number);
  return position + size;
}
