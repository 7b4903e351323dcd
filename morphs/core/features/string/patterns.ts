// What the methods of strings do with an argument that may be a string or a pattern object.

import { call, isObject } from "morph:intrinsics";
import { morph_text_index_of, morph_text_replace, morph_text_slice, morph_throw_type_error } from "morph:runtime";
import { type Callback, requireCallable } from "../protocols/coercion.ts";
import { isRegExp } from "../regexp/regexp.ts";

/** The method with which a pattern object takes an operation over, if it has one. */
export function asPatternMethod(member: unknown): Callback | undefined {
  return member === undefined || member === null ? undefined : requireCallable(member);
}

export function searchText(value: unknown, method: string): string {
  if (isObject(value) && isRegExp(value)) {
    return morph_throw_type_error(`First argument to String.prototype.${method} must not be a regular expression`);
  }
  return `${value}`;
}

export function requireGlobal(pattern: any, method: string): void {
  if (isRegExp(pattern) && morph_text_index_of(`${pattern.flags}`, "g", 0) < 0) {
    morph_throw_type_error(`String.prototype.${method} called with a non-global RegExp argument`);
  }
}

export function replaceText(text: string, sought: string, replacement: unknown, all: boolean): string {
  if (typeof replacement !== "function") return morph_text_replace(text, sought, `${replacement}`, all);

  const step = sought.length === 0 ? 1 : sought.length;
  let result = "";
  let copied = 0;
  let found = morph_text_index_of(text, sought, 0);
  while (found >= 0) {
    result += morph_text_slice(text, copied, found);
    result += `${call(replacement as Callback, undefined, sought, found, text)}`;
    copied = found + sought.length;
    if (!all || found + step > text.length) break;
    found = morph_text_index_of(text, sought, found + step);
  }
  return result + morph_text_slice(text, copied, text.length);
}
