import { call, codeUnit, define, elementAt, getOwn, isArray, isObject } from "morph:intrinsics";
import { morph_json_parse, morph_json_quote, morph_text_slice, morph_was_refused } from "morph:runtime";
import { enumerableNames } from "../object/properties.ts";
import { type Callback, sameValue, toLength } from "../protocols/coercion.ts";
import { isArrayProxy } from "../proxy/detection.ts";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COLON = 0x3a;
const SPACE = 0x20;

function isPunctuation(unit: number): boolean {
  return unit <= SPACE || unit === 0x2c || unit === COLON || (unit | 0x20) === 0x7b || (unit | 0x20) === 0x7d;
}

/** Where the string, number or word at `start` ends, in valid JSON. */
function tokenEnd(text: string, start: number): number {
  let end = start + 1;
  if (codeUnit(text, start) !== QUOTE) {
    while (end < text.length && !isPunctuation(codeUnit(text, end))) end++;
    return end;
  }
  while (codeUnit(text, end) !== QUOTE) end += codeUnit(text, end) === BACKSLASH ? 2 : 1;
  return end + 1;
}

/** The data that valid JSON stands for, with the source text of each primitive in its place. */
function parseSources(text: string): unknown {
  let quoted = "";
  let copied = 0;
  for (let start = 0; start < text.length; start++) {
    if (isPunctuation(codeUnit(text, start))) continue;
    const end = tokenEnd(text, start);
    let next = end;
    while (next < text.length && codeUnit(text, next) <= SPACE) next++;
    if (next === text.length || codeUnit(text, next) !== COLON) {
      quoted += morph_text_slice(text, copied, start) + morph_json_quote(morph_text_slice(text, start, end));
      copied = end;
    }
    start = end - 1;
  }
  return morph_json_parse(quoted + morph_text_slice(text, copied, text.length));
}

function reviveMember(holder: any, key: string, sources: unknown, reviver: Callback): void {
  const revived = revive(holder, key, isObject(sources) ? getOwn(sources, key) : undefined, reviver);
  try {
    if (revived === undefined) delete holder[key];
    else define(holder, key, revived, 7);
  } catch (error) {
    // A holder that the reviver has locked keeps what it has.
    if (!morph_was_refused(holder, undefined)) throw error;
  }
}

/** Passes `holder[key]` through the reviver, after everything inside it. */
function revive(holder: any, key: string, source: unknown, reviver: Callback): unknown {
  const value = holder[key];
  if (isArray(value) || isArrayProxy(value)) {
    const length = toLength(value.length);
    for (let i = 0; i < length; i++) reviveMember(value, `${i}`, source, reviver);
  } else if (isObject(value)) {
    const keys = enumerableNames(value);
    for (let i = 0; i < keys.length; i++) reviveMember(value, elementAt(keys, i), source, reviver);
  }
  const isAsParsed = typeof source === "string" && sameValue(morph_json_parse(source), value);
  return call(reviver, holder, key, value, isAsParsed ? { source } : {});
}

export function reviveAll(value: unknown, text: string, reviver: Callback): unknown {
  return revive({ "": value }, "", parseSources(text), reviver);
}
