/** One compression or expansion, which gives its output a piece at a time. @sharedFile */

import { max } from "morph:intrinsics";
import {
  morph_zlib_compressor,
  morph_zlib_consumed,
  morph_zlib_expander,
  morph_zlib_message,
  morph_zlib_produced,
  morph_zlib_run,
} from "morph:runtime";
import { allocate, bytesOf, copyOf, isView } from "../buffer/creation.ts";
import { requireNumber } from "../errors/arguments.ts";
import { outOfRange, wrongKind } from "../errors/coded.ts";
import { constants } from "./constants.ts";

const GZIP_HEADER = 16;
const EITHER_HEADER = 32;
const GZIP_MAGIC = 0x1f;

function setting(options: any, name: string, least: number, most: number, fallback: number): number {
  const value = requireNumber(options?.[name] ?? fallback, `options.${name}`);
  if (value < least || value > most) throw outOfRange(`options.${name}`, `>= ${least} and <= ${most}`, value);
  return value === value ? value | 0 : fallback;
}

function failure(message: string, errno: number, code: string): Error {
  return Object.assign(new Error(message), { errno, code });
}

function start(mode: number, options: any): unknown {
  const given = options?.dictionary ?? allocate(0);
  if (!isView(given)) throw wrongKind("options.dictionary", "an instance of Buffer, TypedArray, or DataView", given);
  const dictionary = bytesOf(given);
  const isRaw = mode === constants.DEFLATERAW || mode === constants.INFLATERAW;
  const isGzip = mode === constants.GZIP || mode === constants.GUNZIP;
  const header = isGzip ? GZIP_HEADER : mode === constants.UNZIP ? EITHER_HEADER : 0;
  if (mode !== constants.DEFLATE && mode !== constants.DEFLATERAW && mode !== constants.GZIP) {
    // The largest window takes data that was made with any.
    return morph_zlib_expander((isRaw ? -15 : 15 + header) | 0, dictionary);
  }
  const bits = max(setting(options, "windowBits", isGzip ? 9 : 8, 15, 15), 9);
  const level = setting(options, "level", -1, 9, -1) | 0;
  const memory = setting(options, "memLevel", 1, 9, 8) | 0;
  const strategy = setting(options, "strategy", 0, 4, 0) | 0;
  return morph_zlib_compressor((isRaw ? -bits : bits + header) | 0, level, memory, strategy, dictionary);
}

export class Coder {
  readonly mode: number;
  readonly options: any;
  readonly finishFlush: number;
  readonly room: Uint8Array;
  engine: unknown;
  input: Uint8Array = allocate(0);
  position: number = 0;
  flush: number = 0;
  /** The input is used up, and the output has caught up with it. */
  isDrained: boolean = true;
  isAtEnd: boolean = false;
  /** Whatever follows the end is not compressed data. */
  isIgnoring: boolean = false;
  consumed: number = 0;
  /** Gzip data may have further members after its first. */
  takesMembers: boolean = false;

  constructor(mode: number, options: any, roomSize: number) {
    this.mode = mode;
    this.options = options;
    this.finishFlush = setting(options, "finishFlush", 0, 5, constants.Z_FINISH);
    this.room = allocate(setting(options, "chunkSize", constants.Z_MIN_CHUNK, 2147483647, roomSize));
    this.engine = start(mode, options);
  }

  reset(): void {
    this.engine = start(this.mode, this.options);
    this.isAtEnd = false;
    this.isIgnoring = false;
  }

  feed(input: Uint8Array, flush: number): void {
    const expandsGzip = this.mode === constants.GUNZIP || this.mode === constants.UNZIP;
    if (this.consumed === 0) this.takesMembers = expandsGzip && input[0] === GZIP_MAGIC;
    this.input = input;
    this.position = 0;
    this.flush = flush;
    this.isDrained = false;
  }

  check(status: number): void {
    if (status === constants.Z_NEED_DICT) {
      throw failure(this.options?.dictionary ? "Bad dictionary" : "Missing dictionary", status, "Z_NEED_DICT");
    }
    if (status >= 0) return;
    const code = status === constants.Z_DATA_ERROR ? "Z_DATA_ERROR" : "Z_STREAM_ERROR";
    throw failure(morph_zlib_message(this.engine) ?? "zlib error", status, code);
  }

  /** The next piece of output, or `undefined` once what was fed is used up. */
  next(): Uint8Array | undefined {
    const { input, room } = this;
    while (!this.isDrained) {
      if (this.isAtEnd && this.position < input.length) {
        // Zeros after a member are padding.
        this.isIgnoring ||= !this.takesMembers || input[this.position] === 0;
        if (!this.isIgnoring) this.reset();
      }
      if (this.isAtEnd) break;
      const status = morph_zlib_run(this.engine, input, this.position, room, this.flush | 0);
      const produced = morph_zlib_produced(this.engine);
      this.position += morph_zlib_consumed(this.engine);
      this.consumed += morph_zlib_consumed(this.engine);
      this.check(status);
      this.isAtEnd = status === constants.Z_STREAM_END;
      this.isDrained = this.position === input.length && produced < room.length;
      if (produced > 0) return copyOf(room, 0, produced);
    }
    if (this.flush === constants.Z_FINISH && !this.isAtEnd) {
      throw failure("unexpected end of file", constants.Z_BUF_ERROR, "Z_BUF_ERROR");
    }
    return undefined;
  }
}
