/** `Readable`. @sharedFile */

import { argumentCount, call, receiver, trunc } from "morph:intrinsics";
import { asyncDispose, asyncIterator } from "../../../core/features/symbol/symbol.ts";
import { EventEmitter, addListener, initializeEmitter, removeListener } from "../emitter/emitter.ts";
import { keepsNamesSlot } from "../emitter/listeners.ts";
import { StringDecoder } from "../string_decoder/string_decoder.ts";
import { readableFromWeb, readableToWeb } from "../web_streams/adapters.ts";
import { compose } from "./composition.ts";
import { type Done, notImplemented } from "./errors.ts";
import { iterate, readableFrom, wrap } from "./iteration.ts";
import { Life, addAbortSignal, construct, destroyStream, disposeOf } from "./life.ts";
import { drop, filter, find, flatMap, forEach, map, reduce, some, take, toArray } from "./operators.ts";
import { pipe, unpipe } from "./piping.ts";
import {
  ReadableState,
  noteReadableListener,
  push,
  read,
  refill,
  reviewListeners,
  startFlowing,
  unshift,
} from "./reading.ts";
import { Stream } from "./stream.ts";
import { flushQueued } from "./writing.ts";

function decodeAs(state: ReadableState, encoding: unknown): void {
  const decoder = new StringDecoder(encoding);
  state.decoder = decoder;
  state.encoding = decoder.encoding;
  if (state.length === 0 || state.objectMode) return;
  let text = "";
  for (const chunk of state.buffer) text += decoder.write(chunk);
  state.buffer = text === "" ? [] : [text];
  state.length = text.length;
}

/** The last step of making any stream. */
export function begin(stream: any, life: Life, options: any): void {
  stream[keepsNamesSlot] = true;
  if (options !== undefined && options !== null) {
    if (typeof options.destroy === "function") stream._destroy = options.destroy;
    if (typeof options.construct === "function") stream._construct = options.construct;
    if (options.signal) addAbortSignal(options.signal, stream);
  }
  if (stream._construct === undefined) return;
  construct(stream, life, (): void => {
    if (stream._readableState?.needReadable) refill(stream, stream._readableState);
    if (stream._writableState !== undefined) flushQueued(stream, stream._writableState);
  });
}

export function configureReading(stream: any, options: any): void {
  if (options?.encoding) decodeAs(stream._readableState, options.encoding);
  if (typeof options?.read === "function") stream._read = options.read;
}

function initialize(stream: any, options: unknown): void {
  configureReading(stream, options);
  begin(stream, stream._readableState.life, options);
}

/** With this, `Duplex` tells its base to leave the last steps to it. */
export function asDuplex(): void {}

function on(this: any, type: unknown, listener: unknown): any {
  call(addListener, this, type, listener);
  const state: ReadableState = this._readableState;
  if (type === "data") {
    state.readableListening = this._events.readable !== undefined;
    if (state.flowing !== false) this.resume();
  } else if (type === "readable") {
    noteReadableListener(this, state);
  }
  return this;
}

function off(this: any, type: unknown, listener: unknown): any {
  call(removeListener, this, type, listener);
  if (type === "readable") reviewListeners(this, this._readableState);
  return this;
}

/** @callable */
export class Readable extends Stream {
  declare _readableState: ReadableState;

  /** @length 1 */
  constructor(options?: any, mode?: unknown) {
    if (new.target === undefined) {
      const self = receiver();
      if (!(self instanceof Readable)) return new Readable(options);
      initializeEmitter(self, options);
      self._readableState = new ReadableState(new Life(options), options, false);
      initialize(self, options);
      return self;
    }
    super(options);
    this._readableState = new ReadableState(new Life(options), options, mode === asDuplex);
    if (mode !== asDuplex) initialize(this, options);
  }

  static from(source: unknown, options?: unknown): Readable {
    return readableFrom(source, options);
  }

  static fromWeb(source: unknown, options?: unknown): Readable {
    return readableFromWeb(source, options);
  }

  static toWeb(source: unknown): unknown {
    return readableToWeb(source);
  }

  static wrap(source: any, options?: object): Readable {
    const objectMode = source.readableObjectMode ?? source.objectMode ?? true;
    return new Readable({ objectMode, ...options }).wrap(source);
  }

  _read(_size: number): void {
    throw notImplemented("_read");
  }

  _destroy(error: unknown, done: Done): void {
    done(error);
  }

  destroy(error?: unknown, callback?: unknown): this {
    destroyStream(this, this._readableState.life, error, callback);
    return this;
  }

  push(chunk: unknown, encoding?: unknown): boolean {
    return push(this, this._readableState, chunk, encoding);
  }

  unshift(chunk: unknown, encoding?: unknown): boolean {
    return unshift(this, this._readableState, chunk, encoding);
  }

  read(size?: unknown): any {
    return read(this, this._readableState, size === undefined || size === null ? NaN : trunc(+size));
  }

