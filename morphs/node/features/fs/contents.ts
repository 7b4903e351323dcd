// Whole files.

import {
  morph_bytes_copy,
  morph_file_close,
  morph_file_copy,
  morph_file_figure,
  morph_file_open,
  morph_file_read,
  morph_file_read_text,
  morph_file_status,
} from "morph:runtime";
import { allocate, copyOf } from "../buffer/creation.ts";
import { UTF8 } from "../buffer/encodings.ts";
import { requireInteger } from "../errors/arguments.ts";
import { codedRangeError } from "../errors/coded.ts";
import { BYTES, checked, requireData, requireDescriptor, requirePath, resultEncoding, settings } from "./arguments.ts";
import { closeSync, fsyncSync, ftruncateSync, openSync, writeAll } from "./descriptors.ts";
import { SIZE_FIGURE } from "./stats.ts";

const MAX_FILE_SIZE = 2147483647;
const UNKNOWN_SIZE_STEP = 65536;

/** Runs `use` on a descriptor, which it opens and closes unless it is given one. */
function withFile<T>(file: unknown, flags: unknown, mode: unknown, use: (descriptor: number) => T): T {
  if (typeof file === "number") return use(requireDescriptor(file));
  const descriptor = openSync(file, flags, mode);
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function readBytes(descriptor: number): any {
  checked(morph_file_status(descriptor, true), "fstat");
  const size = morph_file_figure(SIZE_FIGURE);
  if (size > MAX_FILE_SIZE) throw codedRangeError("ERR_FS_FILE_TOO_LARGE", `File size (${size}) is greater than 2 GiB`);
  let bytes = allocate(size > 0 ? size | 0 : UNKNOWN_SIZE_STEP);
  let filled = 0;
  for (;;) {
    const count = checked(morph_file_read(descriptor, bytes, filled, bytes.length, -1), "read");
    filled += count;
    if (count === 0) return copyOf(bytes, 0, filled);
    if (filled === size) return bytes;
    if (filled === bytes.length) {
      const larger = allocate(2 * filled);
      morph_bytes_copy(larger, 0, bytes, 0, filled);
      bytes = larger;
    }
  }
}

function readText(descriptor: number, encoding: number): string {
  const text = morph_file_read_text(descriptor, encoding);
  return typeof text === "string" ? text : `${checked(+text, "read")}`;
}

export function readFileSync(file: unknown, options?: unknown): any {
  const encoding = resultEncoding(options, BYTES);
  return withFile(file, settings(options)?.flag, undefined, (descriptor: number): any =>
    encoding === BYTES ? readBytes(descriptor) : readText(descriptor, encoding),
  );
}

/** Empty if it cannot be read. @shared */
export function readSystemFile(path: string): string {
  const descriptor = morph_file_open(path, 0, 0);
  if (descriptor < 0) return "";
  const text = morph_file_read_text(descriptor, UTF8);
  morph_file_close(descriptor);
  return typeof text === "string" ? text : "";
}

function writeWhole(file: unknown, data: unknown, options: unknown, standardFlag: string): void {
  const bytes = requireData(data, "data", resultEncoding(options, UTF8));
  const chosen = settings(options);
  withFile(file, chosen?.flag || standardFlag, chosen?.mode, (descriptor: number): void => {
    writeAll(descriptor, bytes, -1);
    if (chosen?.flush) fsyncSync(descriptor);
  });
}

export function writeFileSync(file: unknown, data: unknown, options?: unknown): void {
  writeWhole(file, data, options, "w");
}

export function appendFileSync(file: unknown, data: unknown, options?: unknown): void {
  writeWhole(file, data, options, "a");
}

export function truncateSync(path: unknown, length?: unknown): void {
  withFile(requirePath(path), "r+", undefined, (descriptor: number): void => ftruncateSync(descriptor, length));
}

export function copyFileSync(source: unknown, destination: unknown, mode?: unknown): void {
  const from = requirePath(source, "src");
  const to = requirePath(destination, "dest");
  checked(morph_file_copy(from, to, requireInteger(mode ?? 0, "mode", 0, 7) >>> 0), "copyfile", from, to);
}
