/** `Headers`. @sharedFile */

import { append, define, isObject, wellKnownSymbol } from "morph:intrinsics";
import { morph_http_is_token } from "morph:runtime";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { iterator, toStringTag } from "../../../core/features/symbol/symbol.ts";

export interface Field {
  /** In lower case. */
  readonly key: string;
  readonly name: string;
  readonly value: string;
}

const fieldsSlot: any = wellKnownSymbol("#fields");
const frozenSlot: any = wellKnownSymbol("#frozen");

/** In the order in which they were added. */
export function fieldsOf(headers: any): Field[] {
  return headers[fieldsSlot];
}

export function freeze(headers: any): void {
  headers[frozenSlot] = true;
}

export function receivedHeaders(raw: string[]): Headers {
  const headers = new Headers();
  for (let index = 0; index + 1 < raw.length; index += 2) {
    append(fieldsOf(headers), { key: raw[index].toLowerCase(), name: raw[index], value: raw[index + 1] });
  }
  freeze(headers);
  return headers;
}

function toKey(name: unknown, method: string): string {
  const text = `${name}`;
  if (!morph_http_is_token(text)) throw new TypeError(`Headers.${method}: "${text}" is an invalid header name.`);
  return text.toLowerCase();
}

function toField(name: unknown, given: unknown, method: string): Field {
  const key = toKey(name, method);
  const text = `${given}`;
  let [from, to] = [0, text.length];
  while (from < to && " \t\r\n".includes(text[from])) from++;
  while (from < to && " \t\r\n".includes(text[to - 1])) to--;
  const value = text.slice(from, to);
  for (let index = 0; index < value.length; index++) {
    const unit = value.charCodeAt(index);
    if (unit === 0 || unit === 0x0a || unit === 0x0d || unit > 0xff) {
      throw new TypeError(`Headers.${method}: "${value}" is an invalid header value.`);
    }
  }
  return { key, name: `${name}`, value };
}

function editable(headers: any): Field[] {
  if (headers[frozenSlot]) throw new TypeError("immutable");
  return fieldsOf(headers);
}

function valuesOf(headers: unknown, key: string): string[] {
  const matching = fieldsOf(headers).filter((field: Field): boolean => field.key === key);
  return matching.map((field: Field): string => field.value);
}

/** By name, with repeated fields joined. Cookies stay apart. */
function sortedPairs(headers: Headers): [string, string][] {
  const pairs: [string, string][] = [];
  for (const key of [...new Set(fieldsOf(headers).map((field: Field): string => field.key))].sort()) {
    const values = key === "set-cookie" ? valuesOf(headers, key) : [headers.get(key) ?? ""];
    for (const value of values) append(pairs, [key, value]);
  }
  return pairs;
}

export class Headers {
  constructor(source?: any) {
    define(this, fieldsSlot, source instanceof Headers ? fieldsOf(source).slice() : [], 1);
    define(this, frozenSlot, false, 1);
    if (source === undefined || source instanceof Headers) return;
    if (!isObject(source)) throw new TypeError("Headers constructor: the argument must be an object");
    for (const entry of iterator in source ? (source as any) : Object.entries(source)) {
      const pair = [...entry];
      if (pair.length !== 2)
        throw new TypeError(`Headers constructor: expected name/value pair to be length 2, found ${pair.length}.`);
      this.append(pair[0], pair[1]);
    }
  }

  append(name: unknown, value: unknown): void {
    append(editable(this), toField(name, value, "append"));
  }

  set(this: any, name: unknown, value: unknown): void {
    const field = toField(name, value, "set");
    const fields = editable(this);
    const first = fields.findIndex((known: Field): boolean => known.key === field.key);
    this.delete(name);
    fieldsOf(this).splice(first < 0 ? fields.length : first, 0, field);
  }

  delete(this: any, name: unknown): void {
    const key = toKey(name, "delete");
    this[fieldsSlot] = editable(this).filter((field: Field): boolean => field.key !== key);
  }

  get(name: unknown): string | null {
    const key = toKey(name, "get");
    const values = valuesOf(this, key);
    return values.length === 0 ? null : values.join(key === "cookie" ? "; " : ", ");
  }

  has(name: unknown): boolean {
    return valuesOf(this, toKey(name, "has")).length > 0;
  }

  getSetCookie(): string[] {
    return valuesOf(this, "set-cookie");
  }

  forEach(visit: Callback, receiver?: unknown): void {
    for (const [key, value] of sortedPairs(this)) visit.call(receiver, value, key, this);
  }

  entries(): Iterator<[string, string]> {
    return sortedPairs(this).values();
  }

  keys(): Iterator<string> {
    return sortedPairs(this)
      .map((pair: string[]): string => pair[0])
      .values();
  }

  values(): Iterator<string> {
    return sortedPairs(this)
      .map((pair: string[]): string => pair[1])
      .values();
  }

  [iterator](): Iterator<[string, string]> {
    return this.entries();
  }

  /** @prototype */
  [toStringTag]: string = "Headers";
}
