// What the system knows about a file. The figures are in the order of `runtime/system/src/status.rs`.

import { floor } from "morph:intrinsics";
import { morph_file_figure } from "morph:runtime";
import { constants } from "./constants.ts";

export const MODE_FIGURE = 1;
export const SIZE_FIGURE = 8;

/** A time is two figures: seconds, and nanoseconds. */
const ACCESS_FIGURE = 10;
const CHANGE_FIGURE = 12;
const STATUS_FIGURE = 14;
const BIRTH_FIGURE = 16;

function milliseconds(figure: number): number {
  return morph_file_figure(figure) * 1e3 + morph_file_figure(figure + 1) / 1e6;
}

function big(figure: number): bigint {
  return BigInt(morph_file_figure(figure));
}

function nanoseconds(figure: number): bigint {
  return big(figure) * BigInt(1e9) + big(figure + 1);
}

function toDate(time: number | bigint): Date {
  return new Date(typeof time === "number" ? floor(time + 0.5) : Number(time));
}

/** What has a type of file. */
export class Typed {
  readonly #format: number;

  /** `format` is a mode's `S_IFMT` bits. */
  constructor(format: number) {
    this.#format = format;
  }

  isFile(): boolean {
    return this.#format === constants.S_IFREG;
  }

  isDirectory(): boolean {
    return this.#format === constants.S_IFDIR;
  }

  isSymbolicLink(): boolean {
    return this.#format === constants.S_IFLNK;
  }

  isBlockDevice(): boolean {
    return this.#format === constants.S_IFBLK;
  }

  isCharacterDevice(): boolean {
    return this.#format === constants.S_IFCHR;
  }

  isFIFO(): boolean {
    return this.#format === constants.S_IFIFO;
  }

  isSocket(): boolean {
    return this.#format === constants.S_IFSOCK;
  }
}

/** Of the file that was last asked about. */
export function latestFormat(): number {
  return morph_file_figure(MODE_FIGURE) & constants.S_IFMT;
}

class Dated extends Typed {
  get atime(): Date {
    return toDate((this as any).atimeMs);
  }

  get mtime(): Date {
    return toDate((this as any).mtimeMs);
  }

  get ctime(): Date {
    return toDate((this as any).ctimeMs);
  }

  get birthtime(): Date {
    return toDate((this as any).birthtimeMs);
  }
}

export class Stats extends Dated {
  dev: number = morph_file_figure(0);
  mode: number = morph_file_figure(MODE_FIGURE);
  nlink: number = morph_file_figure(2);
  uid: number = morph_file_figure(3);
  gid: number = morph_file_figure(4);
  rdev: number = morph_file_figure(5);
  blksize: number = morph_file_figure(6);
  ino: number = morph_file_figure(7);
  size: number = morph_file_figure(SIZE_FIGURE);
  blocks: number = morph_file_figure(9);
  atimeMs: number = milliseconds(ACCESS_FIGURE);
  mtimeMs: number = milliseconds(CHANGE_FIGURE);
  ctimeMs: number = milliseconds(STATUS_FIGURE);
  birthtimeMs: number = milliseconds(BIRTH_FIGURE);
}

class BigIntStats extends Dated {
  dev: bigint = big(0);
  mode: bigint = big(MODE_FIGURE);
  nlink: bigint = big(2);
  uid: bigint = big(3);
  gid: bigint = big(4);
  rdev: bigint = big(5);
  blksize: bigint = big(6);
  ino: bigint = big(7);
  size: bigint = big(SIZE_FIGURE);
  blocks: bigint = big(9);
  atimeMs: bigint = nanoseconds(ACCESS_FIGURE) / BigInt(1e6);
  mtimeMs: bigint = nanoseconds(CHANGE_FIGURE) / BigInt(1e6);
  ctimeMs: bigint = nanoseconds(STATUS_FIGURE) / BigInt(1e6);
  birthtimeMs: bigint = nanoseconds(BIRTH_FIGURE) / BigInt(1e6);
  atimeNs: bigint = nanoseconds(ACCESS_FIGURE);
  mtimeNs: bigint = nanoseconds(CHANGE_FIGURE);
  ctimeNs: bigint = nanoseconds(STATUS_FIGURE);
  birthtimeNs: bigint = nanoseconds(BIRTH_FIGURE);
}

export function latestStats(isBig: unknown): any {
  return isBig ? new BigIntStats(latestFormat()) : new Stats(latestFormat());
}

export class StatFs {
  type: unknown;
  bsize: unknown;
  frsize: unknown;
  blocks: unknown;
  bfree: unknown;
  bavail: unknown;
  files: unknown;
  ffree: unknown;

  constructor(isBig: unknown) {
    const read = (figure: number): unknown => (isBig ? big(figure) : morph_file_figure(figure));
    this.type = read(0);
    this.bsize = read(1);
    this.frsize = read(2);
    this.blocks = read(3);
    this.bfree = read(4);
    this.bavail = read(5);
    this.files = read(6);
    this.ffree = read(7);
  }
}
