/** `Writable`. @sharedFile */

import { isObject, receiver } from "morph:intrinsics";
import { asyncDispose, hasInstance } from "../../../core/features/symbol/symbol.ts";
import { initializeEmitter } from "../emitter/emitter.ts";
import { codedError } from "../errors/coded.ts";
import { writableFromWeb, writableToWeb } from "../web_streams/adapters.ts";
import { checkEncoding } from "./chunks.ts";
import { type Done, notImplemented } from "./errors.ts";
import { Life, disposeOf, fail } from "./life.ts";
import { isStandardOutput } from "./piping.ts";
import { begin } from "./readable.ts";
import { Stream } from "./stream.ts";
import { WritableState, destroyWritable, end, uncork, write } from "./writing.ts";

export function addWritableSide(stream: any, life: Life, options: any, isDuplex: boolean): void {
  stream._writableState = new WritableState(life, options, isDuplex);
  if (options === undefined || options === null) return;
  if (typeof options.write === "function") stream._write = options.write;
  if (typeof options.writev === "function") stream._writev = options.writev;
  if (typeof options.final === "function") stream._final = options.final;
}

function initialize(stream: any, options: unknown): void {
  const life = new Life(options);
  addWritableSide(stream, life, options, false);
  begin(stream, life, options);
}

export function isOpen(state: WritableState | undefined): boolean {
  return state !== undefined && state.writable && !state.ending && !state.life.destroyed && state.life.errored === null;
}

export function isAborted(state: WritableState): boolean {
  return state.writable && (state.life.destroyed || state.life.errored !== null) && !state.finished;
}

export function needsDrain(state: WritableState | undefined): boolean {
  return state !== undefined && state.needDrain && !state.ending && !state.life.destroyed;
}

/** @callable */
export class Writable extends Stream {
  declare _writableState: WritableState;

  /** @length 1 */
  constructor(options?: any) {
    if (new.target === undefined) {
      const self = receiver();
      if (!Writable.prototype.isPrototypeOf(self)) return new Writable(options);
      initializeEmitter(self, options);
      initialize(self, options);
      return self;
    }
    super(options);
    initialize(this, options);
  }

  static fromWeb(target: unknown, options?: unknown): Writable {
    return writableFromWeb(target, options);
  }

  static toWeb(target: unknown): unknown {
    return writableToWeb(target);
  }

  /** A duplex counts too, though it inherits from `Readable`. */
  static [hasInstance](value: any): boolean {
    if (!isObject(value)) return false;
    if (this.prototype.isPrototypeOf(value)) return true;
    return this === Writable && ((value as any)._writableState instanceof WritableState || isStandardOutput(value));
  }

  _write(this: any, chunk: unknown, encoding: string, done: Done): void {
    if (typeof this._writev !== "function") throw notImplemented("_write");
    this._writev([{ chunk, encoding }], done);
  }

  _destroy(error: unknown, done: Done): void {
    done(error);
  }

  write(chunk: unknown, encoding?: any, callback?: any): boolean {
    const state = this._writableState;
    if (typeof encoding === "function") return write(this, state, chunk, undefined, encoding) === true;
    return write(this, state, chunk, encoding, typeof callback === "function" ? callback : undefined) === true;
  }

  end(chunk?: unknown, encoding?: unknown, callback?: unknown): this {
    const state = this._writableState;
    if (typeof chunk === "function") end(this, state, undefined, undefined, chunk);
    else if (typeof encoding === "function") end(this, state, chunk, undefined, encoding);
    else end(this, state, chunk, encoding, callback);
    return this;
  }

  cork(): void {
    this._writableState.corked++;
  }

  uncork(): void {
    uncork(this, this._writableState);
  }

  setDefaultEncoding(encoding: unknown): this {
    this._writableState.defaultEncoding = checkEncoding(
      typeof encoding === "string" ? encoding.toLowerCase() : encoding,
    );
    return this;
  }

  destroy(error?: unknown, callback?: unknown): this {
    destroyWritable(this, this._writableState, error, callback);
    return this;
  }

  pipe(): void {
    fail(this, this._writableState.life, codedError("ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"), false);
  }

  [asyncDispose](): Promise<void> {
    return disposeOf(this, this.writableFinished);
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

  get errored(): unknown {
    return this._writableState?.life.errored ?? null;
  }

  get closed(): boolean {
    return this._writableState?.life.closed ?? false;
  }

  get destroyed(): boolean {
    return this._writableState?.life.destroyed ?? false;
  }

  set destroyed(isDestroyed: boolean) {
    if (this._writableState !== undefined) this._writableState.life.destroyed = isDestroyed;
  }
}
