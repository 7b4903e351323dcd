import { createObject, define, getPrototype, hasOwn, isObject, wellKnownSymbol } from "morph:intrinsics";
import {
  morph_matches_count,
  morph_matches_end,
  morph_matches_replace,
  morph_matches_start,
  morph_matches_texts,
  morph_regexp_compile,
  morph_regexp_escape,
  morph_regexp_find,
  morph_regexp_find_end,
  morph_regexp_flags,
  morph_regexp_printable_source,
  morph_throw_type_error,
} from "morph:runtime";
import { Iterator } from "../iterator/iterator.ts";
import { type Callback, throwIncompatibleReceiver, toLength } from "../protocols/coercion.ts";
import { speciesOf } from "../protocols/construction.ts";
import { match, matchAll, replace, search, species, split, toStringTag } from "../symbol/symbol.ts";
import {
  callExec,
  matchGenerically,
  readsCodePoints,
  replaceGenerically,
  searchGenerically,
  skipEmpty,
  splitGenerically,
} from "./generic.ts";
import { type MatchArray, matchArray, replaceByCalling, splitAtMatches } from "./matches.ts";

const patternSlot = wellKnownSymbol("#pattern");
const sourceSlot = wellKnownSymbol("#source");
const flagsSlot = wellKnownSymbol("#flags");

const HAS_INDICES = 1;
const GLOBAL = 2;
const IGNORE_CASE = 4;
const MULTILINE = 8;
const DOT_ALL = 16;
const UNICODE = 32;
const UNICODE_SETS = 64;
const STICKY = 128;

/** Whether the value was made by a literal or by the constructor. */
export function hasPattern(value: unknown): value is RegExp {
  return isObject(value) && hasOwn(value, patternSlot);
}

/** Whether the value asks to be treated as a pattern. */
export function isRegExp(value: any): boolean {
  if (!isObject(value)) return false;
  const matcher = (value as any)[match];
  return matcher === undefined ? hasPattern(value) : !!matcher;
}

// A plain read gets an inline cache, which `getOwn` does not.
function patternOf(regexp: any): unknown {
  return regexp[patternSlot];
}

function sourceOf(regexp: any): string {
  return regexp[sourceSlot];
}

function flagsOf(regexp: any): number {
  return regexp[flagsSlot];
}

function initialize(regexp: RegExp, pattern: unknown, printableSource: string): RegExp {
  define(regexp, "lastIndex", 0, 1);
  define(regexp, patternSlot, pattern, 0);
  define(regexp, sourceSlot, printableSource, 0);
  define(regexp, flagsSlot, morph_regexp_flags(pattern), 0);
  return regexp;
}

function compileInto(regexp: RegExp, source: unknown, flags: unknown): any {
  const text = source === undefined ? "" : `${source}`;
  const pattern = morph_regexp_compile(text, flags === undefined ? "" : `${flags}`);
  return initialize(regexp, pattern, morph_regexp_printable_source(text));
}

export function regExpLiteral(source: string, flags: string): RegExp {
  return initialize(createObject(RegExp.prototype), morph_regexp_compile(source, flags), source);
}

export function createRegExp(source: unknown, flags: unknown): any {
  return compileInto(createObject(RegExp.prototype), source, flags);
}

function thisRegExp(receiver: unknown, method: string): RegExp {
  return hasPattern(receiver) ? receiver : throwIncompatibleReceiver(method, receiver);
}

function thisObject(receiver: unknown, method: string): any {
  return isObject(receiver) ? receiver : throwIncompatibleReceiver(method, receiver);
}

/** Whether searching without calling `exec` or reading the flags gives the same result. */
function isPlain(value: any): boolean {
  return getPrototype(value) === RegExp.prototype && !hasOwn(value, "exec") && RegExp.prototype.exec === builtInExec;
}

function hasPlainFlags(value: any): boolean {
  return isPlain(value) && !hasOwn(value, "flags") && !hasOwn(value, "global") && !hasOwn(value, "unicode");
}

function isPlainToCopy(value: any): boolean {
  return hasPlainFlags(value) && !hasOwn(value, "constructor") && !hasOwn(value, match);
}

function has(regexp: RegExp, flags: number): boolean {
  return (flagsOf(regexp) & flags) !== 0;
}

function flagValue(receiver: unknown, flag: number): boolean | undefined {
  if (hasPattern(receiver)) return has(receiver, flag);
  if (receiver === RegExp.prototype) return undefined;
  return morph_throw_type_error("RegExp flag getter called on non-RegExp object");
}

