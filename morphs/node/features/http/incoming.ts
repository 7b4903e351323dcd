/** A request that a server reads, or a response that a client does. @sharedFile */

import type { Done } from "../stream/errors.ts";
import { Readable } from "../stream/readable.ts";
import { joinFields, listFields } from "./fields.ts";
import type { Connection } from "./parser.ts";

export class IncomingMessage extends Readable {
  // A field that is defined after `Readable` has seen the object costs a call of the runtime. So each
  // has its usual value in the prototype, until it is assigned.

  /** @prototype */
  httpVersionMajor: number = 1;
  /** @prototype */
  httpVersionMinor: number = 1;
  /** @prototype */
  httpVersion: string = "1.1";
  /** @prototype */
  complete: boolean = false;
  /** @prototype */
  aborted: boolean = false;
  /** @prototype */
  upgrade: boolean = false;
  /** @prototype */
  url: string = "";
  /** @prototype */
  method: string | null = null;
  /** @prototype */
  statusCode: number | null = null;
  /** @prototype */
  statusMessage: string | null = null;
  /** @prototype */
  _fields: object | undefined = undefined;
  /** @prototype */
  _trailerFields: string[] | undefined = undefined;
  /** `undefined` once the connection has moved on. @prototype */
  _connection: Connection | undefined = undefined;
  /** Something has asked for the body. @prototype */
  _isConsumed: boolean = false;
  /** The rest of the body is dropped. @prototype */
  _isDumped: boolean = false;
  declare socket: any;
  declare rawHeaders: string[];

  constructor(socket?: unknown) {
    super();
    this.socket = socket;
    this.rawHeaders = [];
  }

  get rawTrailers(): string[] {
    return this._trailerFields ?? [];
  }

  get headers(): any {
    return (this._fields ??= joinFields(this.rawHeaders));
  }

  set headers(fields: object) {
    this._fields = fields;
  }

  get headersDistinct(): object {
    return listFields(this.rawHeaders);
  }

  get trailers(): object {
    return joinFields(this.rawTrailers);
  }

  get trailersDistinct(): object {
    return listFields(this.rawTrailers);
  }

  get connection(): unknown {
    return this.socket;
  }

  setTimeout(duration: unknown, listener?: unknown): this {
    if (listener) this.on("timeout", listener);
    this.socket.setTimeout(duration);
    return this;
  }

  _read(): void {
    this._isConsumed = true;
    if (!this.complete) this._connection?.setPaused(false);
  }

  /** Tells whether there is room for more. */
  _offer(chunk: unknown): boolean {
    return this._isDumped || this.destroyed || this.push(chunk);
  }

  _setTrailers(fields: string[]): void {
    this._trailerFields = fields;
  }

  _complete(): void {
    const state = this._readableState;
    this.complete = true;
    // With nothing to tell, the end costs no tick.
    if (state.flowing === null && !state.needReadable) state.ended = true;
    else this.push(null);
  }

  /** Lets a body that nothing asked for go by. */
  _dump(): void {
    const state = this._readableState;
    if (this._isConsumed || state.flowing !== null) return;
    if (!this.complete || this._eventsCount > 0) {
      this._isDumped = true;
      return void this.resume();
    }
    state.endEmitted = true;
    state.life.destroyed = state.life.closed = state.life.closeEmitted = true;
  }

  /** A request's connection stays open, so that the server can still answer. */
  _discard(error: unknown): void {
    if (this.method !== null) {
      this._connection?.setPaused(false);
      this._connection = undefined;
    }
    this.destroy(error);
  }

  _destroy(error: unknown, done: Done): void {
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      this.emit("aborted");
      this._connection?.socket.destroy(error);
    }
    // A peer that goes away must not crash a program that does not listen for it.
    done(this.listenerCount("error") > 0 ? error : undefined);
  }
}
