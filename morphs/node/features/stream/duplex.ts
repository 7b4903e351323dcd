/** `Duplex`: a `Readable` with the members of a `Writable`. @sharedFile */

import { receiver } from "morph:intrinsics";
import { initializeEmitter } from "../emitter/emitter.ts";
import { duplexFromWeb, readableToWeb, writableToWeb } from "../web_streams/adapters.ts";
import { duplexFrom } from "./composition.ts";
import type { Done } from "./errors.ts";
import { Life } from "./life.ts";
import { Readable, asDuplex, begin, configureReading } from "./readable.ts";
import { ReadableState } from "./reading.ts";
import { Writable, addWritableSide, isAborted, isOpen, needsDrain } from "./writable.ts";
import { type WritableState, destroyWritable } from "./writing.ts";

function complete(stream: any, options: any): void {
  const life: Life = stream._readableState.life;
  configureReading(stream, options);
  addWritableSide(stream, life, options, true);
  stream.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false) {
    const state = stream._readableState;
    state.readable = false;
    state.ended = state.endEmitted = true;
  }
  if (options?.writable === false) {
    const state = stream._writableState;
    state.writable = false;
    state.ending = state.ended = state.finished = true;
  }
  begin(stream, life, options);
}

/** For an object that the constructor did not make, or one that starts over. */
export function initializeDuplex(stream: any, options: unknown): void {
  stream._readableState = new ReadableState(new Life(options), options, true);
  complete(stream, options);
}

/** @callable */
export class Duplex extends Readable {
  declare _writableState: WritableState;
  declare allowHalfOpen: boolean;

  /** @length 1 */
  constructor(options?: any) {
    if (new.target === undefined) {
      const self = receiver();
      if (!(self instanceof Duplex)) return new Duplex(options);
      initializeEmitter(self, options);
      initializeDuplex(self, options);
      return self;
    }
    super(options, asDuplex);
    complete(this, options);
  }

  static from(source: unknown): Duplex {
    return duplexFrom(source);
  }

  static fromWeb(pair: unknown, options?: unknown): Duplex {
    return duplexFromWeb(pair, options);
  }

  static toWeb(stream: unknown): unknown {
    return { readable: readableToWeb(stream), writable: writableToWeb(stream) };
  }

  _write(chunk: unknown, encoding: string, done: Done): void {
    Writable.prototype._write.call(this, chunk, encoding, done);
  }

  /** @prototype */
  write: (chunk: unknown, encoding?: unknown, callback?: unknown) => boolean = Writable.prototype.write;
  /** @prototype */
  end: (chunk?: unknown, encoding?: unknown, callback?: unknown) => any = Writable.prototype.end;
  /** @prototype */
  cork: () => void = Writable.prototype.cork;
  /** @prototype */
  uncork: () => void = Writable.prototype.uncork;
  /** @prototype */
  setDefaultEncoding: (encoding: unknown) => unknown = Writable.prototype.setDefaultEncoding;

  destroy(error?: unknown, callback?: unknown): this {
    destroyWritable(this, this._writableState, error, callback);
    return this;
  }

  get writable(): boolean {
    return isOpen(this._writableState);
  }

  set writable(isWritable: unknown) {
    if (this._writableState !== undefined) this._writableState.writable = !!isWritable;
  }

  get writableAborted(): boolean {
    return isAborted(this._writableState);
  }

  get writableNeedDrain(): boolean {
    return needsDrain(this._writableState);
  }

  get writableFinished(): boolean {
    return this._writableState?.finished ?? false;
  }

  get writableEnded(): boolean {
    return this._writableState?.ending ?? false;
  }

  get writableObjectMode(): boolean {
    return this._writableState?.objectMode ?? false;
  }

  get writableBuffer(): unknown[] {
    return this._writableState.getBuffer();
  }

  get writableHighWaterMark(): number {
    return this._writableState.highWaterMark;
  }

  get writableCorked(): number {
    return this._writableState.corked;
  }

  get writableLength(): number {
    return this._writableState.length;
  }
}