/** @shared */
function flagLetters(flags: number): string {
  let letters = "";
  for (let bit = 0; bit < 8; bit++) {
    if ((flags & (1 << bit)) !== 0) letters += "dgimsuvy"[bit];
  }
  return letters;
}

/** Looks for one match, from `lastIndex` if the flags say so, and moves it. `undefined` if there is none. */
function findNext(regexp: RegExp, text: string): unknown {
  const lastIndex = toLength(regexp.lastIndex);
  const moves = has(regexp, GLOBAL | STICKY);
  const from = moves ? lastIndex : 0;
  if (from <= text.length) {
    const matches = morph_regexp_find(patternOf(regexp), text, from, has(regexp, STICKY), false);
    if (morph_matches_count(matches) > 0) {
      if (moves) regexp.lastIndex = morph_matches_end(matches, 0, 0);
      return matches;
    }
  }
  if (moves) regexp.lastIndex = 0;
  return undefined;
}

/** Like `findNext`, where the groups are of no interest. */
function hasNext(regexp: RegExp, text: string): boolean {
  const lastIndex = toLength(regexp.lastIndex);
  const moves = has(regexp, GLOBAL | STICKY);
  const from = moves ? lastIndex : 0;
  const end = from <= text.length ? morph_regexp_find_end(patternOf(regexp), text, from, has(regexp, STICKY)) : -1;
  if (moves) regexp.lastIndex = end < 0 ? 0 : end;
  return end >= 0;
}

function findAll(regexp: RegExp, text: string): unknown {
  regexp.lastIndex = 0;
  return morph_regexp_find(patternOf(regexp), text, 0, has(regexp, STICKY), true);
}

function execute(regexp: RegExp, text: string): MatchArray | null {
  const matches = findNext(regexp, text);
  return matches === undefined ? null : matchArray(matches, text, has(regexp, HAS_INDICES));
}

/** @anonymous */
class RegExpStringIterator extends Iterator {
  readonly #regexp: RegExp;
  readonly #text: string;
  readonly #isGlobal: boolean;
  readonly #byCodePoint: boolean;
  #finished = false;

  /** @prototype @attributes 4 */
  [toStringTag] = "RegExp String Iterator";

  constructor(regexp: RegExp, text: string, isGlobal: boolean, byCodePoint: boolean) {
    super();
    this.#regexp = regexp;
    this.#text = text;
    this.#isGlobal = isGlobal;
    this.#byCodePoint = byCodePoint;
  }

