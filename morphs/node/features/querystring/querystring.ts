import { createObject, isArray, isObject } from "morph:intrinsics";
import { morph_query_decode } from "morph:runtime";

const MAX_KEYS = 1000;

function escape(value: unknown): string {
  return encodeURIComponent(`${value}`);
}

function unescape(value: unknown, decodesSpaces?: unknown): string {
  const text = decodesSpaces ? `${value}`.replaceAll("+", " ") : `${value}`;
  return text.includes("%") ? morph_query_decode(text) : text;
}

/** Anything but a string, a finite number, a bigint or a boolean is empty. */
function primitiveText(value: unknown): string {
  if (typeof value === "number") return Number.isFinite(value) ? `${value}` : "";
  return typeof value === "string" || typeof value === "bigint" || typeof value === "boolean" ? `${value}` : "";
}

function stringify(record: any, separator?: unknown, equals?: unknown, options?: any): string {
  if (!isObject(record)) return "";
  const encode = options?.encodeURIComponent ?? escape;
  const pairs: string[] = [];
  for (const [name, values] of Object.entries(record)) {
    for (const value of isArray(values) ? values : [values]) {
      pairs.push(`${encode(name)}${equals || "="}${encode(primitiveText(value))}`);
    }
  }
  return pairs.join(`${separator || "&"}`);
}

function decodeWith(custom: unknown, text: string): string {
  if (typeof custom !== "function" || text === "") return unescape(text, true);
  try {
    return custom(text.replaceAll("+", "%20"));
  } catch {
    return unescape(text, true);
  }
}

function parse(
  query: unknown,
  separator?: unknown,
  equals?: unknown,
  options?: any,
): Record<string, string | string[]> {
  const record: Record<string, string | string[]> = createObject(null);
  if (typeof query !== "string") return record;
  const mark = `${equals || "="}`;
  const maxKeys = typeof options?.maxKeys === "number" ? options.maxKeys : MAX_KEYS;
  for (const pair of query.split(`${separator || "&"}`, maxKeys > 0 && maxKeys < Infinity ? maxKeys : undefined)) {
    if (pair === "") continue;
    const at = pair.indexOf(mark);
    const name = decodeWith(options?.decodeURIComponent, at < 0 ? pair : pair.slice(0, at));
    const value = decodeWith(options?.decodeURIComponent, at < 0 ? "" : pair.slice(at + mark.length));
    const earlier = record[name];
    if (isArray(earlier)) earlier.push(value);
    else record[name] = earlier === undefined ? value : [earlier, value];
  }
  return record;
}

/** @enumerable */
export const querystring = { unescape, escape, stringify, encode: stringify, parse, decode: parse };

export default querystring;
