// Standard output and standard error. A write is complete when it returns, so they have the face of a
// `Writable` and none of its queue. That, and being static data, keeps a program that only writes small.

import { call, isTypedArray } from "morph:intrinsics";
import {
  morph_stream_is_broken,
  morph_stream_is_terminal,
  morph_stream_write,
  morph_terminal_size,
} from "morph:runtime";
import { fromString } from "../buffer/creation.ts";
import { requireEncoding } from "../buffer/encodings.ts";
import { EventEmitter, addListener } from "../emitter/emitter.ts";
import { codedError, wrongType, wrongValue } from "../errors/coded.ts";
import { errnoError } from "../errors/system.ts";
import { SIGWINCH, catchSignal } from "../io/signals.ts";
import { enqueueTick } from "../timers/loop.ts";
import { clearLine, clearScreenDown, cursorTo, getColorDepth, getWindowSize, hasColors, moveCursor } from "./screen.ts";

const STDOUT = 1;
const STDERR = 2;
const EPIPE = -32;

// What an emitter keeps in its fields, which static data cannot take from a caller of unknown type.
let outputEvents: unknown;
let errorEvents: unknown;
let outputLimit: unknown;
let errorLimit: unknown;
/** A bit for each descriptor. */
let ended = 0;
/** Set once either stream has a listener. */
let checkReader: ((stream: WriteStream) => void) | undefined;

function failIfUnread(stream: WriteStream): void {
  if (!morph_stream_is_broken(stream.fd >>> 0)) return;
  enqueueTick((): void => void stream.emit("error", errnoError(EPIPE, "write")));
}

function write(stream: WriteStream, fd: number, chunk: unknown, encoding: unknown, callback: unknown): boolean {
  if (typeof chunk !== "string" && !isTypedArray(chunk)) {
    throw wrongType("chunk", "string or an instance of Buffer, TypedArray, or DataView", chunk);
  }
  if (typeof chunk === "string" && typeof encoding === "string" && encoding !== "utf8" && encoding !== "utf-8") {
    morph_stream_write(fd, fromString(chunk, requireEncoding(encoding)));
  } else {
    morph_stream_write(fd, chunk);
  }
  const written = typeof encoding === "function" ? encoding : callback;
  if (typeof written === "function") enqueueTick((): void => void written(null));
  if (checkReader === undefined) return true;
  checkReader(stream);
  return !morph_stream_is_broken(fd);
}

function emitResize(): void {
  if (morph_stream_is_terminal(STDOUT)) stdout.emit("resize");
  if (morph_stream_is_terminal(STDERR)) stderr.emit("resize");
}

function on(this: unknown, type: unknown, listener: unknown): any {
  if (type === "resize") catchSignal(SIGWINCH, emitResize, true);
  return call(addListener, this, type, listener);
}

export class WriteStream extends EventEmitter {
  declare readonly fd: number;

  // @ts-expect-error: no `super` call.
  constructor(descriptor: unknown) {
    if (descriptor === STDOUT) return stdout;
    if (descriptor === STDERR) return stderr;
    throw wrongValue("fd", descriptor, "must be 1 or 2 in Morph; use fs.createWriteStream for another");
  }

  /** @prototype */
  _isStdio: boolean = true;
  /** @prototype */
  writable: boolean = true;
  /** @prototype */
  writableLength: number = 0;
  /** @prototype */
  writableHighWaterMark: number = 65536;
  /** @prototype */
  writableNeedDrain: boolean = false;
  /** @prototype */
  writableObjectMode: boolean = false;
  /** @prototype */
  destroyed: boolean = false;
  /** @prototype */
  on: (type: unknown, listener: unknown) => this = on;
  /** @prototype */
  addListener: (type: unknown, listener: unknown) => this = on;

  // @ts-expect-error: an accessor in place of a field.
  get _events(): unknown {
    return this.fd === STDOUT ? outputEvents : errorEvents;
  }

  set _events(events: unknown) {
    if (this.fd === STDOUT) outputEvents = events;
    else errorEvents = events;
    checkReader = failIfUnread;
  }

  // @ts-expect-error: an accessor in place of a field.
  get _eventsCount(): number {
    return this.eventNames().length;
  }

  set _eventsCount(_count: number) {}

  // @ts-expect-error: an accessor in place of a field.
  get _maxListeners(): any {
    return this.fd === STDOUT ? outputLimit : errorLimit;
  }

  set _maxListeners(limit: unknown) {
    if (this.fd === STDOUT) outputLimit = limit;
    else errorLimit = limit;
  }

  get writableEnded(): boolean {
    return (ended & this.fd) !== 0;
  }

  get isTTY(): true | undefined {
    return morph_stream_is_terminal(this.fd >>> 0) ? true : undefined;
  }

  get columns(): number | undefined {
    return this.isTTY && morph_terminal_size(this.fd | 0, false);
  }

  get rows(): number | undefined {
    return this.isTTY && morph_terminal_size(this.fd | 0, true);
  }

  // Programs look for these to tell a terminal from a pipe.

  get clearLine(): unknown {
    return this.isTTY && clearLine;
  }

  get clearScreenDown(): unknown {
    return this.isTTY && clearScreenDown;
  }

  get cursorTo(): unknown {
    return this.isTTY && cursorTo;
  }

  get moveCursor(): unknown {
    return this.isTTY && moveCursor;
  }

  get getColorDepth(): unknown {
    return this.isTTY && getColorDepth;
  }

  get getWindowSize(): unknown {
    return this.isTTY && getWindowSize;
  }

  get hasColors(): unknown {
    return this.isTTY && hasColors;
  }

  /** The descriptor stays open, for `console`. */
  end(this: any, chunk?: unknown, encoding?: unknown, callback?: unknown): unknown {
    if (typeof chunk !== "function" && chunk !== undefined && chunk !== null) {
      this.write(chunk, typeof encoding === "string" ? encoding : undefined);
    }
    const done = typeof chunk === "function" ? chunk : typeof encoding === "function" ? encoding : callback;
    ended |= this.fd;
    enqueueTick((): void => {
      if (typeof done === "function") done(null);
      this.emit("finish");
      this.emit("close");
    });
    return this;
  }

  destroy(error?: unknown): this {
    enqueueTick((): void => {
      if (error) this.emit("error", error);
      this.emit("close");
    });
    return this;
  }

  cork(): void {}

  uncork(): void {}

  pipe(): void {
    this.destroy(codedError("ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"));
  }
}

export const stdout: any = {
  __proto__: WriteStream.prototype,
  fd: STDOUT,

  write(chunk: unknown, encoding: unknown, callback: unknown): boolean {
    return write(stdout, STDOUT, chunk, encoding, callback);
  },
};

export const stderr: any = {
  __proto__: WriteStream.prototype,
  fd: STDERR,

  write(chunk: unknown, encoding: unknown, callback: unknown): boolean {
    return write(stderr, STDERR, chunk, encoding, callback);
  },
};
