/** When a readable stream asks its source for more, and when it tells its consumer. @sharedFile */

import { append, clz32, elementAt } from "morph:intrinsics";
import { Buffer } from "../buffer/buffer.ts";
import { codedError, outOfRange } from "../errors/coded.ts";
import { enqueueTick } from "../timers/loop.ts";
import { asBuffer, checkEncoding, toHighWaterMark, wrongChunk } from "./chunks.ts";
import { type Life, Side, fail } from "./life.ts";
import type { Pipe } from "./piping.ts";
import { take } from "./queue.ts";

const MAX_HIGH_WATER_MARK = 1073741824;

export class ReadableState extends Side {
  objectMode: boolean;
  highWaterMark: number;
  defaultEncoding: string;
  buffer: any[] = [];
  length: number = 0;
  /** `null` until something consumes the stream. */
  flowing: boolean | null = null;
  /** Whether the program itself paused it. A `readable` listener only stops the flow. */
  paused: boolean | null = null;
  /** False for a duplex that was made without this side. */
  readable: boolean = true;
  ended: boolean = false;
  endEmitted: boolean = false;
  dataEmitted: boolean = false;
  /** `_read` was called, and has not pushed yet. */
  reading: boolean = false;
  /** `_read` is on the stack, or has never run, so a push must not emit. */
  sync: boolean = true;
  needReadable: boolean = false;
  emittedReadable: boolean = false;
  readableListening: boolean = false;
  resumeScheduled: boolean = false;
  refillScheduled: boolean = false;
  decoder: any = null;
  encoding: string | null = null;
  links: Pipe[] | undefined = undefined;

  constructor(life: Life, options: any, isDuplex: boolean) {
    super(life);
    const isObjectMode = !!(options?.objectMode || (isDuplex && options?.readableObjectMode));
    const size = options?.highWaterMark ?? (isDuplex ? options?.readableHighWaterMark : undefined);
    this.objectMode = isObjectMode;
    this.highWaterMark = toHighWaterMark(size, isObjectMode);
    this.defaultEncoding = checkEncoding(options?.defaultEncoding ?? "utf8");
  }

  get pipes(): unknown[] {
    return this.links?.map((link: Pipe): unknown => link.target) ?? [];
  }

  get pipesCount(): number {
    return this.links?.length ?? 0;
  }
}

function hasRoom(state: ReadableState): boolean {
  return !state.ended && (state.length < state.highWaterMark || state.length === 0);
}

/** Whatever was waiting for a destination to drain has been overruled. */
function forgetDrains(state: ReadableState): void {
  if (state.links !== undefined) for (const link of state.links) link.isFull = false;
}

export function flow(stream: any, state: ReadableState): void {
  while (state.flowing === true && stream.read() !== null);
}

function emitReadable(stream: any, state: ReadableState): void {
  if (!state.life.destroyed && state.life.errored === null && (state.length > 0 || state.ended)) {
    stream.emit("readable");
    state.emittedReadable = false;
  }
  if (state.flowing !== true && !state.ended && state.length <= state.highWaterMark) state.needReadable = true;
  flow(stream, state);
}

export function announce(stream: any, state: ReadableState): void {
  state.needReadable = false;
  if (state.emittedReadable) return;
  state.emittedReadable = true;
  enqueueTick((): void => emitReadable(stream, state));
}

/** Soon reads ahead, up to the high-water mark or until the source stops answering at once. */
export function refill(stream: any, state: ReadableState): void {
  if (state.refillScheduled || state.reading || !state.life.constructed) return;
  state.refillScheduled = true;
  enqueueTick((): void => {
    while (!state.ended && !state.reading) {
      const before = state.length;
      if (before >= state.highWaterMark && !(state.flowing === true && before === 0)) break;
      stream.read(0);
      if (state.length === before) break;
    }
    state.refillScheduled = false;
  });
}

function hold(state: ReadableState, chunk: any, isFirst: boolean): void {
  state.length += state.objectMode ? 1 : chunk.length;
  if (isFirst) state.buffer.unshift(chunk);
  else append(state.buffer, chunk);
}

function offer(stream: any, state: ReadableState, chunk: unknown, isFirst: boolean): void {
  if (state.flowing === true && state.length === 0 && !state.sync && stream._events.data !== undefined) {
    forgetDrains(state);
    state.dataEmitted = true;
    stream.emit("data", chunk);
  } else {
    hold(state, chunk, isFirst);
    if (state.needReadable) announce(stream, state);
  }
  refill(stream, state);
}

function reachEnd(stream: any, state: ReadableState): void {
  state.reading = false;
  if (state.ended) return;
  const rest: string = state.decoder?.end() ?? "";
  if (rest !== "") hold(state, rest, false);
  state.ended = true;
  if (state.sync) return announce(stream, state);
  state.needReadable = false;
  state.emittedReadable = true;
  emitReadable(stream, state);
}

/** A string that is already in the stream's encoding stays as it is. `undefined` for what is no chunk. */
function toBytes(state: ReadableState, chunk: unknown, encoding: any): any {
  if (typeof chunk !== "string") return asBuffer(chunk);
  const name = encoding || state.defaultEncoding;
  return name === state.encoding ? chunk : Buffer.from(chunk, name);
}

export function push(stream: any, state: ReadableState, given: unknown, encoding: unknown): boolean {
  if (given === null) {
    reachEnd(stream, state);
    return false;
  }
  const life = state.life;
  let chunk: any = given;
  if (!state.objectMode) {
    chunk = given === undefined ? "" : toBytes(state, given, encoding);
    if (chunk === undefined) {
      fail(stream, life, wrongChunk(given), false);
      return false;
    }
  }
  const isEmpty = !state.objectMode && chunk.length === 0;
  if (!isEmpty) {
    if (state.ended) fail(stream, life, codedError("ERR_STREAM_PUSH_AFTER_EOF", "stream.push() after EOF"), false);
    if (state.ended || life.destroyed || life.errored !== null) return false;
    if (state.decoder !== null && typeof chunk !== "string") chunk = state.decoder.write(chunk);
  }
  state.reading = false;
  if (state.objectMode || chunk.length > 0) offer(stream, state, chunk, false);
  else refill(stream, state);
  return hasRoom(state);
}

