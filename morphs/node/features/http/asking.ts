/** A socket's use by one request of a client. @sharedFile */

import { min } from "morph:intrinsics";
import { morph_http_skip_body, morph_http_status, morph_http_unread, morph_http_word } from "morph:runtime";
import { enqueueTick } from "../timers/loop.ts";
import type { ClientRequest } from "./client_request.ts";
import { IncomingMessage } from "./incoming.ts";
import { Connection, ENDS_WITH_CONNECTION, KEEP_ALIVE, connectionReset } from "./parser.ts";

const CONTINUE = 100;
const SWITCHING_PROTOCOLS = 101;
/** An idle socket is given up this many milliseconds before the server says that it will be. */
const SAFETY_MARGIN = 1000;

/** How long the server keeps an idle connection, in milliseconds. */
function promisedTime(response: IncomingMessage): number {
  const hint: string = response.headers["keep-alive"] ?? "";
  return hint.startsWith("timeout=") ? parseInt(hint.slice("timeout=".length)) * 1000 : Infinity;
}

export class ClientConnection extends Connection {
  readonly request: ClientRequest;
  readonly removeListeners: () => void;

  constructor(request: ClientRequest, socket: any) {
    super(socket, true, request.maxHeaderSize);
    this.request = request;
    const onEnd = (): void => this.reachEnd();
    const onClose = (): void => this.close();
    const onError = (error: Error): void => this.reject(error);
    const onTimeout = (): void => this.timeOut();
    socket.on("end", onEnd).on("close", onClose).on("error", onError).on("timeout", onTimeout);
    this.removeListeners = (): void => {
      socket.off("end", onEnd).off("close", onClose).off("error", onError).off("timeout", onTimeout);
      socket.off("data", this.onData);
    };
    socket.setTimeout?.(request.timeout ?? request.agent?.options?.timeout ?? 0);
    request._connection = this;
    request.assignSocket(socket);
  }

  beginMessage(): void {
    const { request, parser } = this;
    const status = morph_http_status(parser);
    const response: any = new IncomingMessage(this.socket);
    this.adopt(response);
    response.statusCode = status;
    response.statusMessage = morph_http_word(parser, 0);
    if (request.method === "HEAD") morph_http_skip_body(parser);
    if (status === SWITCHING_PROTOCOLS || request.method === "CONNECT") return this.upgrade(response);
    if (status < 200) return this.inform(response);
    this.isHeld = true;
    response.req = request;
    request.res = response;
    response.on("close", (): void => {
      if (response.complete) request._close();
    });
    if (!request.emit("response", response)) response._dump();
  }

  inform(response: IncomingMessage): void {
    const { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders } =
      response;
    if (statusCode === CONTINUE) this.request.emit("continue");
    const information = {
      statusCode,
      statusMessage,
      httpVersion,
      httpVersionMajor,
      httpVersionMinor,
      headers,
      rawHeaders,
    };
    this.request.emit("information", information);
  }

  upgrade(response: IncomingMessage): void {
    const { request, socket } = this;
    const event = request.method === "CONNECT" ? "connect" : "upgrade";
    const rest = this.detach();
    request.res = response;
    if (request.listenerCount(event) === 0) return void socket.destroy();
    this.removeListeners();
    request._connection = undefined;
    socket.setTimeout?.(0);
    socket.emit("agentRemove");
    request.emit(event, response, socket, rest);
    request._close();
  }

  endMessage(): void {
    this.releaseIfDone();
  }

  /** Once both messages are whole, the socket is free, even if nothing has read the response yet. */
  releaseIfDone(): void {
    const { request, socket } = this;
    const response = request.res;
    if (response === null || !response.complete || this.isDetached) return;
    const idleTime = min(promisedTime(response) - SAFETY_MARGIN, request.agent?.options?.timeout || Infinity);
    const isKept = request.shouldKeepAlive && (this.flags & (KEEP_ALIVE | ENDS_WITH_CONNECTION)) === KEEP_ALIVE;
    const isReusable = isKept && !(idleTime <= 0) && morph_http_unread(this.parser) === 0;
    if (isReusable && !request.writableFinished) return;
    this.isDetached = true;
    response._connection = undefined;
    request._connection = undefined;
    if (!isReusable) return void socket.destroy();
    this.removeListeners();
    // What arrives unasked would pass for the answer to the next request.
    if (socket._tap !== undefined) socket._tap = (): void => void socket.destroy();
    socket.setTimeout?.(idleTime < Infinity ? idleTime : 0);
    enqueueTick((): void => void socket.emit("free"));
  }

  reachEnd(): void {
    const isWhole = (this.flags & ENDS_WITH_CONNECTION) !== 0;
    if (isWhole) this.completeMessage();
    this.socket.destroy();
  }

  reject(error: Error): void {
    const request = this.request;
    this.isDetached = true;
    this.socket.destroy();
    if (request._hasFailed || request.res?.complete) return;
    request._hasFailed = true;
    request.emit("error", error);
  }

  timeOut(): void {
    this.request.emit("timeout");
    this.incoming?.emit("timeout");
  }

  close(): void {
    const { request } = this;
    const response = request.res;
    this.isDetached = true;
    if (response === null) this.reject(connectionReset("socket hang up"));
    else if (!response.complete) response.destroy(connectionReset("aborted"));
    request._close();
  }
}
