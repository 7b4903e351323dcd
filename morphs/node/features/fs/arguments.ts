// How `fs` reads paths, flags, modes and options, and presents names.

import { isObject, trunc } from "morph:intrinsics";
import { morph_bytes_find } from "morph:runtime";
import { bytesOf, fromString, isBytes, isView } from "../buffer/creation.ts";
import { LATIN1, UNKNOWN, UTF8, decode, findEncoding } from "../buffer/encodings.ts";
import { requireInteger } from "../errors/arguments.ts";
import { wrongKind, wrongType, wrongValue } from "../errors/coded.ts";
import { systemError } from "../errors/system.ts";
import { isURL, pathOfURL } from "../url/files.ts";
import { constants } from "./constants.ts";

export type Path = string | Uint8Array;

/** In place of an encoding: the result is a Buffer. */
export const BYTES = -2;
export const FILE_MODE = 0o666;
const MAX_DESCRIPTOR = 2147483647;
const MAX_MODE = 4294967295;

export function requirePath(value: unknown, name: string = "path"): Path {
  const path = isURL(value) ? pathOfURL(value) : value;
  if (typeof path === "string") {
    if (!path.includes("\0")) return path;
  } else if (isBytes(path)) {
    if (morph_bytes_find(path, 0, path.length, 0, false) < 0) return path;
  } else {
    throw wrongType(name, "string or an instance of Buffer or URL", value);
  }
  throw wrongValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
}

export function pathText(path: Path): string {
  return typeof path === "string" ? path : decode(path, UTF8);
}

export function requireDescriptor(value: unknown): number {
  return requireInteger(value, "fd", 0, MAX_DESCRIPTOR) | 0;
}

/** Gives the result of a system call, unless it is an error. */
export function checked(result: number, syscall: string, path?: Path, dest?: Path): number {
  if (result >= 0) return result;
  const first = path === undefined ? undefined : pathText(path);
  throw systemError(result, syscall, first, dest === undefined ? undefined : pathText(dest));
}

/** -1 for text that names no flags. @shared */
function parseFlags(text: string): number {
  const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;
  const updates = text.endsWith("+");
  const letters = updates ? text.slice(0, -1) : text;
  const writing = (updates ? O_RDWR : O_WRONLY) | O_CREAT;
  const reading = updates ? O_RDWR : O_RDONLY;
  if (letters === "r") return reading;
  if (letters === "rs" || letters === "sr") return reading | O_SYNC;
  if (letters === "w") return writing | O_TRUNC;
  if (letters === "wx" || letters === "xw") return writing | O_TRUNC | O_EXCL;
  if (letters === "a") return writing | O_APPEND;
  if (letters === "ax" || letters === "xa") return writing | O_APPEND | O_EXCL;
  return letters === "as" || letters === "sa" ? writing | O_APPEND | O_SYNC : -1;
}

export function requireFlags(value: unknown): number {
  if (typeof value === "number") return requireInteger(value, "flags", -MAX_DESCRIPTOR - 1, MAX_DESCRIPTOR) >>> 0;
  const flags = typeof value === "string" ? parseFlags(value) : -1;
  if (flags < 0) throw wrongValue("flags", value);
  return flags >>> 0;
}

export function requireMode(value: unknown): number {
  if (typeof value !== "string") return requireInteger(value, "mode", 0, MAX_MODE) >>> 0;
  const isOctal = value !== "" && value.split("").every((digit: string): boolean => digit >= "0" && digit <= "7");
  if (!isOctal) throw wrongValue("mode", value, "must be a 32-bit unsigned integer or an octal string");
  return parseInt(value, 8) >>> 0;
}

/** -1 stands for the file's current position. */
export function requirePosition(value: unknown): number {
  if (value === undefined || value === null) return -1;
  return requireInteger(typeof value === "bigint" ? Number(value) : value, "position", -1);
}

/** In seconds. */
export function requireTime(value: unknown): number {
  if (typeof value === "string" && +value === +value) return +value;
  if (typeof value === "number" && value - trunc(value) < 1) return value < 0 ? Date.now() / 1e3 : value;
  if (value instanceof Date) return value.getTime() / 1e3;
  throw wrongKind("time", "an instance of Date or an Time in seconds", value);
}

/** The options, where they are an object rather than an encoding or a callback. */
export function settings(options: unknown): any {
  return isObject(options) && typeof options !== "function" ? options : undefined;
}

export function resultEncoding(options: unknown, standard: number): number {
  if (options !== undefined && options !== null && typeof options !== "string" && !isObject(options)) {
    throw wrongKind("options", "one of type string or object", options);
  }
  const name = typeof options === "string" ? options : settings(options)?.encoding;
  if (name === undefined || name === null || name === "") return standard;
  if (name === "buffer") return BYTES;
  const encoding = findEncoding(name);
  if (encoding === UNKNOWN) throw wrongValue("encoding", name, "is invalid encoding");
  return encoding;
}

/** What to ask the runtime for, so that `presentRaw` loses no byte. */
export function rawEncoding(encoding: number): number {
  return encoding === BYTES ? LATIN1 : encoding;
}

export function presentRaw(text: string, encoding: number): any {
  return encoding === BYTES ? fromString(text, LATIN1) : text;
}

export function present(text: string, encoding: number): any {
  if (encoding === UTF8) return text;
  const bytes = fromString(text, UTF8);
  return encoding === BYTES ? bytes : decode(bytes, encoding);
}

export function requireData(value: unknown, name: string, encoding: number): Uint8Array {
  if (typeof value === "string") return fromString(value, encoding === BYTES ? UTF8 : encoding);
  if (isView(value)) return bytesOf(value);
  throw wrongType(name, "string or an instance of Buffer, TypedArray, or DataView", value);
}
