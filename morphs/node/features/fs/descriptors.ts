// Opening, reading and writing through a descriptor.

import { isArray, isObject, max } from "morph:intrinsics";
import {
  morph_file_close,
  morph_file_open,
  morph_file_read,
  morph_file_sync,
  morph_file_truncate,
  morph_file_write,
} from "morph:runtime";
import { bytesOf, isView } from "../buffer/creation.ts";
import { UTF8, requireEncoding } from "../buffer/encodings.ts";
import { requireInteger } from "../errors/arguments.ts";
import { outOfRange, wrongKind } from "../errors/coded.ts";
import {
  FILE_MODE,
  checked,
  requireData,
  requireDescriptor,
  requireFlags,
  requireMode,
  requirePath,
  requirePosition,
} from "./arguments.ts";

export function openSync(path: unknown, flags?: unknown, mode?: unknown): number {
  const file = requirePath(path);
  return checked(morph_file_open(file, requireFlags(flags ?? "r"), requireMode(mode ?? FILE_MODE)), "open", file);
}

export function closeSync(fd: unknown): void {
  checked(morph_file_close(requireDescriptor(fd)), "close");
}

/** Where a range ends that starts at `from`. */
function rangeEnd(bytes: Uint8Array, from: number, length: unknown): number {
  if (from > bytes.length) throw outOfRange("offset", `<= ${bytes.length}`, from);
  const count = typeof length === "number" ? length | 0 : bytes.length - from;
  if (count < 0) throw outOfRange("length", ">= 0", count);
  if (count > bytes.length - from) throw outOfRange("length", `<= ${bytes.length - from}`, count);
  return from + count;
}

/** An object may stand in for the last three arguments. */
export function readSync(fd: unknown, buffer: unknown, offset?: any, length?: unknown, position?: unknown): number {
  const descriptor = requireDescriptor(fd);
  if (!isView(buffer)) throw wrongKind("buffer", "an instance of Buffer, TypedArray, or DataView", buffer);
  const range = isObject(offset) ? (offset as any) : { offset, length, position };
  const bytes = bytesOf(buffer);
  const from = requireInteger(range.offset ?? 0, "offset", 0);
  const to = rangeEnd(bytes, from, range.length);
  return checked(morph_file_read(descriptor, bytes, from, to, requirePosition(range.position)), "read");
}

function writePosition(position: unknown): number {
  return typeof position === "number" || typeof position === "bigint" ? max(Number(position) || 0, -1) : -1;
}

/** After a string come a position and an encoding. After bytes, the arguments are `readSync`'s. */
export function writeSync(fd: unknown, data: unknown, offset?: any, length?: unknown, position?: unknown): number {
  const descriptor = requireDescriptor(fd);
  if (typeof data === "string") {
    const encoded = requireData(data, "buffer", typeof length === "string" ? requireEncoding(length) : UTF8);
    return checked(morph_file_write(descriptor, encoded, 0, encoded.length, writePosition(offset)), "write");
  }
  const bytes = requireData(data, "buffer", UTF8);
  const range = isObject(offset) ? (offset as any) : { offset, length, position };
  const from = requireInteger(range.offset ?? 0, "offset", 0);
  const to = rangeEnd(bytes, from, range.length);
  return checked(morph_file_write(descriptor, bytes, from, to, writePosition(range.position)), "write");
}

/** Goes on after a partial write. */
export function writeAll(descriptor: number, bytes: Uint8Array, position: number): void {
  for (let done = 0; done < bytes.length;) {
    done += checked(
      morph_file_write(descriptor, bytes, done, bytes.length, position < 0 ? -1 : position + done),
      "write",
    );
  }
}

/** It stops at the first view that is not done whole. */
function transferEach(fd: unknown, views: unknown, position: unknown, transfer: typeof readSync): number {
  if (!isArray(views) || !views.every(isView)) throw wrongKind("buffers", "an ArrayBufferView[]", views);
  let total = 0;
  for (const view of views) {
    const count = transfer(fd, view, 0, view.byteLength, typeof position === "number" ? position + total : null);
    total += count;
    if (count < view.byteLength) break;
  }
  return total;
}

export function readvSync(fd: unknown, views: unknown, position?: unknown): number {
  return transferEach(fd, views, position, readSync);
}

export function writevSync(fd: unknown, views: unknown, position?: unknown): number {
  return transferEach(fd, views, position, writeSync);
}

export function fsyncSync(fd: unknown): void {
  checked(morph_file_sync(requireDescriptor(fd), false), "fsync");
}

export function fdatasyncSync(fd: unknown): void {
  checked(morph_file_sync(requireDescriptor(fd), true), "fdatasync");
}

export function ftruncateSync(fd: unknown, length: unknown = 0): void {
  checked(morph_file_truncate(requireDescriptor(fd), max(requireInteger(length, "len"), 0)), "ftruncate");
}
