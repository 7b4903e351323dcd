// `JSON.stringify` with a replacer. Without one, the runtime does the work.

import { append, call, elementAt, isArray, isObject, removeLast } from "morph:intrinsics";
import { morph_json_quote, morph_throw_type_error } from "morph:runtime";
import { type Callback, toLength, unbox } from "../protocols/coercion.ts";
import { isArrayProxy } from "../proxy/detection.ts";
import { isRaw } from "./raw.ts";

interface Writer {
  readonly replacer: Callback | undefined;
  readonly keys: string[] | undefined;
  readonly gap: string;
  /** The objects being written, outermost first. */
  readonly open: object[];
}

/** The primitive that JSON takes a wrapper object for; any other object stays as it is. */
export function unwrap(value: any): unknown {
  const primitive = unbox(value);
  if (typeof primitive === "number") return +value;
  if (typeof primitive === "string") return `${value}`;
  return typeof primitive === "boolean" || typeof primitive === "bigint" ? primitive : value;
}

export function allowedKeys(list: unknown[]): string[] {
  const keys: string[] = [];
  const length = toLength(list.length);
  for (let i = 0; i < length; i++) {
    const item = list[i];
    const plain = isObject(item) ? unbox(item) : item;
    if (typeof plain !== "string" && typeof plain !== "number") continue;
    const key = `${item}`;
    if (!keys.includes(key)) append(keys, key);
  }
  return keys;
}

function writeMembers(writer: Writer, value: any, margin: string): string {
  if (writer.open.includes(value)) return morph_throw_type_error("Converting circular structure to JSON");
  append(writer.open, value);
  const inner = margin + writer.gap;
  const isList = isArray(value) || isArrayProxy(value);
  let members = "";
  if (isList) {
    const length = value.length;
    for (let i = 0; i < length; i++) {
      members += `${i === 0 ? "" : ","}${inner}${write(writer, value, `${i}`, inner) ?? "null"}`;
    }
  } else {
    const keys = writer.keys ?? Object.keys(value);
    const colon = writer.gap === "" ? ":" : ": ";
    for (let i = 0; i < keys.length; i++) {
      const key = elementAt(keys, i);
      const member = write(writer, value, key, inner);
      if (member !== undefined) {
        members += `${members === "" ? "" : ","}${inner}${morph_json_quote(key)}${colon}${member}`;
      }
    }
  }
  removeLast(writer.open);
  if (members !== "") members += margin;
  return isList ? `[${members}]` : `{${members}}`;
}

/** `margin` is what starts a line at this depth: empty, or a line break and the indentation. */
function write(writer: Writer, holder: any, key: string, margin: string): string | undefined {
  let value = holder[key];
  if (isObject(value) || typeof value === "bigint") {
    const toJSON = (value as any).toJSON;
    if (typeof toJSON === "function") value = call(toJSON, value, key);
  }
  const replacer = writer.replacer;
  if (replacer !== undefined) value = call(replacer, holder, key, value);
  if (isRaw(value)) return value.rawJSON;
  if (isObject(value)) value = unwrap(value);

  if (typeof value === "string") return morph_json_quote(value);
  if (typeof value === "number") return value - value === 0 ? `${value}` : "null";
  if (typeof value === "boolean" || value === null) return `${value}`;
  if (typeof value === "bigint") return morph_throw_type_error("Do not know how to serialize a BigInt");
  return typeof value === "object" ? writeMembers(writer, value, margin) : undefined;
}

export function stringifyReplaced(
  value: unknown,
  replacer: Callback | undefined,
  keys: string[] | undefined,
  gap: string,
): string | undefined {
  return write({ replacer, keys, gap, open: [] }, { "": value }, "", gap === "" ? "" : "\n");
}
