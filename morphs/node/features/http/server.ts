/** `http.Server`. One timer enforces the limits on time for all its connections. @sharedFile */

import { min } from "morph:intrinsics";
import { morph_clock_steady } from "morph:runtime";
import { requireInteger, requireObject } from "../errors/arguments.ts";
import { Server as SocketServer } from "../net/server.ts";
import { clearInterval, setInterval } from "../timers/timeouts.ts";
import { IncomingMessage } from "./incoming.ts";
import { ServerResponse } from "./response.ts";
import { ServerConnection } from "./serving.ts";

const MAX_CHECKING_INTERVAL = 1000;

function settingsOf(options: unknown): any {
  return typeof options === "function" ? {} : requireObject(options ?? {}, "options");
}

function amount(options: any, name: string, fallback: number): number {
  return requireInteger(options[name] ?? fallback, name, 0);
}

function serve(this: Server, socket: unknown): void {
  this._serve(socket);
}

/** @callable */
export class Server extends SocketServer {
  timeout: number = 0;
  maxRequestsPerSocket: number = 0;
  maxHeadersCount: number | null = null;
  httpAllowHalfOpen: boolean = false;
  requestTimeout: number;
  headersTimeout: number;
  keepAliveTimeout: number;
  keepAliveTimeoutBuffer: number;
  connectionsCheckingInterval: number;
  maxHeaderSize: number | undefined;
  requireHostHeader: boolean;
  _requestClass: typeof IncomingMessage;
  _responseClass: typeof ServerResponse;
  readonly _served: Set<ServerConnection> = new Set();
  _inspector: any = undefined;

  constructor(options?: unknown, listener?: unknown) {
    super({ noDelay: true, ...settingsOf(options), allowHalfOpen: true });
    const settings = settingsOf(options);
    this.requestTimeout = amount(settings, "requestTimeout", 300000);
    this.headersTimeout = amount(settings, "headersTimeout", min(60000, this.requestTimeout));
    this.keepAliveTimeout = amount(settings, "keepAliveTimeout", 5000);
    this.keepAliveTimeoutBuffer = amount(settings, "keepAliveTimeoutBuffer", 1000);
    this.connectionsCheckingInterval = amount(settings, "connectionsCheckingInterval", 30000);
    this.maxHeaderSize = amount(settings, "maxHeaderSize", 0) || undefined;
    this.requireHostHeader = settings.requireHostHeader !== false;
    this._requestClass = settings.IncomingMessage ?? IncomingMessage;
    this._responseClass = settings.ServerResponse ?? ServerResponse;
    const action = typeof options === "function" ? options : listener;
    if (action !== undefined) this.on("request", action);
    this.on("connection", serve);
  }

  _serve(socket: unknown): void {
    this._served.add(new ServerConnection(this, socket));
    if (this._inspector !== undefined) return;
    const inspect = (): void => {
      const now = morph_clock_steady();
      for (const connection of this._served) connection.inspect(now);
    };
    this._inspector = setInterval(inspect, min(this.connectionsCheckingInterval, MAX_CHECKING_INTERVAL));
    this._inspector.unref();
  }

  _release(connection: ServerConnection): void {
    this._served.delete(connection);
    if (this._served.size > 0) return;
    clearInterval(this._inspector);
    this._inspector = undefined;
  }

  setTimeout(duration: number, listener?: unknown): this {
    this.timeout = duration;
    return listener ? this.on("timeout", listener) : this;
  }

  close(callback?: unknown): this {
    this.closeIdleConnections();
    return super.close(callback);
  }

  closeIdleConnections(): void {
    for (const connection of this._served) {
      if (connection.isUnused() || connection.response?.finished) connection.leave();
    }
  }

  closeAllConnections(): void {
    for (const connection of this._served) connection.socket.destroy();
  }
}
