/** A client's request, from its options to its end. @sharedFile */

import { isArray } from "morph:intrinsics";
import { Buffer } from "../buffer/buffer.ts";
import { requireString } from "../errors/arguments.ts";
import { abortError, codedTypeError } from "../errors/coded.ts";
import { connect } from "../net/module.ts";
import { enqueueTick } from "../timers/loop.ts";
import { URL } from "../url/url.ts";
import { ClientConnection } from "./asking.ts";
import { forEachField, validateHeaderName } from "./fields.ts";
import type { IncomingMessage } from "./incoming.ts";
import { getGlobalAgent } from "./module.ts";
import { OutgoingMessage } from "./outgoing.ts";
import { connectionReset } from "./parser.ts";

function optionsOfUrl(url: any): object {
  const { protocol, hostname, username, password } = url;
  return {
    protocol,
    hostname: hostname.startsWith("[") ? hostname.slice(1, -1) : hostname,
    port: url.port === "" ? undefined : +url.port,
    path: `${url.pathname}${url.search}`,
    auth: username || password ? `${decodeURIComponent(username)}:${decodeURIComponent(password)}` : undefined,
  };
}

/** From a URL, options, or both. */
export function requestOptions(first: any, second: unknown): any {
  const more = typeof second === "function" ? undefined : (second as object);
  if (typeof first === "string") return { ...optionsOfUrl(new URL(first)), ...more };
  return { ...(first instanceof URL ? optionsOfUrl(first) : typeof first === "function" ? undefined : first), ...more };
}

function requireTarget(path: string): string {
  for (let index = 0; index < path.length; index++) {
    const unit = path.charCodeAt(index);
    if (unit <= 0x20 || unit > 0xff) {
      throw codedTypeError("ERR_UNESCAPED_CHARACTERS", "Request path contains unescaped characters");
    }
  }
  return path;
}

function usuallyLacksBody(method: string): boolean {
  return ["GET", "HEAD", "DELETE", "OPTIONS", "TRACE", "CONNECT"].includes(method);
}

export class ClientRequest extends OutgoingMessage {
  agent: any = undefined;
  method: string = "GET";
  path: string = "/";
  host: string = "localhost";
  protocol: string = "http:";
  res: IncomingMessage | null = null;
  aborted: boolean = false;
  reusedSocket: boolean = false;
  timeout: number | undefined = undefined;
  maxHeaderSize: number | undefined = undefined;
  _connection: ClientConnection | undefined = undefined;
  _hasFailed: boolean = false;

  constructor(url: unknown, settings?: unknown, listener?: unknown) {
    super();
    const options = requestOptions(url, settings);
    const fallback = options._defaultAgent ?? getGlobalAgent();
    if (options.agent === false) this.agent = new fallback.constructor();
    else this.agent = options.agent ?? (options.createConnection ? undefined : fallback);
    const expected = this.agent?.protocol ?? fallback.protocol;
    this.protocol = options.protocol || fallback.protocol;
    if (this.protocol !== expected) {
      throw codedTypeError("ERR_INVALID_PROTOCOL", `Protocol "${this.protocol}" not supported. Expected "${expected}"`);
    }
    validateHeaderName(options.method || "GET", "Method");
    this.method = (options.method || "GET").toUpperCase();
    this.path = requireTarget(`${options.path || "/"}`);
    this.host = requireString(options.hostname || options.host || "localhost", "options.hostname");
    this.timeout = options.timeout;
    this.maxHeaderSize = options.maxHeaderSize;
    this.shouldKeepAlive = this.agent !== undefined && (this.agent.keepAlive || this.agent.maxSockets < Infinity);
    const defaultPort = options.defaultPort || this.agent?.defaultPort || fallback.defaultPort;
    const port = options.port || defaultPort;
    this._setInitialFields(options, +port === defaultPort ? "" : `:${port}`);
    const action = typeof settings === "function" ? settings : listener;
    if (typeof action === "function") this.once("response", action);
    if (options.signal) this._obey(options.signal);
    this._dial({ ...options, host: this.host, port });
  }

  _setInitialFields(options: any, portSuffix: string): void {
    const fields = options.headers ?? {};
    forEachField(fields, (name: string, value: unknown): void => {
      if (isArray(fields)) this.appendHeader(name, value);
      else this.setHeader(name, value);
    });
    if (options.setHost !== false && !this.hasHeader("host")) {
      this.setHeader("Host", `${this.host.includes(":") ? `[${this.host}]` : this.host}${portSuffix}`);
    }
    if (options.auth && !this.hasHeader("authorization")) {
      this.setHeader("Authorization", `Basic ${Buffer.from(options.auth).toString("base64")}`);
    }
    if (this.hasHeader("expect")) this.flushHeaders();
  }

  _obey(signal: any): void {
    const abort = (): void => void this.destroy(abortError(signal.reason));
    if (signal.aborted) return abort();
    signal.addEventListener("abort", abort, { once: true });
    this.once("close", (): void => signal.removeEventListener("abort", abort));
  }

  _dial(options: any): void {
    if (this.destroyed) return;
    if (this.agent !== undefined) return this.agent.addRequest(this, options);
    const ready = (error: unknown, socket: unknown): void => {
      if (error) enqueueTick((): void => this._fail(error));
      else if (socket) this.onSocket(socket);
    };
    ready(undefined, (options.createConnection ?? connect)({ ...options, path: options.socketPath }, ready));
  }

  onSocket(socket: any): void {
    enqueueTick((): void => {
      if (this.socket !== null) return;
      if (!this.destroyed) return void new ClientConnection(this, socket);
      if (this.reusedSocket) socket.emit("free");
      else socket.destroy();
    });
  }

  _implicitHeader(): void {
    if (this._contentLength === 0 && usuallyLacksBody(this.method)) this._hasBody = false;
    this._fixHead(`${this.method} ${requireTarget(`${this.path}`)} HTTP/1.1\r\n`, undefined);
  }

  flushHeaders(): void {
    const isFramed = this.hasHeader("content-length") || this.hasHeader("transfer-encoding");
    if (this._header === null && !isFramed && usuallyLacksBody(this.method)) this._contentLength = 0;
    super.flushHeaders();
  }

  _onSent(): void {
    this._connection?.releaseIfDone();
  }

  /** For a failure before there is a socket. */
  _fail(error: unknown): void {
    if (this._hasFailed) return;
    this._hasFailed = true;
    this.emit("error", error);
    this._close();
  }

  destroy(error?: unknown): this {
    if (this.destroyed) return this;
    if (this._connection !== undefined) return super.destroy(error);
    this.destroyed = true;
    if (this.res !== null) return this;
    enqueueTick((): void =>
      this.aborted && !error ? this._close() : this._fail(error ?? connectionReset("socket hang up")),
    );
    return this;
  }

  abort(): void {
    if (!this.aborted) enqueueTick((): void => void this.emit("abort"));
    this.aborted = true;
    this.destroy();
  }

  setTimeout(duration: number, listener?: unknown): this {
    if (listener) this.once("timeout", listener);
    this.timeout = duration;
    this._connection?.socket.setTimeout(duration);
    return this;
  }

  _withSocket(action: (socket: any) => void): void {
    if (this.socket === null) this.once("socket", action);
    else action(this.socket);
  }

  setNoDelay(isOn?: unknown): void {
    this._withSocket((socket: any): void => socket.setNoDelay(isOn));
  }

  setSocketKeepAlive(isOn?: unknown, delay?: unknown): void {
    this._withSocket((socket: any): void => socket.setKeepAlive(isOn, delay));
  }
}
