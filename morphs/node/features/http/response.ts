/** A server's answer. @sharedFile */

import { isArray } from "morph:intrinsics";
import { morph_http_is_field_value } from "morph:runtime";
import { codedRangeError, codedTypeError } from "../errors/coded.ts";
import { enqueueTick } from "../timers/loop.ts";
import { forEachField, toFieldValue, validateHeaderName } from "./fields.ts";
import { OutgoingMessage } from "./outgoing.ts";
import { alreadySent } from "./outgoing_headers.ts";
import type { ServerConnection } from "./serving.ts";
import { statusPhrases } from "./statuses.ts";

export class ServerResponse extends OutgoingMessage {
  statusCode: any = 200;
  statusMessage: string | undefined = undefined;
  req: any;
  _connection: ServerConnection | undefined = undefined;
  /** The client holds its body back until it is told to go on. */
  _owesContinue: boolean = false;

  constructor(request: any) {
    super();
    this.req = request;
    this.sendDate = true;
    this._hasBody = request.method !== "HEAD";
    this.useChunkedEncodingByDefault = request.httpVersionMinor !== 0;
  }

  _implicitHeader(): void {
    this.writeHead(this.statusCode);
  }

  _onSent(): void {
    this._connection?.conclude(this);
  }

  _merge(fields: unknown): void {
    if (!isArray(fields))
      return forEachField(fields, (name: string, value: unknown): void => void this.setHeader(name, value));
    forEachField(fields, (name: string): void => this.removeHeader(name));
    forEachField(fields, (name: string, value: unknown): void => void this.appendHeader(name, value));
  }

  writeHead(status: any, reason?: unknown, given?: unknown): this {
    if (this._header !== null) throw alreadySent("write");
    const code = status | 0;
    if (code < 100 || code > 999)
      throw codedRangeError("ERR_HTTP_INVALID_STATUS_CODE", `Invalid status code: ${status}`);
    let fields = (typeof reason === "string" ? given : (given ?? reason)) ?? undefined;
    const phrase =
      typeof reason === "string" ? reason : this.statusMessage || (code === 200 ? "OK" : statusPhrases()[code]);
    const words = `${phrase ?? "unknown"}`;
    if (!morph_http_is_field_value(words))
      throw codedTypeError("ERR_INVALID_CHAR", "Invalid character in statusMessage");
    this.statusCode = code;
    this.statusMessage = words;
    if (fields !== undefined && this._fields !== undefined) {
      this._merge(fields);
      fields = undefined;
    }
    if (code < 200 || code === 204 || code === 304) this._hasBody = false;
    // Whether the body will come is now anyone's guess.
    if (this._owesContinue) this.shouldKeepAlive = false;
    this._fixHead(`HTTP/1.1 ${code} ${words}\r\n`, fields);
    return this;
  }

  _inform(head: string, callback: unknown): void {
    this._put(`HTTP/1.1 ${head}\r\n`, true);
    this._flush();
    if (typeof callback === "function") enqueueTick((): void => void callback());
  }

  writeContinue(callback?: unknown): void {
    this._owesContinue = false;
    this._inform("100 Continue\r\n", callback);
  }

  writeProcessing(callback?: unknown): void {
    this._inform("102 Processing\r\n", callback);
  }

  writeEarlyHints(hints: unknown, callback?: unknown): void {
    let head = "103 Early Hints\r\n";
    forEachField(hints, (name: string, value: unknown): void => {
      validateHeaderName(name);
      head += `${name === "link" ? "Link" : name}: ${toFieldValue(name, isArray(value) ? value.join(", ") : value)}\r\n`;
    });
    this._inform(head, callback);
  }
}
