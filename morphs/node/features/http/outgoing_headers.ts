/** The header fields of a message that is being sent, and how they frame its body. @sharedFile */

import { append, createObject, elementAt, isArray } from "morph:intrinsics";
import { requireString } from "../errors/arguments.ts";
import { codedError, wrongKind } from "../errors/coded.ts";
import { Stream } from "../stream/stream.ts";
import { currentDateLine, forEachField, toFieldValue, validateHeaderName } from "./fields.ts";

interface Field {
  readonly key: string;
  readonly name: string;
  value: any;
}

// The fields that the message would otherwise add itself.
const CONNECTION = 1;
const FRAMING = 2;
const DATE = 4;
const KEEP_ALIVE = 8;
const TRAILER = 16;

export function alreadySent(action: string): Error {
  return codedError("ERR_HTTP_HEADERS_SENT", `Cannot ${action} headers after they are sent to the client`);
}

function hasToken(value: string, token: string): boolean {
  return value.split(",").some((part: string): boolean => part.trim().toLowerCase() === token);
}

export class MessageHead extends Stream {
  sendDate: boolean = false;
  shouldKeepAlive: boolean = true;
  chunkedEncoding: boolean = false;
  useChunkedEncodingByDefault: boolean = true;
  _fields: Field[] | undefined = undefined;
  /** The whole head, once it is fixed. */
  _header: string | null = null;
  _hasBody: boolean = true;
  /** The size of the body, if it is all known when the head is fixed. */
  _contentLength: number | null = null;
  /** The automatic fields that the program has given or removed. */
  _stated: number = 0;
  _keepAliveLine: string = "";

  get headersSent(): boolean {
    return this._header !== null;
  }

  _find(key: string): Field | undefined {
    return this._fields?.find((field: Field): boolean => field.key === key);
  }

  setHeader(name: string, value: unknown): this {
    if (this._header !== null) throw alreadySent("set");
    validateHeaderName(name);
    toFieldValue(name, value);
    const field: Field = { key: name.toLowerCase(), name, value };
    const fields = (this._fields ??= []);
    const position = fields.findIndex((known: Field): boolean => known.key === field.key);
    if (position < 0) append(fields, field);
    else fields[position] = field;
    return this;
  }

  appendHeader(name: string, value: unknown): this {
    if (this._header !== null) throw alreadySent("append");
    validateHeaderName(name);
    toFieldValue(name, value);
    const known = this._find(name.toLowerCase());
    if (known === undefined) return this.setHeader(name, value);
    known.value = [known.value, value].flat();
    return this;
  }

  setHeaders(fields: any): this {
    if (typeof fields?.get !== "function") throw wrongKind("headers", "an instance of Headers or Map", fields);
    const cookies: unknown[] = [];
    for (const [name, value] of fields) {
      if (name === "set-cookie") append(cookies, value);
      else this.setHeader(name, value);
    }
    return cookies.length === 0 ? this : this.setHeader("set-cookie", cookies.flat());
  }

  getHeader(name: unknown): any {
    return this._find(requireString(name, "name").toLowerCase())?.value;
  }

  hasHeader(name: unknown): boolean {
    return this._find(requireString(name, "name").toLowerCase()) !== undefined;
  }

  removeHeader(name: unknown): void {
    const key = requireString(name, "name").toLowerCase();
    if (this._header !== null) throw alreadySent("remove");
    if (key === "date") this.sendDate = false;
    if (key === "connection") this._stated |= CONNECTION;
    this._fields = this._fields?.filter((field: Field): boolean => field.key !== key);
  }

  getHeaderNames(): string[] {
    return this._fields?.map((field: Field): string => field.key) ?? [];
  }

  getRawHeaderNames(): string[] {
    return this._fields?.map((field: Field): string => field.name) ?? [];
  }

  getHeaders(): object {
    const all = createObject(null);
    for (const { key, value } of this._fields ?? []) all[key] = value;
    return all;
  }

  /** Notes what a field says about the message. */
  _line(name: string, value: unknown): string {
    const text = toFieldValue(name, value);
    const size = name.length;
    const key = size === 4 || size === 7 || size === 10 || size === 14 || size === 17 ? name.toLowerCase() : "";
    if (key === "content-length") {
      this._stated |= FRAMING;
    } else if (key === "connection") {
      this._stated |= CONNECTION;
      if (hasToken(text, "close")) this.shouldKeepAlive = false;
    } else if (key === "transfer-encoding") {
      this._stated |= FRAMING;
      this.chunkedEncoding ||= hasToken(text, "chunked");
    } else if (key !== "") {
      this._stated |= key === "date" ? DATE : key === "keep-alive" ? KEEP_ALIVE : key === "trailer" ? TRAILER : 0;
    }
    return `${name}: ${text}\r\n`;
  }

  _lines(name: string, value: unknown): string {
    if (!isArray(value)) return this._line(name, value);
    if (name.toLowerCase() === "cookie") return this._line(name, value.join("; "));
    return value.map((each: unknown): string => this._line(name, each)).join("");
  }

  _framingLine(): string {
    if ((this._stated & FRAMING) !== 0 || !this._hasBody) return "";
    if (!this.useChunkedEncodingByDefault) {
      this.shouldKeepAlive = false;
      return "";
    }
    const length = this._contentLength;
    if (length !== null && (this._stated & TRAILER) === 0) return `Content-Length: ${length}\r\n`;
    this.chunkedEncoding = true;
    return "Transfer-Encoding: chunked\r\n";
  }

  /** `given` takes the place of the fields that were set one by one. */
  _fixHead(firstLine: string, given: unknown): void {
    let head = firstLine;
    const fields = this._fields;
    if (given !== undefined) {
      forEachField(given, (name: string, value: unknown): void => {
        validateHeaderName(name);
        head += this._lines(name, value);
      });
    } else if (fields !== undefined) {
      for (let index = 0; index < fields.length; index++) {
        head += this._lines(elementAt(fields, index).name, elementAt(fields, index).value);
      }
    }
    if (this.sendDate && (this._stated & DATE) === 0) head += currentDateLine();
    const framing = this._framingLine();
    if ((this._stated & CONNECTION) === 0) {
      head += this.shouldKeepAlive ? "Connection: keep-alive\r\n" : "Connection: close\r\n";
      if (this.shouldKeepAlive && (this._stated & KEEP_ALIVE) === 0) head += this._keepAliveLine;
    }
    this._header = `${head}${framing}\r\n`;
  }
}
