/** Compression of a whole buffer, and as a stream. @sharedFile */

import { append, define, getOwn, max, min, wellKnownSymbol } from "morph:intrinsics";
import { isArrayBuffer } from "../../../core/features/typed_array/array_buffer.ts";
import { allocate, bytesOf, concatenate, fromString, isView } from "../buffer/creation.ts";
import { UTF8 } from "../buffer/encodings.ts";
import { requireFunction } from "../errors/arguments.ts";
import { codedRangeError, wrongType } from "../errors/coded.ts";
import type { Done } from "../stream/errors.ts";
import { finished } from "../stream/finished.ts";
import { Transform } from "../stream/transform.ts";
import { setImmediate } from "../timers/immediates.ts";
import { enqueueTick } from "../timers/loop.ts";
import { Coder } from "./coder.ts";
import { constants } from "./constants.ts";

const MIN_ROOM = 1024;
const MAX_ROOM = 262144;

/** On an empty chunk, the flush that it stands for. So a flush keeps its place among the writes. */
const flushSlot: any = wellKnownSymbol("#flush");

export function toInput(data: any): Uint8Array {
  if (typeof data === "string") return fromString(data, UTF8);
  if (isView(data)) return bytesOf(data);
  if (isArrayBuffer(data)) return new Uint8Array(data);
  throw wrongType("buffer", "string or an instance of Buffer, TypedArray, DataView, or ArrayBuffer", data);
}

function drain(coder: Coder, input: Uint8Array): unknown {
  const limit: number = coder.options?.maxOutputLength ?? Infinity;
  const pieces: Uint8Array[] = [];
  let size = 0;
  coder.feed(input, coder.finishFlush);
  for (let piece = coder.next(); piece !== undefined; piece = coder.next()) {
    size += piece.length;
    if (size > limit)
      throw codedRangeError("ERR_BUFFER_TOO_LARGE", `Cannot create a Buffer larger than ${limit} bytes`);
    append(pieces, piece);
  }
  const buffer = pieces.length === 1 ? pieces[0] : concatenate(pieces);
  return coder.options?.info ? { buffer, engine: { bytesWritten: coder.consumed } } : buffer;
}

function coderFor(mode: number, input: Uint8Array, options: unknown): Coder {
  return new Coder(mode, options, min(max(4 * input.length, MIN_ROOM), MAX_ROOM));
}

export function convert(mode: number, data: unknown, options: unknown): unknown {
  const input = toInput(data);
  return drain(coderFor(mode, input, options), input);
}

export function convertLater(mode: number, data: unknown, options: unknown, callback: unknown): void {
  const action = requireFunction(typeof options === "function" ? options : callback, "callback");
  const input = toInput(data);
  const coder = coderFor(mode, input, typeof options === "function" ? undefined : options);
  setImmediate((): void => {
    let result: unknown;
    try {
      result = drain(coder, input);
    } catch (error) {
      return action(error);
    }
    action(null, result);
  });
}

/** It makes output only as that is read, so a small input cannot fill the memory. */
export class Zlib extends Transform {
  readonly _coder: Coder;
  /** Completes the write or the flush whose output is being made. */
  _done: Done | undefined = undefined;

  constructor(mode: number, options: any) {
    super({ ...options, flush: undefined, encoding: undefined, objectMode: false });
    this._coder = new Coder(mode, options, constants.Z_DEFAULT_CHUNK);
  }

  get bytesWritten(): number {
    return this._coder.consumed;
  }

  _begin(input: Uint8Array, flush: number, done: Done): void {
    this._coder.feed(input, flush);
    enqueueTick((): void => this._produce(done));
  }

  _produce(done: Done): void {
    while (!this.destroyed) {
      let piece: Uint8Array | undefined;
      try {
        piece = this._coder.next();
      } catch (error) {
        return void this.destroy(error);
      }
      if (piece === undefined) return done();
      if (this.push(piece) || this._coder.isDrained) continue;
      this._done = done;
      return;
    }
  }

  _transform(chunk: any, _encoding: string, done: Done): void {
    this._begin(chunk, getOwn(chunk, flushSlot) ?? this._coder.options?.flush ?? constants.Z_NO_FLUSH, done);
  }

  _flush(done: Done): void {
    this._begin(allocate(0), this._coder.finishFlush, done);
  }

  _read(): void {
    const done = this._done;
    this._done = undefined;
    if (done === undefined) super._read();
    else this._produce(done);
  }

  flush(kind?: unknown, callback?: unknown): void {
    const done = typeof kind === "function" ? kind : callback;
    if (!this.writableEnded) {
      const marker = allocate(0);
      define(marker, flushSlot, typeof kind === "number" ? kind : constants.Z_FULL_FLUSH, 1);
      this.write(marker, undefined, done);
    } else if (typeof done === "function") {
      finished(this, { readable: false }, done);
    }
  }

  reset(): void {
    this._coder.reset();
  }

  close(callback?: unknown): void {
    if (callback) finished(this, (): void => requireFunction(callback, "callback")());
    this.destroy();
  }
}
