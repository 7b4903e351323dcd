import {
  append,
  argumentCount,
  call,
  codeUnit,
  define,
  elementAt,
  isObject,
  max,
  min,
  restArguments,
  trunc,
} from "morph:intrinsics";
import {
  morph_collator_compare,
  morph_collator_new,
  morph_string_from_unit,
  morph_text_collate,
  morph_text_from_code_point,
  morph_text_has_at,
  morph_text_index_of,
  morph_text_is_well_formed,
  morph_text_last_index_of,
  morph_text_normalize,
  morph_text_pad,
  morph_text_repeat,
  morph_text_slice,
  morph_text_split,
  morph_text_to_lower_case,
  morph_text_to_upper_case,
  morph_text_to_well_formed,
  morph_text_trim,
  morph_throw_range_error,
  morph_throw_type_error,
} from "morph:runtime";
import {
  primitiveSlot,
  relativeEnd,
  relativeIndex,
  requireObjectCoercible,
  toIntegerOrInfinity,
  toLength,
  toObject,
  unbox,
} from "../protocols/coercion.ts";
import { createRegExp } from "../regexp/regexp.ts";
import { iterator, match, matchAll, replace, search, split, symbolToString } from "../symbol/symbol.ts";
import { StringIterator, codePoint } from "./code_points.ts";
import { lowerCaseFor, upperCaseFor } from "./locale_case.ts";
import { asPatternMethod, replaceText, requireGlobal, searchText } from "./patterns.ts";

/** The receiver of a generic method, converted. */
function thisText(receiver: unknown, method: string): string {
  return typeof receiver === "string" ? receiver : `${requireObjectCoercible(receiver, method)}`;
}

function thisString(receiver: unknown, method: string): string {
  if (typeof receiver === "string") return receiver;
  const primitive = unbox(receiver);
  if (typeof primitive === "string") return primitive;
  return morph_throw_type_error(`${method} requires that 'this' be a String`);
}

/** A position in `0..=length`; `undefined` is `absent`. */
function clampedIndex(value: unknown, length: number, absent: number): number {
  return value === undefined ? absent : min(max(toIntegerOrInfinity(value), 0), length);
}

function fromUnit(value: unknown): string {
  return morph_string_from_unit(+(value as number) & 0xffff);
}

function fromPoint(value: unknown): string {
  const point = +(value as number);
  if (point >= 0 && point <= 0x10ffff && trunc(point) === point) return morph_text_from_code_point(point | 0);
  return morph_throw_range_error(`Invalid code point ${value}`);
}

function pad(text: string, targetLength: unknown, filler: unknown, atStart: boolean): string {
  const length = toIntegerOrInfinity(targetLength);
  if (length <= text.length) return text;
  return morph_text_pad(text, length, filler === undefined ? " " : `${filler}`, atStart);
}

/** @callable */
export class String {
  /** @prototype */
  [primitiveSlot] = "";
  /** @prototype @attributes 0 */
  length: number = 0;
  /** @prototype */
  trimLeft = String.prototype.trimStart;
  /** @prototype */
  trimRight = String.prototype.trimEnd;

  constructor(value: unknown) {
    if (new.target === undefined) {
      if (argumentCount() === 0) return "" as any;
      return (typeof value === "symbol" ? symbolToString(value) : `${value}`) as any;
    }
    const text = argumentCount() === 0 ? "" : `${value}`;
    define(this, primitiveSlot, text, 0);
    define(this, "length", text.length, 0);
    for (let i = 0; i < text.length; i++) define(this, i, morph_string_from_unit(codeUnit(text, i)), 2);
  }

  static fromCharCode(unit: unknown): string {
    if (argumentCount() === 1) return fromUnit(unit);
    const units = restArguments(0);
    let text = "";
    for (let i = 0; i < units.length; i++) text += fromUnit(elementAt(units, i));
    return text;
  }

  static fromCodePoint(point: unknown): string {
    if (argumentCount() === 1) return fromPoint(point);
    const points = restArguments(0);
    let text = "";
    for (let i = 0; i < points.length; i++) text += fromPoint(elementAt(points, i));
    return text;
  }

  static raw(template: unknown, ...values: unknown[]): string {
    const parts = toObject(toObject(template).raw);
    const count = toLength(parts.length);
    let text = "";
    for (let i = 0; i < count; i++) {
      text += `${parts[i]}`;
      if (i + 1 < count && i < values.length) text += `${elementAt(values, i)}`;
    }
    return text;
  }