export function unshift(stream: any, state: ReadableState, given: unknown, encoding: unknown): boolean {
  if (given === null || given === undefined) return push(stream, state, given, encoding);
  let chunk: any = given;
  if (!state.objectMode) {
    chunk = toBytes(state, given, encoding);
    if (chunk === undefined) return push(stream, state, given, encoding);
    if (chunk.length === 0) return hasRoom(state);
    if (state.encoding !== null && typeof chunk !== "string") chunk = chunk.toString(state.encoding);
  }
  const life = state.life;
  if (state.endEmitted) {
    fail(stream, life, codedError("ERR_STREAM_UNSHIFT_AFTER_END_EVENT", "stream.unshift() after end event"), false);
  } else if (!life.destroyed && life.errored === null) {
    offer(stream, state, chunk, true);
  }
  return hasRoom(state);
}

function emitEnd(stream: any, state: ReadableState): void {
  const life = state.life;
  if (state.endEmitted || state.length > 0 || life.errored !== null || life.closeEmitted) return;
  state.endEmitted = true;
  stream.emit("end");
  const other = stream._writableState;
  if (other !== undefined && stream.allowHalfOpen === false && stream.writable) {
    enqueueTick((): void => {
      if (stream.writable) stream.end();
    });
  } else if (life.autoDestroy && (other === undefined || other.finished || !other.writable)) {
    stream.destroy();
  }
}

function endIfEmpty(stream: any, state: ReadableState): void {
  if (state.length === 0 && !state.endEmitted) enqueueTick((): void => emitEnd(stream, state));
}

/** How much a read of `size` would give now. A size of NaN asks for whatever is convenient. */
function available(state: ReadableState, size: number): number {
  if (size <= 0 || state.length === 0) return size > 0 && state.objectMode && !state.ended ? 1 : 0;
  if (state.objectMode) return 1;
  if (size !== size) {
    return state.flowing === true || state.decoder === null ? elementAt(state.buffer, 0).length : state.length;
  }
  if (size <= state.length) return size;
  return state.ended ? state.length : 0;
}

function makeRoomFor(state: ReadableState, size: number): void {
  if (size > MAX_HIGH_WATER_MARK) throw outOfRange("size", "<= 1GiB", size);
  state.highWaterMark = 1 << (32 - clz32(size - 1));
}

function askSource(stream: any, state: ReadableState): void {
  const life = state.life;
  if (state.ended || state.reading || life.destroyed || life.errored !== null || !life.constructed) return;
  state.reading = true;
  state.sync = true;
  if (state.length === 0) state.needReadable = true;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, life, error, false);
  }
  state.sync = false;
}

export function read(stream: any, state: ReadableState, size: number): unknown {
  if (size > state.highWaterMark) makeRoomFor(state, size);
  if (size !== 0) state.emittedReadable = false;
  const isFull = state.length > 0 && state.length >= state.highWaterMark;
  if (size === 0 && state.needReadable && (isFull || state.ended)) {
    if (state.length === 0) endIfEmpty(stream, state);
    else announce(stream, state);
    return null;
  }
  let count = available(state, size);
  if (count === 0 && state.ended) {
    endIfEmpty(stream, state);
    return null;
  }
  if (state.needReadable || state.length === 0 || state.length - count < state.highWaterMark) {
    askSource(stream, state);
    count = available(state, size);
  }
  const hasChunk = count > 0 && state.length > 0;
  let chunk: unknown = null;
  if (hasChunk) {
    chunk = state.objectMode ? state.buffer.shift() : take(state.buffer, count);
    state.length -= count;
    forgetDrains(state);
  } else if (state.length <= state.highWaterMark) {
    state.needReadable = true;
  }
  if (state.length === 0) {
    if (!state.ended) state.needReadable = true;
    else if (size !== (hasChunk ? count : 0)) endIfEmpty(stream, state);
  }
  if (hasChunk && !state.life.errorEmitted && !state.life.closeEmitted) {
    state.dataEmitted = true;
    stream.emit("data", chunk);
  }
  return chunk;
}

export function startFlowing(stream: any, state: ReadableState): void {
  state.paused = false;
  if (state.flowing === true) return;
  state.flowing = !state.readableListening;
  if (state.resumeScheduled) return;
  state.resumeScheduled = true;
  enqueueTick((): void => {
    if (!state.reading) stream.read(0);
    state.resumeScheduled = false;
    stream.emit("resume");
    flow(stream, state);
    if (state.flowing === true && !state.reading) stream.read(0);
  });
}

export function noteReadableListener(stream: any, state: ReadableState): void {
  if (state.endEmitted || state.readableListening) return;
  state.readableListening = true;
  state.needReadable = true;
  state.flowing = false;
  state.emittedReadable = false;
  if (state.length > 0) announce(stream, state);
  else if (!state.reading) enqueueTick((): void => void stream.read(0));
}

/** Soon goes back to the mode that the remaining listeners ask for. */
export function reviewListeners(stream: any, state: ReadableState): void {
  enqueueTick((): void => {
    state.readableListening = stream._events.readable !== undefined;
    if (state.resumeScheduled && state.paused === false) state.flowing = true;
    else if (stream._events.data !== undefined) stream.resume();
    else if (!state.readableListening) state.flowing = null;
  });
}
