/** The body of a message that is being sent. What one tick writes leaves in one system call. @sharedFile */

import { append } from "morph:intrinsics";
import { morph_bytes_needed } from "morph:runtime";
import { fromString, isBytes } from "../buffer/creation.ts";
import { UTF8, requireEncoding } from "../buffer/encodings.ts";
import { codedError, wrongType } from "../errors/coded.ts";
import { errnoError } from "../errors/system.ts";
import type { Channel } from "../io/channel.ts";
import { type Done, alreadyDestroyed, alreadyFinished, nullValue, writeAfterEnd } from "../stream/errors.ts";
import { enqueueTick } from "../timers/loop.ts";
import { forEachField, toFieldValue, validateHeaderName } from "./fields.ts";
import { MessageHead } from "./outgoing_headers.ts";

const HIGH_WATER_MARK = 65536;

/** A string is UTF-8. */
type Body = string | Uint8Array;

function toBody(chunk: unknown, encoding: unknown): Body {
  if (chunk === null) throw nullValue();
  if (isBytes(chunk)) return chunk;
  if (typeof chunk !== "string") throw wrongType("chunk", "string or an instance of Buffer or Uint8Array", chunk);
  const code = typeof encoding === "string" ? requireEncoding(encoding) : UTF8;
  return code === UTF8 ? chunk : fromString(chunk, code);
}

function sizeOf(body: Body): number {
  return typeof body === "string" ? morph_bytes_needed(body, UTF8) : body.length;
}

/** The socket's channel, if writing to that overtakes nothing in the socket's own queue. */
function shortcut(socket: any): Channel | undefined {
  const channel: Channel | undefined = socket._channel;
  return channel === undefined || channel.isClosed || socket._writableState.length > 0 ? undefined : channel;
}

export class OutgoingMessage extends MessageHead {
  socket: any = null;
  finished: boolean = false;
  writable: boolean = true;
  writableFinished: boolean = false;
  writableNeedDrain: boolean = false;
  writableCorked: number = 0;
  destroyed: boolean = false;
  closed: boolean = false;
  errored: unknown = null;
  _isHeadSent: boolean = false;
  _isFlushScheduled: boolean = false;
  _trailer: string = "";
  /** What was written before there was a socket: data and whether it is Latin-1. */
  _early: [Body, boolean][] | undefined = undefined;
  _earlySize: number = 0;
  /** The callbacks of the writes since the last flush. */
  _callbacks: Done[] | undefined = undefined;

  /** @prototype */
  _closesItself: boolean = true;
  /** @prototype */
  writableHighWaterMark: number = HIGH_WATER_MARK;
  /** @prototype */
  writableObjectMode: boolean = false;

  get connection(): unknown {
    return this.socket;
  }

  get writableEnded(): boolean {
    return this.finished;
  }

  get writableLength(): number {
    const socket = this.socket;
    return socket === null ? this._earlySize : socket.writableLength || (socket._channel?.unsent ?? 0);
  }

  _implicitHeader(): void {
    throw codedError("ERR_METHOD_NOT_IMPLEMENTED", "The _implicitHeader() method is not implemented");
  }

  /** Runs once the whole message has been handed to the system, before `finish`. */
  _onSent(): void {}

  _put(data: Body, isLatin1: boolean): void {
    const socket = this.socket;
    if (socket === null) {
      append((this._early ??= []), [data, isLatin1]);
      this._earlySize += data.length;
      return;
    }
    const channel = shortcut(socket);
    if (channel !== undefined) channel.put(data, isLatin1);
    else if (socket.writable) socket.write(data, isLatin1 ? "latin1" : "utf8");
  }

  _putBody(body: Body): void {
    if (this._header === null) this._implicitHeader();
    if (!this._isHeadSent) this._put(`${this._header}`, true);
    this._isHeadSent = true;
    if (body.length === 0 || !this._hasBody) return;
    if (this.chunkedEncoding) this._put(`${sizeOf(body).toString(16)}\r\n`, true);
    this._put(body, false);
    if (this.chunkedEncoding) this._put("\r\n", true);
  }

  assignSocket(socket: unknown): void {
    const early = this._early;
    this.socket = socket;
    this._early = undefined;
    this.emit("socket", socket);
    if (early === undefined) return;
    for (const [data, isLatin1] of early) this._put(data, isLatin1);
    this._flush();
  }

