/** Header fields: what may be sent, and how repeated ones that arrive are joined. @sharedFile */

import { append, createObject, elementAt, floor, isArray } from "morph:intrinsics";
import { morph_clock_wall, morph_http_is_field_value, morph_http_is_token } from "morph:runtime";
import { codedTypeError } from "../errors/coded.ts";

/** Only the first of these counts. */
const SINGLE_FIELDS =
  " age authorization content-length content-type etag expires from host if-modified-since if-unmodified-since " +
  "last-modified location max-forwards proxy-authorization referer retry-after server user-agent ";

let dateSecond = 0;
let dateLine = "";

export function validateHeaderName(name: unknown, label: string = "Header name"): void {
  if (typeof name === "string" && morph_http_is_token(name)) return;
  throw codedTypeError("ERR_INVALID_HTTP_TOKEN", `${label} must be a valid HTTP token ["${name}"]`);
}

/** A line break would let a value add fields, or a whole message, of its own. */
export function toFieldValue(name: unknown, value: unknown): string {
  if (value === undefined) {
    throw codedTypeError("ERR_HTTP_INVALID_HEADER_VALUE", `Invalid value "undefined" for header "${name}"`);
  }
  const text = `${value}`;
  if (morph_http_is_field_value(text)) return text;
  throw codedTypeError("ERR_INVALID_CHAR", `Invalid character in header content ["${name}"]`);
}

export function validateHeaderValue(name: unknown, value: unknown): void {
  toFieldValue(name, value);
}

/** Calls `visit` for each field of an object, a list of pairs, or a list of names and values in turn. */
export function forEachField(fields: any, visit: (name: any, value: unknown) => void): void {
  if (!isArray(fields)) {
    const names = Object.keys(fields);
    for (let index = 0; index < names.length; index++) visit(elementAt(names, index), fields[elementAt(names, index)]);
  } else if (isArray(fields[0])) {
    for (const [name, value] of fields) visit(name, value);
  } else {
    for (let index = 0; index < fields.length; index += 2) visit(fields[index], fields[index + 1]);
  }
}

export function currentDateLine(): string {
  const second = floor(morph_clock_wall() / 1000);
  if (second !== dateSecond) dateLine = `Date: ${new Date(second * 1000).toUTCString()}\r\n`;
  dateSecond = second;
  return dateLine;
}

export function joinFields(raw: string[]): object {
  const fields: any = {};
  for (let index = 0; index + 1 < raw.length; index += 2) {
    const name = elementAt(raw, index).toLowerCase();
    const value = elementAt(raw, index + 1);
    const known = fields[name];
    if (name === "set-cookie") append((fields[name] ??= []), value);
    else if (typeof known !== "string") fields[name] = value;
    else if (!SINGLE_FIELDS.includes(` ${name} `)) fields[name] = `${known}${name === "cookie" ? "; " : ", "}${value}`;
  }
  return fields;
}

export function listFields(raw: string[]): object {
  const fields = createObject(null);
  for (let index = 0; index + 1 < raw.length; index += 2) {
    append((fields[elementAt(raw, index).toLowerCase()] ??= []), elementAt(raw, index + 1));
  }
  return fields;
}