  next(): { value: MatchArray | undefined; done: boolean } {
    const regexp = this.#regexp;
    const text = this.#text;
    const value = this.#finished
      ? undefined
      : ((isPlain(regexp) ? execute(regexp, text) : callExec(regexp, text)) ?? undefined);
    if (value === undefined || !this.#isGlobal) this.#finished = true;
    else if (`${value[0]}` === "") skipEmpty(regexp, text, this.#byCodePoint);
    return { value, done: value === undefined };
  }
}

/** @callable */
export class RegExp {
  declare lastIndex: number;

  constructor(pattern: any, flags: unknown) {
    const likePattern = isRegExp(pattern);
    if (new.target === undefined && likePattern && flags === undefined && pattern.constructor === RegExp) {
      return pattern;
    }
    const regexp = new.target === undefined ? createObject(RegExp.prototype) : this;
    if (hasPattern(pattern)) {
      const letters = flags === undefined ? flagLetters(flagsOf(pattern)) : flags;
      return compileInto(regexp, sourceOf(pattern), letters);
    }
    if (isObject(pattern) && likePattern) {
      const like: any = pattern;
      return compileInto(regexp, like.source, flags === undefined ? like.flags : flags);
    }
    return compileInto(regexp, pattern, flags);
  }

  static get [species](): unknown {
    return this;
  }

  static escape(text: unknown): string {
    if (typeof text !== "string") return morph_throw_type_error("input argument must be a string");
    return morph_regexp_escape(text);
  }

  get source(): string {
    const receiver: unknown = this;
    if (hasPattern(receiver)) return sourceOf(receiver);
    if (receiver === RegExp.prototype) return "(?:)";
    return morph_throw_type_error("RegExp.prototype.source getter called on non-RegExp object");
  }

  get flags(): string {
    const regexp = thisObject(this, "RegExp.prototype.flags");
    const early =
      (regexp.hasIndices ? HAS_INDICES : 0) |
      (regexp.global ? GLOBAL : 0) |
      (regexp.ignoreCase ? IGNORE_CASE : 0) |
      (regexp.multiline ? MULTILINE : 0);
    const late =
      (regexp.dotAll ? DOT_ALL : 0) |
      (regexp.unicode ? UNICODE : 0) |
      (regexp.unicodeSets ? UNICODE_SETS : 0) |
      (regexp.sticky ? STICKY : 0);
    return flagLetters(early | late);
  }

  get hasIndices(): boolean | undefined {
    return flagValue(this, HAS_INDICES);
  }

  get global(): boolean | undefined {
    return flagValue(this, GLOBAL);
  }

  get ignoreCase(): boolean | undefined {
    return flagValue(this, IGNORE_CASE);
  }

  get multiline(): boolean | undefined {
    return flagValue(this, MULTILINE);
  }

  get dotAll(): boolean | undefined {
    return flagValue(this, DOT_ALL);
  }

  get unicode(): boolean | undefined {
    return flagValue(this, UNICODE);
  }

  get unicodeSets(): boolean | undefined {
    return flagValue(this, UNICODE_SETS);
  }

  get sticky(): boolean | undefined {
    return flagValue(this, STICKY);
  }

  exec(text: unknown): MatchArray | null {
    return execute(thisRegExp(this, "RegExp.prototype.exec"), `${text}`);
  }

  test(text: unknown): boolean {
    const regexp = thisObject(this, "RegExp.prototype.test");
    return isPlain(regexp) ? hasNext(regexp, `${text}`) : callExec(regexp, `${text}`) !== null;
  }

  toString(): string {
    const regexp = thisObject(this, "RegExp.prototype.toString");
    return `/${regexp.source}/${regexp.flags}`;
  }

  [match](subject: unknown): MatchArray | null {
    const regexp = thisObject(this, "RegExp.prototype.@@match");
    const text = `${subject}`;
    if (!hasPlainFlags(regexp)) return matchGenerically(regexp, text);
    if (!has(regexp, GLOBAL)) return execute(regexp, text);
    const matches = findAll(regexp, text);
    return morph_matches_count(matches) === 0 ? null : morph_matches_texts(matches, text);
  }

  [matchAll](subject: unknown): RegExpStringIterator {
    const regexp = thisObject(this, "RegExp.prototype.@@matchAll");
    const text = `${subject}`;
    if (!isPlainToCopy(regexp)) {
      const owner = speciesOf(regexp, RegExp);
      const flags = `${regexp.flags}`;
      const matcher = new owner(regexp, flags);
      matcher.lastIndex = toLength(regexp.lastIndex);
      return new RegExpStringIterator(matcher, text, flags.includes("g"), readsCodePoints(flags));
    }
    const copy = initialize(createObject(RegExp.prototype), patternOf(regexp), sourceOf(regexp));
    copy.lastIndex = toLength(regexp.lastIndex);
    return new RegExpStringIterator(copy, text, has(regexp, GLOBAL), has(regexp, UNICODE | UNICODE_SETS));
  }

  [replace](subject: unknown, replacement: unknown): string {
    const regexp = thisObject(this, "RegExp.prototype.@@replace");
    const text = `${subject}`;
    const replacer = typeof replacement === "function" ? (replacement as Callback) : `${replacement}`;
    if (!hasPlainFlags(regexp)) return replaceGenerically(regexp, text, replacer);
    const matches = has(regexp, GLOBAL) ? findAll(regexp, text) : findNext(regexp, text);
    if (matches === undefined) return text;
    if (typeof replacer === "string") return morph_matches_replace(matches, text, replacer);
    return replaceByCalling(replacer, matches, text);
  }

  [search](subject: unknown): number {
    const regexp = thisObject(this, "RegExp.prototype.@@search");
    if (!isPlain(regexp)) return searchGenerically(regexp, `${subject}`);
    const matches = morph_regexp_find(patternOf(regexp), `${subject}`, 0, has(regexp, STICKY), false);
    return morph_matches_count(matches) === 0 ? -1 : morph_matches_start(matches, 0, 0);
  }

  [split](subject: unknown, limit: unknown): MatchArray {
    const regexp = thisObject(this, "RegExp.prototype.@@split");
    const text = `${subject}`;
    if (!isPlainToCopy(regexp)) return splitGenerically(regexp, text, limit);
    const most = limit === undefined ? 0xffffffff : +(limit as number) >>> 0;
    return splitAtMatches(morph_regexp_find(patternOf(regexp), text, 0, false, true), text, most);
  }
}

export const builtInExec = RegExp.prototype.exec;