  _flush(): void {
    const { socket, finished: isLast, _callbacks: callbacks } = this;
    if (socket === null) return;
    this._callbacks = undefined;
    const channel = shortcut(socket);
    const conclude = (error: unknown): void => enqueueTick((): void => this._flushed(callbacks, isLast, error));
    if (channel === undefined) {
      if (socket.writable) socket.write("", conclude);
      else conclude(alreadyDestroyed("write"));
      return;
    }
    channel.flush((errno: number): void => {
      const error = errno < 0 ? errnoError(errno, "write") : undefined;
      if (error !== undefined) socket.destroy(error);
      socket._timer?.refresh();
      conclude(error);
    });
  }

  _flushed(callbacks: Done[] | undefined, isLast: boolean, error: unknown): void {
    if (callbacks !== undefined) for (const callback of callbacks) callback(error ?? null);
    if (error || this.destroyed) return;
    if (isLast && !this.writableFinished) {
      this.writableFinished = true;
      this._onSent();
      this.emit("finish");
    } else if (this.writableNeedDrain && !this.finished && this.writableLength === 0) {
      this.writableNeedDrain = false;
      this.emit("drain");
    }
  }

  _flushSoon(): void {
    if (this._isFlushScheduled) return;
    this._isFlushScheduled = true;
    enqueueTick((): void => {
      this._isFlushScheduled = false;
      if (!this.finished) this._flush();
    });
  }

  _refuse(callback: unknown): void {
    const error = this.finished ? writeAfterEnd() : alreadyDestroyed("write");
    const isHeard = !this.destroyed;
    enqueueTick((): void => {
      if (typeof callback === "function") callback(error);
      if (isHeard && !this.closed) this.emit("error", error);
    });
  }

  write(chunk: unknown, encoding?: unknown, callback?: unknown): boolean {
    const body = toBody(chunk, encoding);
    const done = typeof encoding === "function" ? encoding : callback;
    if (this.finished || this.destroyed) {
      this._refuse(done);
      return false;
    }
    this._putBody(body);
    if (typeof done === "function") append((this._callbacks ??= []), done as Done);
    this._flushSoon();
    const hasRoom = this.writableLength < HIGH_WATER_MARK;
    if (!hasRoom) this.writableNeedDrain = true;
    return hasRoom;
  }

  end(chunk?: unknown, encoding?: unknown, callback?: unknown): this {
    const done = typeof chunk === "function" ? chunk : typeof encoding === "function" ? encoding : callback;
    const body = !chunk || typeof chunk === "function" ? "" : toBody(chunk, encoding);
    if (this.finished) {
      if (body.length > 0) this._refuse(done);
      else if (typeof done === "function" && this.writableFinished) done(alreadyFinished("end"));
      else if (typeof done === "function") this.once("finish", done);
      return this;
    }
    if (this._header === null) this._contentLength = sizeOf(body);
    this._putBody(body);
    if (this.chunkedEncoding && this._hasBody) this._put(`0\r\n${this._trailer}\r\n`, true);
    if (typeof done === "function") this.once("finish", done);
    this.finished = true;
    this._flush();
    return this;
  }

  flushHeaders(): void {
    this._putBody("");
    this._flush();
  }

  addTrailers(fields: unknown): void {
    this._trailer = "";
    forEachField(fields, (name: string, value: unknown): void => {
      validateHeaderName(name, "Trailer name");
      for (const each of [value].flat()) this._trailer += `${name}: ${toFieldValue(name, each)}\r\n`;
    });
  }

  /** Writes are joined within a tick anyway. */
  cork(): void {
    this.writableCorked++;
  }

  uncork(): void {
    if (this.writableCorked > 0) this.writableCorked--;
  }

  setTimeout(duration: unknown, listener?: unknown): this {
    if (listener) this.on("timeout", listener);
    if (this.socket !== null) this.socket.setTimeout(duration);
    else this.once("socket", (socket: any): void => socket.setTimeout(duration));
    return this;
  }

  destroy(error?: unknown): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    this.errored = error ?? null;
    // What was written in this tick still goes out, as it would have without the joining.
    if (this.socket !== null && this._isFlushScheduled) this._flush();
    this.socket?.destroy(error);
    return this;
  }

  _close(): void {
    if (this.closed) return;
    this.destroyed = true;
    this.closed = true;
    this.emit("close");
  }

  pipe(): void {
    this.emit("error", codedError("ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"));
  }
}
