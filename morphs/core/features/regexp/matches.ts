// Turns what `morph_regexp_find` found into the values that programs see.

import { append, apply, call, createObject, define } from "morph:intrinsics";
import {
  morph_matches_count,
  morph_matches_end,
  morph_matches_group,
  morph_matches_name,
  morph_matches_named_groups,
  morph_matches_numbered_groups,
  morph_matches_put,
  morph_matches_replaced,
  morph_matches_start,
  morph_text_slice,
} from "morph:runtime";
import type { Callback } from "../protocols/coercion.ts";

export type MatchArray = (string | undefined)[];
type Bounds = [number, number] | undefined;

/** @shared */
function namedTexts(matches: unknown, text: string, match: number): object {
  const groups = createObject(null);
  const first = morph_matches_numbered_groups(matches) + 1;
  for (let i = 0; i < morph_matches_named_groups(matches); i++) {
    groups[morph_matches_name(matches, i)] = morph_matches_group(matches, text, match, first + i);
  }
  return groups;
}

function bounds(matches: unknown, group: number): Bounds {
  const start = morph_matches_start(matches, 0, group);
  return start < 0 ? undefined : [start, morph_matches_end(matches, 0, group)];
}

/** @shared */
function indices(matches: unknown): Bounds[] {
  const numbered = morph_matches_numbered_groups(matches);
  const named = morph_matches_named_groups(matches);
  const list: Bounds[] = [];
  for (let group = 0; group <= numbered; group++) append(list, bounds(matches, group));
  const groups = named === 0 ? undefined : createObject(null);
  for (let i = 0; i < named; i++) groups[morph_matches_name(matches, i)] = bounds(matches, numbered + 1 + i);
  define(list, "groups", groups, 7);
  return list;
}

/**
 * What `exec` gives for the first match.
 * @shared
 */
export function matchArray(matches: unknown, text: string, withIndices: boolean): MatchArray {
  const result: MatchArray = [];
  const numbered = morph_matches_numbered_groups(matches);
  for (let group = 0; group <= numbered; group++) append(result, morph_matches_group(matches, text, 0, group));
  define(result, "index", morph_matches_start(matches, 0, 0), 7);
  define(result, "input", text, 7);
  define(result, "groups", morph_matches_named_groups(matches) === 0 ? undefined : namedTexts(matches, text, 0), 7);
  if (withIndices) define(result, "indices", indices(matches), 7);
  return result;
}

function callReplacer(replacer: Callback, matches: unknown, text: string, match: number): unknown {
  const start = morph_matches_start(matches, match, 0);
  const whole = morph_text_slice(text, start, morph_matches_end(matches, match, 0));
  const numbered = morph_matches_numbered_groups(matches);
  const hasNames = morph_matches_named_groups(matches) > 0;
  if (!hasNames && numbered <= 3) {
    if (numbered === 0) return call(replacer, undefined, whole, start, text);
    const first = morph_matches_group(matches, text, match, 1);
    if (numbered === 1) return call(replacer, undefined, whole, first, start, text);
    const second = morph_matches_group(matches, text, match, 2);
    if (numbered === 2) return call(replacer, undefined, whole, first, second, start, text);
    return call(replacer, undefined, whole, first, second, morph_matches_group(matches, text, match, 3), start, text);
  }
  const values: unknown[] = [];
  append(values, whole);
  for (let group = 1; group <= numbered; group++) append(values, morph_matches_group(matches, text, match, group));
  append(values, start);
  append(values, text);
  if (hasNames) append(values, namedTexts(matches, text, match));
  return apply(replacer, undefined, values);
}

export function replaceByCalling(replacer: Callback, matches: unknown, text: string): string {
  const count = morph_matches_count(matches);
  if (count === 0) return text;
  for (let match = 0; match < count; match++) {
    morph_matches_put(matches, text, match, `${callReplacer(replacer, matches, text, match)}`);
  }
  return morph_matches_replaced(matches, text);
}

/** The text between the matches, with their groups in between. It gives up to `most` parts. */
export function splitAtMatches(matches: unknown, text: string, most: number): MatchArray {
  const parts: MatchArray = [];
  const count = morph_matches_count(matches);
  if (text.length === 0 && count > 0) return parts;
  const numbered = morph_matches_numbered_groups(matches);
  let copied = 0;
  for (let match = 0; match < count && parts.length < most; match++) {
    const start = morph_matches_start(matches, match, 0);
    const end = morph_matches_end(matches, match, 0);
    if (end === copied || start === text.length) continue;
    append(parts, morph_text_slice(text, copied, start));
    for (let group = 1; group <= numbered && parts.length < most; group++) {
      append(parts, morph_matches_group(matches, text, match, group));
    }
    copied = end;
  }
  if (parts.length < most) append(parts, morph_text_slice(text, copied, text.length));
  return parts;
}
