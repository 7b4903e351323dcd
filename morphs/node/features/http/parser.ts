/** The reading half of a connection, which servers and clients share. @sharedFile */

import {
  morph_http_feed,
  morph_http_fields,
  morph_http_flags,
  morph_http_next,
  morph_http_parser,
  morph_http_take,
  morph_http_unread,
} from "morph:runtime";
import { allocate, copyOf } from "../buffer/creation.ts";
import { withCode } from "../errors/coded.ts";
import { Socket } from "../net/socket.ts";
import type { IncomingMessage } from "./incoming.ts";

export const MAX_HEAD_SIZE = 16384;

// As in `runtime/http/src/head.rs`.
export const KEEP_ALIVE = 1;
export const UPGRADE = 2;
export const HAS_HOST = 4;
export const EXPECTS_CONTINUE = 8;
export const EXPECTS_OTHER = 16;
export const VERSION_1_1 = 32;
export const ENDS_WITH_CONNECTION = 64;

// As in `runtime/http/src/parser.rs`.
const NEEDS_MORE = 0;
const HEAD = -1;
const END = -2;
const END_WITH_TRAILERS = -3;
const FIRST_FAULT = -4;
/** A code and a reason for each step from `FIRST_FAULT` down. */
const FAULTS =
  "HEADER_OVERFLOW:Header overflow;INVALID_METHOD:Invalid method encountered;" +
  "INVALID_CONSTANT:Expected HTTP/, RTSP/ or ICE/;INVALID_STATUS:Invalid status code;" +
  "INVALID_HEADER_TOKEN:Invalid header token;INVALID_CONTENT_LENGTH:Invalid character in Content-Length;" +
  "UNEXPECTED_CONTENT_LENGTH:Duplicate Content-Length;INVALID_TRANSFER_ENCODING:Invalid Transfer-Encoding;" +
  "INVALID_CHUNK_SIZE:Invalid character in chunk size";

/** Reading stops while more than this waits behind a message that is being handled. */
const MAX_UNREAD = 65536;

export function parseError(code: string, reason: string): Error {
  return Object.assign(new Error(`Parse Error: ${reason}`), { code: `HPE_${code}`, reason });
}

export function connectionReset(message: string): Error {
  return withCode(new Error(message), "ECONNRESET");
}

export abstract class Connection {
  readonly socket: any;
  readonly parser: unknown;
  readonly onData: (chunk: Uint8Array) => void;
  /** The message whose body is being read. */
  incoming: IncomingMessage | undefined = undefined;
  flags: number = 0;
  /** No further message may start for now. */
  isHeld: boolean = false;
  /** Nothing more is HTTP. */
  isDetached: boolean = false;
  isPumping: boolean = false;
  isPaused: boolean = false;

  constructor(socket: any, readsResponses: boolean, maxHeadSize: number | undefined) {
    this.socket = socket;
    this.parser = morph_http_parser(readsResponses, (maxHeadSize || MAX_HEAD_SIZE) >>> 0);
    this.onData = (chunk: Uint8Array): void => this.receive(chunk, chunk.length);
    if (!(socket instanceof Socket) || socket.readableLength > 0) {
      socket.on("data", this.onData);
      return;
    }
    socket._tap = (bytes: Uint8Array, count: number): void => {
      if (socket._events.data !== undefined) socket.emit("data", copyOf(bytes, 0, count));
      this.receive(bytes, count);
    };
    socket.read(0);
  }

  /** Makes `incoming`, if the message is to be read. */
  abstract beginMessage(): void;
  abstract endMessage(): void;
  abstract reject(error: Error): void;

  receive(bytes: Uint8Array, count: number): void {
    if (this.isDetached) return;
    morph_http_feed(this.parser, bytes, count);
    this.pump();
    if (this.isHeld && morph_http_unread(this.parser) > MAX_UNREAD) this.setPaused(true);
  }

  setPaused(isPaused: boolean): void {
    const socket = this.socket;
    if (isPaused === this.isPaused) return;
    this.isPaused = isPaused;
    if (socket._tap !== undefined) socket._channel?.setReading(!isPaused && !socket._readableState.ended);
    else if (isPaused) socket.pause();
    else socket.resume();
  }

  pump(): void {
    if (this.isPumping) return;
    this.isPumping = true;
    try {
      while (!this.isDetached && (this.incoming !== undefined || !this.isHeld) && this.step());
    } finally {
      this.isPumping = false;
    }
  }

  /** Tells whether there may be more to do. */
  step(): boolean {
    const step = morph_http_next(this.parser);
    if (step > 0) {
      const chunk = allocate(step);
      morph_http_take(this.parser, chunk);
      if (this.incoming?._offer(chunk) === false) this.setPaused(true);
    } else if (step === HEAD) {
      this.flags = morph_http_flags(this.parser);
      this.beginMessage();
    } else if (step === END || step === END_WITH_TRAILERS) {
      if (step === END_WITH_TRAILERS) this.incoming?._setTrailers(morph_http_fields(this.parser));
      this.completeMessage();
    } else if (step !== NEEDS_MORE) {
      const [code, reason] = FAULTS.split(";")[FIRST_FAULT - step].split(":");
      this.isDetached = true;
      this.reject(parseError(code, reason));
    }
    return step !== NEEDS_MORE;
  }

  completeMessage(): void {
    const message = this.incoming;
    if (message === undefined) return;
    this.incoming = undefined;
    this.setPaused(false);
    message._complete();
    this.endMessage();
  }

  /** Takes what every message has from the head that was just read. */
  adopt(message: IncomingMessage): void {
    message.rawHeaders = morph_http_fields(this.parser);
    if ((this.flags & VERSION_1_1) === 0) {
      message.httpVersionMinor = 0;
      message.httpVersion = "1.0";
    }
    message._connection = this;
    this.incoming = message;
  }

  /** Hands the socket to another protocol. Gives what was read beyond the head. */
  detach(): Uint8Array {
    const socket = this.socket;
    this.setPaused(false);
    this.isDetached = true;
    if (socket._tap !== undefined) socket._tap = undefined;
    socket.removeListener("data", this.onData);
    socket.readableFlowing = null;
    if (this.incoming !== undefined) {
      this.incoming.upgrade = true;
      this.incoming._complete();
      this.incoming._connection = undefined;
      this.incoming = undefined;
    }
    const rest = allocate(morph_http_unread(this.parser));
    morph_http_take(this.parser, rest);
    return rest;
  }
}
