/** A writable stream's queue: one write at a time, then `drain`, and at last `finish`. @sharedFile */

import { append } from "morph:intrinsics";
import { Buffer } from "../buffer/buffer.ts";
import { enqueueTick } from "../timers/loop.ts";
import { asBuffer, checkEncoding, toHighWaterMark, wrongChunk } from "./chunks.ts";
import { type Done, alreadyDestroyed, alreadyFinished, calledTwice, nullValue, writeAfterEnd } from "./errors.ts";
import { type Life, Side, destroyStream, fail } from "./life.ts";

interface Write {
  readonly chunk: any;
  readonly encoding: string;
  readonly callback: Done | undefined;
}

/** Writes that completed at once, and share one tick since they share a callback. */
interface Batch {
  readonly callback: Done | undefined;
  count: number;
}

export class WritableState extends Side {
  objectMode: boolean;
  highWaterMark: number;
  decodeStrings: boolean;
  defaultEncoding: string;
  /** The size of what is queued or being written. */
  length: number = 0;
  buffered: Write[] = [];
  corked: number = 0;
  /** False for a duplex that was made without this side. */
  writable: boolean = true;
  needDrain: boolean = false;
  ending: boolean = false;
  ended: boolean = false;
  finalCalled: boolean = false;
  finished: boolean = false;
  writing: boolean = false;
  /** `_write` or `_final` is on the stack. */
  sync: boolean = true;
  isFlushing: boolean = false;
  /** How many callbacks are owed before `finish`. */
  pendingcb: number = 0;
  currentSize: number = 0;
  currentCallback: Done | undefined = undefined;
  batch: Batch | undefined = undefined;
  /** The callbacks of `end`. */
  whenFinished: Done[] | undefined = undefined;

  constructor(life: Life, options: any, isDuplex: boolean) {
    super(life);
    const isObjectMode = !!(options?.objectMode || (isDuplex && options?.writableObjectMode));
    const size = options?.highWaterMark ?? (isDuplex ? options?.writableHighWaterMark : undefined);
    this.objectMode = isObjectMode;
    this.highWaterMark = toHighWaterMark(size, isObjectMode);
    this.decodeStrings = options?.decodeStrings !== false;
    this.defaultEncoding = checkEncoding(options?.defaultEncoding ?? "utf8");
  }

  getBuffer(): Write[] {
    return this.buffered.slice();
  }
}

function sizeOf(state: WritableState, chunk: any): number {
  return state.objectMode ? 1 : chunk.length;
}

function callEndCallbacks(state: WritableState, error: unknown): void {
  const callbacks = state.whenFinished;
  state.whenFinished = undefined;
  if (callbacks !== undefined) for (const callback of callbacks) callback(error);
}

/** Tells those who wait that their writes will never happen. */
function abandonQueued(state: WritableState): void {
  if (state.writing) return;
  const queued = state.buffered;
  state.buffered = [];
  for (const { chunk, callback } of queued) {
    state.length -= sizeOf(state, chunk);
    callback?.(state.life.errored ?? alreadyDestroyed("write"));
  }
  if (state.whenFinished !== undefined) callEndCallbacks(state, state.life.errored ?? alreadyDestroyed("end"));
}

function canFinish(state: WritableState): boolean {
  const life = state.life;
  if (!state.ending || state.finished || state.writing || state.length > 0 || state.buffered.length > 0) return false;
  return life.constructed && !life.destroyed && life.errored === null && !life.closeEmitted;
}

function finish(stream: any, state: WritableState): void {
  state.finished = true;
  callEndCallbacks(state, null);
  stream.emit("finish");
  const other = stream._readableState;
  if (state.life.autoDestroy && (other === undefined || other.endEmitted || !other.readable)) stream.destroy();
}

function finishSoon(stream: any, state: WritableState, isCertain: boolean): void {
  state.pendingcb++;
  enqueueTick((): void => {
    state.pendingcb--;
    if (isCertain || canFinish(state)) finish(stream, state);
  });
}

function callFinal(stream: any, state: WritableState): void {
  let wasCalled = false;
  const done = (error: unknown): void => {
    if (wasCalled) return fail(stream, state.life, error ?? calledTwice(), false);
    wasCalled = true;
    state.pendingcb--;
    if (error) {
      callEndCallbacks(state, error);
      fail(stream, state.life, error, state.sync);
    } else if (canFinish(state)) {
      stream.emit("prefinish");
      finishSoon(stream, state, true);
    }
  };
  state.sync = true;
  state.pendingcb++;
  try {
    stream._final(done);
  } catch (error) {
    done(error);
  }
  state.sync = false;
}

function finishIfDone(stream: any, state: WritableState, isInCall: boolean): void {
  if (!canFinish(state)) return;
  if (!state.finalCalled) {
    state.finalCalled = true;
    if (typeof stream._final === "function") callFinal(stream, state);
    else stream.emit("prefinish");
  }
  if (state.pendingcb > 0) return;
  if (isInCall) finishSoon(stream, state, false);
  else if (canFinish(state)) finish(stream, state);
}

function acknowledge(stream: any, state: WritableState, callback: Done | undefined, count: number): void {
  if (state.needDrain && state.length === 0 && !state.ending && !state.life.destroyed) {
    state.needDrain = false;
    stream.emit("drain");
  }
  for (let left = count; left > 0; left--) {
    state.pendingcb--;
    callback?.(null);
  }
  if (state.life.destroyed) abandonQueued(state);
  finishIfDone(stream, state, true);
}