  setEncoding(encoding: unknown): this {
    decodeAs(this._readableState, encoding);
    return this;
  }

  isPaused(): boolean {
    return this._readableState.paused === true || this._readableState.flowing === false;
  }

  pause(): this {
    const state = this._readableState;
    if (state.life.destroyed) return this;
    if (state.flowing !== false) {
      state.flowing = false;
      this.emit("pause");
    }
    state.paused = true;
    return this;
  }

  resume(): this {
    if (!this._readableState.life.destroyed) startFlowing(this, this._readableState);
    return this;
  }

  pipe(target: any, options?: unknown): any {
    pipe(this, this._readableState, target, options);
    return target;
  }

  unpipe(target?: unknown): this {
    unpipe(this, this._readableState, target);
    return this;
  }

  /** @prototype */
  on: (type: unknown, listener: unknown) => this = on;
  /** @prototype */
  addListener: (type: unknown, listener: unknown) => this = on;
  /** @prototype */
  removeListener: (type: unknown, listener: unknown) => this = off;
  /** @prototype */
  off: (type: unknown, listener: unknown) => this = off;

  removeAllListeners(type?: unknown): this {
    if (argumentCount() === 0) call(EventEmitter.prototype.removeAllListeners, this);
    else call(EventEmitter.prototype.removeAllListeners, this, type);
    if (type === undefined || type === "readable") reviewListeners(this, this._readableState);
    return this;
  }

  wrap(source: unknown): this {
    wrap(this, source);
    return this;
  }

  compose(stage: unknown, options?: any): unknown {
    const composed = compose(this, stage);
    return options?.signal ? addAbortSignal(options.signal, composed) : composed;
  }

  iterator(options?: any): AsyncGenerator<any> {
    return iterate(this, options?.destroyOnReturn !== false);
  }

  [asyncIterator](): AsyncGenerator<any> {
    return iterate(this, true);
  }

  [asyncDispose](): Promise<void> {
    return disposeOf(this, this.readableEnded);
  }

  map(transform: unknown, options?: unknown): Readable {
    return map(this, transform, options);
  }

  filter(test: unknown, options?: unknown): Readable {
    return filter(this, test, options);
  }

  flatMap(transform: unknown, options?: unknown): Readable {
    return flatMap(this, transform, options);
  }

  drop(count: unknown, options?: unknown): Readable {
    return drop(this, count, options);
  }

  take(count: unknown, options?: unknown): Readable {
    return take(this, count, options);
  }

  forEach(action: unknown, options?: unknown): Promise<void> {
    return forEach(this, action, options);
  }

  toArray(options?: unknown): Promise<unknown[]> {
    return toArray(this, options);
  }

  some(test: unknown, options?: unknown): Promise<boolean> {
    return some(this, test, options, true);
  }

  async every(test: unknown, options?: unknown): Promise<boolean> {
    return !(await some(this, test, options, false));
  }

  find(test: unknown, options?: unknown): Promise<unknown> {
    return find(this, test, options);
  }

  reduce(combine: unknown, initial?: unknown, options?: unknown): Promise<unknown> {
    return reduce(this, combine, argumentCount() > 1, initial, options);
  }

  get readable(): boolean {
    const state = this._readableState;
    if (state === undefined) return false;
    return state.readable && !state.life.destroyed && !state.life.errorEmitted && !state.endEmitted;
  }

  set readable(isReadable: unknown) {
    if (this._readableState !== undefined) this._readableState.readable = !!isReadable;
  }

  get readableDidRead(): boolean {
    return this._readableState.dataEmitted;
  }

  get readableAborted(): boolean {
    const state = this._readableState;
    return state.readable && (state.life.destroyed || state.life.errored !== null) && !state.endEmitted;
  }

  get readableHighWaterMark(): number {
    return this._readableState.highWaterMark;
  }

  get readableBuffer(): unknown[] {
    return this._readableState.buffer;
  }

  get readableFlowing(): boolean | null {
    return this._readableState.flowing;
  }

  set readableFlowing(isFlowing: boolean | null) {
    this._readableState.flowing = isFlowing;
  }

  get readableLength(): number {
    return this._readableState.length;
  }

  get readableObjectMode(): boolean {
    return this._readableState?.objectMode ?? false;
  }

  get readableEncoding(): string | null {
    return this._readableState?.encoding ?? null;
  }

  get readableEnded(): boolean {
    return this._readableState?.endEmitted ?? false;
  }

  get errored(): unknown {
    return this._readableState?.life.errored ?? null;
  }

  get closed(): boolean {
    return this._readableState?.life.closed ?? false;
  }

  get destroyed(): boolean {
    return this._readableState?.life.destroyed ?? false;
  }

  set destroyed(isDestroyed: boolean) {
    if (this._readableState !== undefined) this._readableState.life.destroyed = isDestroyed;
  }
}
