/** One connection of a server. It takes a request only once the one before is answered. @sharedFile */

import { floor } from "morph:intrinsics";
import { morph_clock_steady, morph_http_unread, morph_http_word } from "morph:runtime";
import { codedError } from "../errors/coded.ts";
import { enqueueTick } from "../timers/loop.ts";
import type { IncomingMessage } from "./incoming.ts";
import {
  Connection,
  EXPECTS_CONTINUE,
  EXPECTS_OTHER,
  HAS_HOST,
  KEEP_ALIVE,
  UPGRADE,
  VERSION_1_1,
  connectionReset,
  parseError,
} from "./parser.ts";
import type { ServerResponse } from "./response.ts";
import type { Server } from "./server.ts";

const EXPECTATION_FAILED = 417;

function refusalFor(code: unknown): string {
  if (code === "HPE_HEADER_OVERFLOW") return "431 Request Header Fields Too Large";
  return code === "ERR_HTTP_REQUEST_TIMEOUT" ? "408 Request Timeout" : "400 Bad Request";
}

export class ServerConnection extends Connection {
  readonly server: Server;
  readonly removeListeners: () => void;
  response: ServerResponse | undefined = undefined;
  /** Between a response and the first byte of the next request. */
  isIdle: boolean = false;
  /** When the idle time or the request began. */
  since: number = morph_clock_steady();
  requestCount: number = 0;
  hasFailed: boolean = false;

  constructor(server: Server, socket: any) {
    super(socket, false, server.maxHeaderSize);
    this.server = server;
    const onEnd = (): void => this.reachEnd();
    const onClose = (): void => this.close();
    const onError = (error: Error): void => this.reject(error);
    const onTimeout = (): void => this.timeOut();
    socket.on("end", onEnd).on("close", onClose).on("error", onError).on("timeout", onTimeout);
    this.removeListeners = (): void => {
      socket.off("end", onEnd).off("close", onClose).off("error", onError).off("timeout", onTimeout);
    };
    if (server.timeout > 0) socket.setTimeout?.(server.timeout);
  }

  receive(bytes: Uint8Array, count: number): void {
    if (this.isIdle) this.since = morph_clock_steady();
    this.isIdle = false;
    super.receive(bytes, count);
  }

  beginMessage(): void {
    const { server, socket, flags } = this;
    const request: IncomingMessage = new server._requestClass(socket);
    this.adopt(request);
    request.method = morph_http_word(this.parser, 0);
    request.url = morph_http_word(this.parser, 1);
    this.isIdle = false;
    if ((flags & UPGRADE) !== 0 && this.upgrade(request)) return;
    const response: ServerResponse = new server._responseClass(request);
    const isLast = ++this.requestCount === server.maxRequestsPerSocket;
    response.socket = socket;
    response._connection = this;
    response.shouldKeepAlive = (flags & KEEP_ALIVE) !== 0 && !isLast;
    response._keepAliveLine = keepAliveLine(server);
    this.response = response;
    this.isHeld = true;
    if ((flags & VERSION_1_1) === 0 || (flags & (HAS_HOST | EXPECTS_CONTINUE | EXPECTS_OTHER)) === HAS_HOST) {
      server.emit("request", request, response);
    } else {
      this.negotiate(request, response);
    }
  }

  negotiate(request: IncomingMessage, response: ServerResponse): void {
    const { server, flags } = this;
    if ((flags & HAS_HOST) === 0 && server.requireHostHeader) {
      response.writeHead(400, ["Connection", "close"]).end();
    } else if ((flags & EXPECTS_OTHER) !== 0) {
      if (!server.emit("checkExpectation", request, response)) response.writeHead(EXPECTATION_FAILED).end();
    } else {
      response._owesContinue = (flags & EXPECTS_CONTINUE) !== 0;
      if (response._owesContinue && server.emit("checkContinue", request, response)) return;
      if (response._owesContinue) response.writeContinue();
      server.emit("request", request, response);
    }
  }

