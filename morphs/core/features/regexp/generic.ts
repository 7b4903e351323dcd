// The methods of a pattern that is not a plain `RegExp`: a subclass, or one with an `exec` or flags of
// its own. They find each match through `exec`, and read all else as properties.

import { append, apply, call, elementAt, isObject, max, min } from "morph:intrinsics";
import { morph_text_slice, morph_throw_type_error } from "morph:runtime";
import { type Callback, describe, sameValue, toIntegerOrInfinity, toLength, toObject } from "../protocols/coercion.ts";
import { speciesOf } from "../protocols/construction.ts";
import { codePoint } from "../string/code_points.ts";
import { RegExp, builtInExec } from "./regexp.ts";

export function callExec(regexp: any, text: string): any {
  const exec = regexp.exec;
  const result = call(typeof exec === "function" ? exec : builtInExec, regexp, text);
  return result === null || isObject(result)
    ? result
    : morph_throw_type_error(`${describe(result)} is not an object or null`);
}

export function readsCodePoints(flags: string): boolean {
  return flags.includes("u") || flags.includes("v");
}

function indexAfter(text: string, index: number, byCodePoint: boolean): number {
  return index + (byCodePoint && index < text.length && codePoint(text, index) > 0xffff ? 2 : 1);
}

/** After an empty match, the search goes on one character further. */
export function skipEmpty(regexp: any, text: string, byCodePoint: boolean): void {
  regexp.lastIndex = indexAfter(text, toLength(regexp.lastIndex), byCodePoint);
}

export function matchGenerically(regexp: any, text: string): any {
  const flags = `${regexp.flags}`;
  if (!flags.includes("g")) return callExec(regexp, text);
  regexp.lastIndex = 0;
  const texts: string[] = [];
  for (let result = callExec(regexp, text); result !== null; result = callExec(regexp, text)) {
    const matched = `${result[0]}`;
    append(texts, matched);
    if (matched === "") skipEmpty(regexp, text, readsCodePoints(flags));
  }
  return texts.length === 0 ? null : texts;
}

interface Match {
  text: string;
  matched: string;
  position: number;
  captures: (string | undefined)[];
  groups: any;
}

function isDigit(character: string | undefined): boolean {
  return character !== undefined && character >= "0" && character <= "9";
}

/** What the reference at `template[at]`, a dollar sign, stands for, and how long it is. */
function reference(
  template: string,
  at: number,
  { text, matched, position, captures, groups }: Match,
): [string, number] {
  const next = template[at + 1];
  if (next === "$") return ["$", 2];
  if (next === "&") return [matched, 2];
  if (next === "`") return [text.slice(0, position), 2];
  if (next === "'") return [text.slice(position + matched.length), 2];
  if (next === "<") {
    const end = template.indexOf(">", at);
    if (groups === undefined || end < 0) return ["$<", 2];
    const capture = groups[template.slice(at + 2, end)];
    return [capture === undefined ? "" : `${capture}`, end + 1 - at];
  }
  if (!isDigit(next)) return ["$", 1];
  const digits = isDigit(template[at + 2]) && +template.slice(at + 1, at + 3) <= captures.length ? 2 : 1;
  const group = +template.slice(at + 1, at + 1 + digits);
  return group >= 1 && group <= captures.length ? [captures[group - 1] ?? "", 1 + digits] : ["$", 1];
}

function substitute(template: string, match: Match): string {
  let result = "";
  let copied = 0;
  for (let at = template.indexOf("$"); at >= 0; at = template.indexOf("$", copied)) {
    const [piece, length] = reference(template, at, match);
    result += morph_text_slice(template, copied, at) + piece;
    copied = at + length;
  }
  return result + morph_text_slice(template, copied, template.length);
}

function readMatch(result: any, text: string): Match {
  const count = toLength(result.length);
  const matched = `${result[0]}`;
  const position = min(max(toIntegerOrInfinity(result.index), 0), text.length);
  const captures: (string | undefined)[] = [];
  for (let group = 1; group < count; group++) {
    const capture = result[group];
    append(captures, capture === undefined ? undefined : `${capture}`);
  }
  return { text, matched, position, captures, groups: result.groups };
}

function replacementFor(match: Match, replacer: Callback | string): string {
  if (typeof replacer === "string") {
    if (match.groups !== undefined) match.groups = toObject(match.groups);
    return substitute(replacer, match);
  }
  const values: unknown[] = [match.matched, ...match.captures, match.position, match.text];
  if (match.groups !== undefined) append(values, match.groups);
  return `${apply(replacer, undefined, values)}`;
}

export function replaceGenerically(regexp: any, text: string, replacer: Callback | string): string {
  const flags = `${regexp.flags}`;
  const isGlobal = flags.includes("g");
  if (isGlobal) regexp.lastIndex = 0;
  const results: unknown[] = [];
  for (let result = callExec(regexp, text); result !== null; result = callExec(regexp, text)) {
    append(results, result);
    if (!isGlobal) break;
    if (`${result[0]}` === "") skipEmpty(regexp, text, readsCodePoints(flags));
  }
  let replaced = "";
  let copied = 0;
  for (let index = 0; index < results.length; index++) {
    const match = readMatch(elementAt(results, index), text);
    const replacement = replacementFor(match, replacer);
    if (match.position < copied) continue;
    replaced += text.slice(copied, match.position) + replacement;
    copied = match.position + match.matched.length;
  }
  return replaced + text.slice(copied);
}

export function searchGenerically(regexp: any, text: string): any {
  const lastIndex = regexp.lastIndex;
  if (!sameValue(lastIndex, 0)) regexp.lastIndex = 0;
  const result = callExec(regexp, text);
  if (!sameValue(regexp.lastIndex, lastIndex)) regexp.lastIndex = lastIndex;
  return result === null ? -1 : result.index;
}

export function splitGenerically(regexp: any, text: string, limit: unknown): any[] {
  const owner = speciesOf(regexp, RegExp);
  const flags = `${regexp.flags}`;
  const splitter = new owner(regexp, flags.includes("y") ? flags : `${flags}y`);
  const most = limit === undefined ? 0xffffffff : +(limit as number) >>> 0;
  const parts: unknown[] = [];
  if (most === 0 || (text === "" && callExec(splitter, text) !== null)) return parts;
  let copied = 0;
  let position = 0;
  while (position < text.length) {
    splitter.lastIndex = position;
    const result = callExec(splitter, text);
    const end = result === null ? copied : min(toLength(splitter.lastIndex), text.length);
    if (end === copied) {
      position = indexAfter(text, position, readsCodePoints(flags));
      continue;
    }
    append(parts, text.slice(copied, position));
    const count = parts.length < most ? toLength(result.length) : 0;
    for (let group = 1; group < count && parts.length < most; group++) append(parts, result[group]);
    if (parts.length === most) return parts;
    position = copied = end;
  }
  append(parts, text.slice(copied));
  return parts;
}
