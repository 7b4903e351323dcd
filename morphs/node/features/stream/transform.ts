/** `Transform` and `PassThrough`. @sharedFile */

import { define, receiver, wellKnownSymbol } from "morph:intrinsics";
import { initializeEmitter } from "../emitter/emitter.ts";
import { Duplex, initializeDuplex } from "./duplex.ts";
import { type Done, notImplemented } from "./errors.ts";

export type Produce = (error?: unknown, output?: unknown) => void;

/** Completes the latest write. It is held back while the readable side is full. */
const heldSlot: any = wellKnownSymbol("#heldWrite");

function flush(stream: any, done: Done | undefined): void {
  const produce = (error?: unknown, output?: unknown): void => {
    if (error) return done === undefined ? stream.destroy(error) : done(error);
    if (output !== undefined && output !== null) stream.push(output);
    stream.push(null);
    done?.();
  };
  if (typeof stream._flush === "function" && !stream.destroyed) stream._flush(produce);
  else produce();
}

function final(this: unknown, done: Done): void {
  flush(this, done);
}

/** A subclass with a `_final` of its own is still flushed. */
function flushAfterOwnFinal(this: any): void {
  if (this._final !== final) flush(this, undefined);
}

function initialize(stream: any, options: any): void {
  stream._readableState.sync = false;
  define(stream, heldSlot, undefined, 1);
  if (typeof options?.transform === "function") stream._transform = options.transform;
  if (typeof options?.flush === "function") stream._flush = options.flush;
  stream.on("prefinish", flushAfterOwnFinal);
}

function adopt(stream: any, options: unknown): any {
  initializeEmitter(stream, options);
  initializeDuplex(stream, options);
  initialize(stream, options);
  return stream;
}

/** @callable */
export class Transform extends Duplex {
  /** @length 1 */
  constructor(options?: any) {
    if (new.target === undefined) {
      return receiver() instanceof Transform ? adopt(receiver(), options) : new Transform(options);
    }
    super(options);
    initialize(this, options);
  }

  /** @prototype */
  _final: (done: Done) => void = final;

  _transform(_chunk: unknown, _encoding: string, _produce: Produce): void {
    throw notImplemented("_transform");
  }

  _write(this: any, chunk: unknown, encoding: string, done: Done): void {
    const state = this._readableState;
    const before: number = state.length;
    this._transform(chunk, encoding, (error: unknown, output: unknown): void => {
      if (error) return done(error);
      if (output !== undefined && output !== null) this.push(output);
      const isFull = state.length !== before && state.length >= state.highWaterMark;
      if (isFull && !state.ended && !this._writableState.ended) this[heldSlot] = done;
      else done();
    });
  }

  _read(this: any): void {
    const done: Done | undefined = this[heldSlot];
    this[heldSlot] = undefined;
    done?.();
  }
}

/** @callable */
export class PassThrough extends Transform {
  /** @length 1 */
  constructor(options?: any) {
    if (new.target === undefined) {
      return receiver() instanceof PassThrough ? adopt(receiver(), options) : new PassThrough(options);
    }
    super(options);
  }

  _transform(chunk: unknown, _encoding: string, produce: Produce): void {
    produce(null, chunk);
  }
}