function acknowledgeSoon(stream: any, state: WritableState, callback: Done | undefined): void {
  if (state.batch !== undefined && state.batch.callback === callback) {
    state.batch.count++;
  } else if (callback !== undefined || state.life.destroyed || (state.needDrain && state.length === 0)) {
    const batch: Batch = { callback, count: 1 };
    state.batch = batch;
    enqueueTick((): void => {
      state.batch = undefined;
      acknowledge(stream, state, callback, batch.count);
    });
  } else {
    state.pendingcb--;
    finishIfDone(stream, state, true);
  }
}

function completeWrite(stream: any, state: WritableState, error: unknown): void {
  if (!state.writing) return fail(stream, state.life, calledTwice(), false);
  const { currentCallback: callback, sync: isInCall } = state;
  state.writing = false;
  state.currentCallback = undefined;
  state.length -= state.currentSize;
  if (error) {
    state.life.errored ??= error;
    const report = (): void => {
      state.pendingcb--;
      callback?.(error);
      abandonQueued(state);
      fail(stream, state.life, error, false);
    };
    return isInCall ? enqueueTick(report) : report();
  }
  if (state.buffered.length > 0) writeQueued(stream, state);
  if (isInCall) acknowledgeSoon(stream, state, callback);
  else acknowledge(stream, state, callback, 1);
}

/** Gives what `_write` or `_writev` calls back. */
function startWrite(stream: any, state: WritableState, size: number, callback: Done | undefined): Done {
  state.currentSize = size;
  state.currentCallback = callback;
  state.writing = true;
  state.sync = true;
  return (error: unknown): void => completeWrite(stream, state, error);
}

function writeOne(
  stream: any,
  state: WritableState,
  chunk: unknown,
  encoding: string,
  callback: Done | undefined,
): void {
  stream._write(chunk, encoding, startWrite(stream, state, sizeOf(state, chunk), callback));
  state.sync = false;
}

function writeTogether(stream: any, state: WritableState): void {
  const writes = state.buffered;
  state.buffered = [];
  state.pendingcb -= writes.length - 1;
  const hasCallbacks = writes.some((write: Write): boolean => write.callback !== undefined);
  const callAll = (error: unknown): void => {
    for (const { callback } of writes) callback?.(error);
  };
  stream._writev(writes, startWrite(stream, state, state.length, hasCallbacks ? callAll : undefined));
  state.sync = false;
}

function writeQueued(stream: any, state: WritableState): void {
  const life = state.life;
  if (state.corked > 0 || state.isFlushing || state.writing || life.destroyed || !life.constructed) return;
  state.isFlushing = true;
  if (state.buffered.length > 1 && typeof stream._writev === "function") writeTogether(stream, state);
  while (state.buffered.length > 0 && !state.writing && !life.destroyed && life.errored === null) {
    const { chunk, encoding, callback } = state.buffered.shift()!;
    writeOne(stream, state, chunk, encoding, callback);
  }
  state.isFlushing = false;
}

export function flushQueued(stream: any, state: WritableState): void {
  writeQueued(stream, state);
  finishIfDone(stream, state, false);
}

export function uncork(stream: any, state: WritableState): void {
  if (state.corked === 0) return;
  state.corked--;
  writeQueued(stream, state);
}

/** Gives whether there is room for more, or the error that refused the chunk. */
export function write(stream: any, state: WritableState, given: any, name: any, callback: Done | undefined): unknown {
  if (given === null) throw nullValue();
  let chunk = given;
  let encoding: string = name;
  if (!state.objectMode) {
    encoding ||= state.defaultEncoding;
    if (name && name !== "buffer") checkEncoding(name);
    if (typeof given !== "string" || state.decodeStrings) {
      chunk = typeof given === "string" ? Buffer.from(given, encoding) : asBuffer(given);
      if (chunk === undefined) throw wrongChunk(given);
      encoding = "buffer";
    }
  }
  const life = state.life;
  if (state.ending || life.destroyed) {
    const error = state.ending ? writeAfterEnd() : alreadyDestroyed("write");
    if (callback !== undefined) enqueueTick((): void => callback(error));
    fail(stream, life, error, true);
    return error;
  }
  state.pendingcb++;
  state.length += sizeOf(state, chunk);
  if (state.writing || state.corked > 0 || life.errored !== null || !life.constructed) {
    append(state.buffered, { chunk, encoding, callback });
  } else {
    writeOne(stream, state, chunk, encoding, callback);
  }
  const hasRoom = state.length < state.highWaterMark || state.length === 0;
  if (!hasRoom) state.needDrain = true;
  return hasRoom && !life.destroyed && life.errored === null;
}

export function end(stream: any, state: WritableState, chunk: unknown, encoding: unknown, callback: any): void {
  const life = state.life;
  const outcome = chunk === undefined || chunk === null ? true : write(stream, state, chunk, encoding, undefined);
  let error = typeof outcome === "boolean" ? undefined : outcome;
  if (state.corked > 0) {
    state.corked = 1;
    stream.uncork();
  }
  if (error === undefined && !state.ending && life.errored === null && !life.destroyed) {
    state.ending = true;
    finishIfDone(stream, state, true);
    state.ended = true;
  } else if (error === undefined && typeof callback === "function") {
    if (state.finished) error = alreadyFinished("end");
    else if (life.destroyed) error = alreadyDestroyed("end");
  }
  if (typeof callback !== "function") return;
  const failure = error ?? life.errored;
  if (failure !== null || state.finished) enqueueTick((): void => callback(failure));
  else append((state.whenFinished ??= []), callback);
}

export function destroyWritable(stream: any, state: WritableState, error: unknown, callback: unknown): void {
  const hasWaiters = state.buffered.length > 0 || state.whenFinished !== undefined;
  if (hasWaiters && !state.life.destroyed) enqueueTick((): void => abandonQueued(state));
  destroyStream(stream, state.life, error, callback);
}