  at(position: unknown): string | undefined {
    const text = thisText(this, "String.prototype.at");
    const relative = toIntegerOrInfinity(position);
    const index = relative < 0 ? text.length + relative : relative;
    return index >= 0 && index < text.length ? morph_string_from_unit(codeUnit(text, index)) : undefined;
  }

  charAt(position: unknown): string {
    const text = thisText(this, "String.prototype.charAt");
    const index = toIntegerOrInfinity(position);
    return index >= 0 && index < text.length ? morph_string_from_unit(codeUnit(text, index)) : "";
  }

  charCodeAt(position: unknown): number {
    const text = thisText(this, "String.prototype.charCodeAt");
    const index = toIntegerOrInfinity(position);
    return index >= 0 && index < text.length ? codeUnit(text, index) : NaN;
  }

  codePointAt(position: unknown): number | undefined {
    const text = thisText(this, "String.prototype.codePointAt");
    const index = toIntegerOrInfinity(position);
    return index >= 0 && index < text.length ? codePoint(text, index) : undefined;
  }

  concat(first: unknown): string {
    let text = thisText(this, "String.prototype.concat");
    if (argumentCount() === 1) return `${text}${first}`;
    const values = restArguments(0);
    for (let i = 0; i < values.length; i++) text += `${elementAt(values, i)}`;
    return text;
  }

  startsWith(value: unknown, position?: unknown): boolean {
    const text = thisText(this, "String.prototype.startsWith");
    return morph_text_has_at(text, searchText(value, "startsWith"), clampedIndex(position, text.length, 0));
  }

  endsWith(value: unknown, position?: unknown): boolean {
    const text = thisText(this, "String.prototype.endsWith");
    const sought = searchText(value, "endsWith");
    const start = clampedIndex(position, text.length, text.length) - sought.length;
    return start >= 0 && morph_text_has_at(text, sought, start);
  }

  includes(value: unknown, position?: unknown): boolean {
    const text = thisText(this, "String.prototype.includes");
    return morph_text_index_of(text, searchText(value, "includes"), clampedIndex(position, text.length, 0)) >= 0;
  }

  indexOf(value: unknown, position?: unknown): number {
    const text = thisText(this, "String.prototype.indexOf");
    return morph_text_index_of(text, `${value}`, clampedIndex(position, text.length, 0));
  }

  lastIndexOf(value: unknown, position?: unknown): number {
    const text = thisText(this, "String.prototype.lastIndexOf");
    const sought = `${value}`;
    if (position === undefined) return morph_text_last_index_of(text, sought, text.length);
    const from = +(position as number);
    return morph_text_last_index_of(text, sought, from === from ? clampedIndex(from, text.length, 0) : text.length);
  }

  slice(start: unknown, end: unknown): string {
    const text = thisText(this, "String.prototype.slice");
    const from = relativeIndex(start, text.length);
    return morph_text_slice(text, from, max(from, relativeEnd(end, text.length)));
  }

  substring(start: unknown, end: unknown): string {
    const text = thisText(this, "String.prototype.substring");
    const first = clampedIndex(start, text.length, 0);
    const second = clampedIndex(end, text.length, text.length);
    return morph_text_slice(text, min(first, second), max(first, second));
  }

  substr(start: unknown, length: unknown): string {
    const text = thisText(this, "String.prototype.substr");
    const from = relativeIndex(start, text.length);
    const left = text.length - from;
    return morph_text_slice(text, from, from + clampedIndex(length, left, left));
  }

  padStart(length: unknown, filler?: unknown): string {
    return pad(thisText(this, "String.prototype.padStart"), length, filler, true);
  }

  padEnd(length: unknown, filler?: unknown): string {
    return pad(thisText(this, "String.prototype.padEnd"), length, filler, false);
  }

  repeat(count: unknown): string {
    const text = thisText(this, "String.prototype.repeat");
    const times = toIntegerOrInfinity(count);
    if (times < 0 || times === Infinity) return morph_throw_range_error(`Invalid count value: ${count}`);
    return morph_text_repeat(text, times);
  }

  trim(): string {
    return morph_text_trim(thisText(this, "String.prototype.trim"), true, true);
  }

  trimStart(): string {
    return morph_text_trim(thisText(this, "String.prototype.trimLeft"), true, false);
  }

