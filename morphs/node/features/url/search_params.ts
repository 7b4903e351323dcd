import {
  append,
  appendRange,
  call,
  define,
  elementAt,
  isObject,
  storeElement,
  wellKnownSymbol,
} from "morph:intrinsics";
import {
  morph_query_parse,
  morph_query_serialize,
  morph_url_enable_printing,
  morph_url_part,
  morph_url_set_part,
} from "morph:runtime";
import { Iterator } from "../../../core/features/iterator/iterator.ts";
import { iterator, toStringTag } from "../../../core/features/symbol/symbol.ts";
import { requireFunction } from "../errors/arguments.ts";
import { codedTypeError } from "../errors/coded.ts";
import { SEARCH } from "./url.ts";

// `runtime/url/src/presentation.rs` reads both by name.
/** Names and values, in turn. `undefined` until they are read from the URL. */
const pairsSlot = wellKnownSymbol("#searchPairs");
/** That of the URL whose query this is, if any. */
const urlSlot = wellKnownSymbol("#parsedUrl");

function scalarText(value: unknown): string {
  return `${value}`.toWellFormed();
}

/** @shared */
function parse(query: string): string[] {
  const parsed = morph_query_parse(query.startsWith("?") ? query.slice(1) : query);
  const pairs: string[] = [];
  appendRange(pairs, parsed, 0, parsed.length);
  return pairs;
}

function pairsOf(params: any): string[] {
  return (params[pairsSlot] ??= parse(morph_url_part(params[urlSlot], SEARCH)));
}

function update(params: any, pairs: string[]): void {
  params[pairsSlot] = pairs;
  if (params[urlSlot] !== undefined) morph_url_set_part(params[urlSlot], SEARCH, morph_query_serialize(pairs));
}

export function paramsOf(parsedUrl: unknown): URLSearchParams {
  const params: any = new URLSearchParams(undefined, pairsSlot);
  params[urlSlot] = parsedUrl;
  return params;
}

export function forgetPairs(params: any): void {
  params[pairsSlot] = undefined;
}

function pairsFrom(source: any): string[] {
  if (!isObject(source)) return source === undefined ? [] : parse(`${source}`);
  const pairs: string[] = [];
  const entries: any = iterator in source ? source : Object.entries(source);
  for (const entry of entries) {
    const parts: unknown[] = isObject(entry) && iterator in entry ? [...(entry as any)] : [];
    if (parts.length !== 2)
      throw codedTypeError("ERR_INVALID_TUPLE", "Each query pair must be an iterable [name, value] tuple");
    append(pairs, scalarText(parts[0]));
    append(pairs, scalarText(parts[1]));
  }
  return pairs;
}

/** The place of the first pair from `start` on that has this name, and this value if one is given. */
function find(pairs: string[], start: number, name: string, value?: string): number {
  for (let index = start; index + 1 < pairs.length; index += 2) {
    if (elementAt(pairs, index) === name && (value === undefined || elementAt(pairs, index + 1) === value))
      return index;
  }
  return -1;
}

function remove(pairs: string[], start: number, name: string, value?: string): void {
  for (let index = find(pairs, start, name, value); index >= 0; index = find(pairs, index, name, value))
    pairs.splice(index, 2);
}

class PairIterator extends Iterator {
  readonly #params: URLSearchParams;
  readonly #pick: (name: string, value: string) => unknown;
  #index: number = 0;

  constructor(params: URLSearchParams, pick: (name: string, value: string) => unknown) {
    super();
    this.#params = params;
    this.#pick = pick;
  }

  next(): { value: unknown; done: boolean } {
    const pairs = pairsOf(this.#params);
    const index = this.#index;
    if (index + 1 >= pairs.length) return { value: undefined, done: true };
    this.#index = index + 2;
    return { value: this.#pick(elementAt(pairs, index), elementAt(pairs, index + 1)), done: false };
  }

  /** @prototype */
  [toStringTag] = "URLSearchParams Iterator";
}

export class URLSearchParams {
  /** Only `paramsOf` can pass the key that leaves the pairs unread. */
  constructor(source?: unknown, key?: unknown) {
    const pairs = key === pairsSlot ? undefined : pairsFrom(source);
    define(this, pairsSlot, pairs, 1);
    define(this, urlSlot, undefined, 1);
    morph_url_enable_printing();
  }

  get size(): number {
    return pairsOf(this).length / 2;
  }

  append(name: unknown, value: unknown): void {
    const pairs = pairsOf(this);
    pairs.push(scalarText(name), scalarText(value));
    update(this, pairs);
  }

  delete(name: unknown, value?: unknown): void {
    const pairs = pairsOf(this);
    remove(pairs, 0, scalarText(name), value === undefined ? undefined : scalarText(value));
    update(this, pairs);
  }

  get(name: unknown): string | null {
    const sought = scalarText(name);
    const pairs = pairsOf(this);
    const index = find(pairs, 0, sought);
    return index < 0 ? null : elementAt(pairs, index + 1);
  }

  getAll(name: unknown): string[] {
    const sought = scalarText(name);
    const pairs = pairsOf(this);
    const values: string[] = [];
    for (let index = find(pairs, 0, sought); index >= 0; index = find(pairs, index + 2, sought)) {
      append(values, elementAt(pairs, index + 1));
    }
    return values;
  }

  has(name: unknown, value?: unknown): boolean {
    return find(pairsOf(this), 0, scalarText(name), value === undefined ? undefined : scalarText(value)) >= 0;
  }

  set(name: unknown, value: unknown): void {
    const sought = scalarText(name);
    const text = scalarText(value);
    const pairs = pairsOf(this);
    const index = find(pairs, 0, sought);
    if (index < 0) {
      pairs.push(sought, text);
    } else {
      storeElement(pairs, index + 1, text);
      remove(pairs, index + 2, sought);
    }
    update(this, pairs);
  }

  sort(): void {
    const pairs = pairsOf(this);
    const entries: string[][] = [];
    for (let index = 0; index < pairs.length; index += 2) append(entries, pairs.slice(index, index + 2));
    entries.sort((left: string[], right: string[]): number => (left[0] < right[0] ? -1 : left[0] > right[0] ? 1 : 0));
    update(this, entries.flat());
  }

  forEach(callback: unknown, receiver?: unknown): void {
    const visit = requireFunction(callback, "callback");
    const pairs = new PairIterator(this, (name: string, value: string): void =>
      call(visit, receiver, value, name, this),
    );
    while (!pairs.next().done);
  }

  keys(): object {
    return new PairIterator(this, (name: string): string => name);
  }

  values(): object {
    return new PairIterator(this, (_name: string, value: string): string => value);
  }

  entries(): object {
    return new PairIterator(this, (name: string, value: string): string[] => [name, value]);
  }

  toString(): string {
    return morph_query_serialize(pairsOf(this));
  }

  /** @prototype */
  [iterator] = URLSearchParams.prototype.entries;
  /** @prototype */
  [toStringTag] = "URLSearchParams";
}
