/** `node:zlib`. @sharedFile */

import { morph_zlib_crc32 } from "morph:runtime";
import { requireInteger } from "../errors/arguments.ts";
import { constants } from "./constants.ts";
import { Zlib, convert, convertLater, toInput } from "./zlib.ts";

function crc32(data: unknown, start: unknown = 0): number {
  return morph_zlib_crc32(toInput(data), requireInteger(start, "value", 0, 4294967295) >>> 0);
}

/** @callable */
class Deflate extends Zlib {
  constructor(options?: unknown) {
    super(constants.DEFLATE, options);
  }
}

/** @callable */
class DeflateRaw extends Zlib {
  constructor(options?: unknown) {
    super(constants.DEFLATERAW, options);
  }
}

/** @callable */
class Gzip extends Zlib {
  constructor(options?: unknown) {
    super(constants.GZIP, options);
  }
}

/** @callable */
class Inflate extends Zlib {
  constructor(options?: unknown) {
    super(constants.INFLATE, options);
  }
}

/** @callable */
class InflateRaw extends Zlib {
  constructor(options?: unknown) {
    super(constants.INFLATERAW, options);
  }
}

/** @callable */
class Gunzip extends Zlib {
  constructor(options?: unknown) {
    super(constants.GUNZIP, options);
  }
}

/** @callable */
class Unzip extends Zlib {
  constructor(options?: unknown) {
    super(constants.UNZIP, options);
  }
}

/** @enumerable */
const zlib = {
  constants,
  crc32,
  Deflate,
  DeflateRaw,
  Gzip,
  Inflate,
  InflateRaw,
  Gunzip,
  Unzip,

  createDeflate: (options?: unknown): Zlib => new Deflate(options),
  deflateSync: (data: unknown, options?: unknown): unknown => convert(constants.DEFLATE, data, options),
  deflate: (data: unknown, options: unknown, callback?: unknown): void =>
    convertLater(constants.DEFLATE, data, options, callback),

  createDeflateRaw: (options?: unknown): Zlib => new DeflateRaw(options),
  deflateRawSync: (data: unknown, options?: unknown): unknown => convert(constants.DEFLATERAW, data, options),
  deflateRaw: (data: unknown, options: unknown, callback?: unknown): void =>
    convertLater(constants.DEFLATERAW, data, options, callback),

  createGzip: (options?: unknown): Zlib => new Gzip(options),
  gzipSync: (data: unknown, options?: unknown): unknown => convert(constants.GZIP, data, options),
  gzip: (data: unknown, options: unknown, callback?: unknown): void =>
    convertLater(constants.GZIP, data, options, callback),

  createInflate: (options?: unknown): Zlib => new Inflate(options),
  inflateSync: (data: unknown, options?: unknown): unknown => convert(constants.INFLATE, data, options),
  inflate: (data: unknown, options: unknown, callback?: unknown): void =>
    convertLater(constants.INFLATE, data, options, callback),

  createInflateRaw: (options?: unknown): Zlib => new InflateRaw(options),
  inflateRawSync: (data: unknown, options?: unknown): unknown => convert(constants.INFLATERAW, data, options),
  inflateRaw: (data: unknown, options: unknown, callback?: unknown): void =>
    convertLater(constants.INFLATERAW, data, options, callback),

  createGunzip: (options?: unknown): Zlib => new Gunzip(options),
  gunzipSync: (data: unknown, options?: unknown): unknown => convert(constants.GUNZIP, data, options),
  gunzip: (data: unknown, options: unknown, callback?: unknown): void =>
    convertLater(constants.GUNZIP, data, options, callback),

  createUnzip: (options?: unknown): Zlib => new Unzip(options),
  unzipSync: (data: unknown, options?: unknown): unknown => convert(constants.UNZIP, data, options),
  unzip: (data: unknown, options: unknown, callback?: unknown): void =>
    convertLater(constants.UNZIP, data, options, callback),
};

export default zlib;