  /** Tells whether the request is dealt with. An upgrade that nothing listens for is an ordinary request. */
  upgrade(request: IncomingMessage): boolean {
    const { server, socket } = this;
    const isTunnel = request.method === "CONNECT";
    if (!isTunnel && server.listenerCount("upgrade") === 0) return false;
    const rest = this.detach();
    this.removeListeners();
    server._release(this);
    if (!server.emit(isTunnel ? "connect" : "upgrade", request, socket, rest)) socket.destroy();
    return true;
  }

  endMessage(): void {
    if (this.response === undefined) this.rest();
  }

  rest(): void {
    this.isIdle = morph_http_unread(this.parser) === 0;
    this.since = morph_clock_steady();
  }

  conclude(response: ServerResponse): void {
    this.response = undefined;
    response._connection = undefined;
    response.socket = null;
    response.req._dump();
    enqueueTick((): void => {
      response._close();
      if (response.req.complete) response.req._connection = undefined;
      if (response.shouldKeepAlive) this.proceed();
      else this.leave();
    });
  }

  /** Closes the connection once what was written has gone. */
  leave(): void {
    if (typeof this.socket.destroySoon === "function") this.socket.destroySoon();
    else this.socket.end();
  }

  proceed(): void {
    this.isHeld = false;
    if (this.incoming !== undefined) return;
    this.rest();
    this.setPaused(false);
    this.pump();
  }

  reachEnd(): void {
    const isCutShort = this.incoming !== undefined || (!this.isHeld && morph_http_unread(this.parser) > 0);
    if (isCutShort) this.reject(parseError("INVALID_EOF_STATE", "Invalid EOF state"));
    else if (this.server.httpAllowHalfOpen && this.response !== undefined) this.response.shouldKeepAlive = false;
    else this.socket.end();
  }

  reject(error: any): void {
    const socket = this.socket;
    if (this.hasFailed) return;
    this.hasFailed = true;
    this.isDetached = true;
    if (this.server.emit("clientError", error, socket)) return;
    if (socket.writable && this.response?._isHeadSent !== true) {
      socket.write(`HTTP/1.1 ${refusalFor(error.code)}\r\nConnection: close\r\n\r\n`);
    }
    socket.destroy(error);
  }

  timeOut(): void {
    const { socket, server } = this;
    const heard = [this.incoming, this.response, server].map((listener: any): boolean =>
      listener?.emit("timeout", socket),
    );
    if (!heard.includes(true)) socket.destroy();
  }

  /** Enforces the server's limits on time. */
  inspect(now: number): void {
    const { keepAliveTimeout, keepAliveTimeoutBuffer, headersTimeout, requestTimeout } = this.server;
    const exceeds = (limit: number): boolean => limit > 0 && now - this.since > limit;
    if (this.isIdle) {
      if (keepAliveTimeout > 0 && exceeds(keepAliveTimeout + keepAliveTimeoutBuffer)) this.socket.destroy();
      return;
    }
    const awaitsHead = this.incoming === undefined && !this.isHeld;
    if (
      (awaitsHead && exceeds(headersTimeout)) ||
      ((awaitsHead || this.incoming !== undefined) && exceeds(requestTimeout))
    ) {
      this.reject(codedError("ERR_HTTP_REQUEST_TIMEOUT", "Request timeout"));
    }
  }

  /** Neither reading a request nor answering one. */
  isUnused(): boolean {
    return this.response === undefined && this.incoming === undefined && morph_http_unread(this.parser) === 0;
  }

  close(): void {
    const response = this.response;
    this.isDetached = true;
    this.response = undefined;
    this.server._release(this);
    (response?.req ?? this.incoming)?.destroy(connectionReset("aborted"));
    response?._close();
  }
}

let cachedTimeout = 0;
let cachedLine = "";

function keepAliveLine({ keepAliveTimeout, maxRequestsPerSocket }: Server): string {
  if (!(keepAliveTimeout > 0)) return "";
  if (maxRequestsPerSocket > 0)
    return `Keep-Alive: timeout=${floor(keepAliveTimeout / 1000)}, max=${maxRequestsPerSocket}\r\n`;
  if (keepAliveTimeout !== cachedTimeout) cachedLine = `Keep-Alive: timeout=${floor(keepAliveTimeout / 1000)}\r\n`;
  cachedTimeout = +keepAliveTimeout;
  return cachedLine;
}