  trimEnd(): string {
    return morph_text_trim(thisText(this, "String.prototype.trimRight"), false, true);
  }

  toLowerCase(): string {
    return morph_text_to_lower_case(thisText(this, "String.prototype.toLowerCase"));
  }

  toUpperCase(): string {
    return morph_text_to_upper_case(thisText(this, "String.prototype.toUpperCase"));
  }

  toLocaleLowerCase(locale?: unknown): string {
    return lowerCaseFor(thisText(this, "String.prototype.toLocaleLowerCase"), locale);
  }

  toLocaleUpperCase(locale?: unknown): string {
    return upperCaseFor(thisText(this, "String.prototype.toLocaleUpperCase"), locale);
  }

  localeCompare(other: unknown, locales?: unknown, options?: unknown): number {
    const left = thisText(this, "String.prototype.localeCompare");
    const right = `${other}`;
    if (locales === undefined && options === undefined) return morph_text_collate(left, right);
    return morph_collator_compare(morph_collator_new(locales, options), left, right);
  }

  normalize(form?: unknown): string {
    const text = thisText(this, "String.prototype.normalize");
    const name = form === undefined ? "NFC" : `${form}`;
    const composes = name === "NFC" || name === "NFKC";
    if (!composes && name !== "NFD" && name !== "NFKD") {
      return morph_throw_range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD.");
    }
    return morph_text_normalize(text, composes, name.length === "NFKC".length);
  }

  isWellFormed(): boolean {
    return morph_text_is_well_formed(thisText(this, "String.prototype.isWellFormed"));
  }

  toWellFormed(): string {
    return morph_text_to_well_formed(thisText(this, "String.prototype.toWellFormed"));
  }

  match(pattern: unknown): unknown {
    requireObjectCoercible(this, "String.prototype.match");
    const method = isObject(pattern) ? asPatternMethod((pattern as any)[match]) : undefined;
    if (method !== undefined) return call(method, pattern, this);
    const text = `${this}`;
    return createRegExp(pattern, "")[match](text);
  }

  matchAll(pattern: unknown): unknown {
    requireObjectCoercible(this, "String.prototype.matchAll");
    if (isObject(pattern)) {
      requireGlobal(pattern, "matchAll");
      const method = asPatternMethod((pattern as any)[matchAll]);
      if (method !== undefined) return call(method, pattern, this);
    }
    const text = `${this}`;
    return createRegExp(pattern, "g")[matchAll](text);
  }

  search(pattern: unknown): unknown {
    requireObjectCoercible(this, "String.prototype.search");
    const method = isObject(pattern) ? asPatternMethod((pattern as any)[search]) : undefined;
    if (method !== undefined) return call(method, pattern, this);
    const text = `${this}`;
    return createRegExp(pattern, "")[search](text);
  }

  replace(pattern: unknown, replacement: unknown): unknown {
    requireObjectCoercible(this, "String.prototype.replace");
    const method = isObject(pattern) ? asPatternMethod((pattern as any)[replace]) : undefined;
    if (method !== undefined) return call(method, pattern, this, replacement);
    return replaceText(`${this}`, `${pattern}`, replacement, false);
  }

  replaceAll(pattern: unknown, replacement: unknown): unknown {
    requireObjectCoercible(this, "String.prototype.replaceAll");
    if (isObject(pattern)) {
      requireGlobal(pattern, "replaceAll");
      const method = asPatternMethod((pattern as any)[replace]);
      if (method !== undefined) return call(method, pattern, this, replacement);
    }
    return replaceText(`${this}`, `${pattern}`, replacement, true);
  }

  split(separator: unknown, limit: unknown): unknown {
    requireObjectCoercible(this, "String.prototype.split");
    const method = isObject(separator) ? asPatternMethod((separator as any)[split]) : undefined;
    if (method !== undefined) return call(method, separator, this, limit);
    const text = `${this}`;
    const most = limit === undefined ? 0xffffffff : +(limit as number) >>> 0;
    if (separator !== undefined) return morph_text_split(text, `${separator}`, most);
    const whole: string[] = [];
    if (most > 0) append(whole, text);
    return whole;
  }

  toString(): string {
    return thisString(this, "String.prototype.toString");
  }

  valueOf(): string {
    return thisString(this, "String.prototype.valueOf");
  }

  [iterator](): StringIterator {
    return new StringIterator(thisText(this, "String.prototype[Symbol.iterator]"));
  }
}
