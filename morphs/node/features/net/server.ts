/** `net.Server`. @sharedFile */

import { isObject } from "morph:intrinsics";
import { morph_io_close, morph_socket_accept, morph_socket_listen, morph_socket_unlink } from "morph:runtime";
import { asyncDispose } from "../../../core/features/symbol/symbol.ts";
import { EventEmitter } from "../emitter/emitter.ts";
import { codedError, wrongValue } from "../errors/coded.ts";
import { errnoError } from "../errors/system.ts";
import { EAGAIN, READABLE, Watcher } from "../io/poller.ts";
import type { Done } from "../stream/errors.ts";
import { enqueueTick } from "../timers/loop.ts";
import { NO_PORT, addressError, endpointOf, ipVersion, isPath, lookUp, requirePort } from "./addresses.ts";
import { Socket } from "./socket.ts";

const DEFAULT_BACKLOG = 511;
const EADDRINUSE = -98;
const ECONNABORTED = -103;

function listenOptions(values: any[]): any {
  const first = values[0];
  if (isObject(first) && typeof first !== "function") return first;
  const backlog = values.slice(1).find((value: unknown): boolean => typeof value === "number");
  if (isPath(first)) return { path: first, backlog };
  const host = typeof values[1] === "string" ? values[1] : undefined;
  return { port: typeof first === "function" ? 0 : first, host, backlog };
}

function open(address: string, port: number, options: any): number {
  const backlog = (options.backlog || DEFAULT_BACKLOG) | 0;
  return morph_socket_listen(address, port | 0, backlog, !!options.ipv6Only, !!options.reusePort);
}

/** @callable */
export class Server extends EventEmitter {
  maxConnections: number | undefined = undefined;
  _connections: number = 0;
  _watcher: Watcher | undefined = undefined;
  _path: string | undefined = undefined;
  _keepsRunning: boolean = true;
  /** Tells a look-up of the host whether the server has been closed since. */
  _attempt: number = 0;
  _options: any;

  constructor(options?: any, listener?: unknown) {
    super();
    this._options = typeof options === "function" ? undefined : options;
    const action = typeof options === "function" ? options : listener;
    if (typeof action === "function") this.on("connection", action);
  }

  get listening(): boolean {
    return this._watcher !== undefined;
  }

  listen(...values: any[]): this {
    if (this._watcher !== undefined) {
      throw codedError("ERR_SERVER_ALREADY_LISTEN", "Listen method has been called more than once without closing.");
    }
    const options = listenOptions(values);
    const listener = values.at(-1);
    if (typeof listener === "function") this.once("listening", listener);
    if (options.signal?.aborted) enqueueTick((): void => void this.close());
    else options.signal?.addEventListener("abort", (): void => void this.close(), { once: true });
    if (!("port" in options)) {
      if (typeof options.path !== "string")
        throw wrongValue("options", options, 'must have the property "port" or "path"');
      this._bind(options.path, NO_PORT, options);
      return this;
    }
    const port = requirePort(options.port ?? 0, "options.port");
    const attempt = ++this._attempt;
    if (!options.host || ipVersion(options.host) !== 0) {
      this._bind(options.host ? `${options.host}` : undefined, port, options);
      return this;
    }
    lookUp(`${options.host}`, 0, (error: unknown, addresses: string[]): void => {
      if (attempt !== this._attempt) return;
      if (error) this.emit("error", error);
      else this._bind(addresses[0], port, options);
    });
    return this;
  }

  /** With no address, it takes both versions of IP where the machine has them. */
  _bind(wanted: string | undefined, port: number, options: unknown): void {
    let address = wanted ?? "::";
    let descriptor = open(address, port, options);
    if (descriptor < 0 && descriptor !== EADDRINUSE && wanted === undefined) {
      address = "0.0.0.0";
      descriptor = open(address, port, options);
    }
    if (descriptor < 0) {
      const error = addressError(descriptor, "listen", address, port);
      return enqueueTick((): void => void this.emit("error", error));
    }
    const watcher = new Watcher(descriptor, (): void => this._accept(descriptor));
    this._watcher = watcher;
    this._path = port === NO_PORT ? address : undefined;
    watcher.setKeepsRunning(this._keepsRunning);
    watcher.watch(READABLE);
    enqueueTick((): void => {
      if (this._watcher === watcher) this.emit("listening");
    });
  }

  _accept(listener: number): void {
    const descriptor = morph_socket_accept(listener | 0);
    if (descriptor === EAGAIN || descriptor === ECONNABORTED) return;
    if (descriptor < 0) return void this.emit("error", errnoError(descriptor, "accept"));
    if (this._connections >= (this.maxConnections ?? Infinity)) return this._drop(descriptor);
    const { allowHalfOpen, noDelay, keepAlive, keepAliveInitialDelay, highWaterMark } = this._options ?? {};
    const socket = this._createSocket({ allowHalfOpen, noDelay, keepAlive, keepAliveInitialDelay, highWaterMark });
    socket.server = this;
    socket._attach(descriptor);
    this._connections++;
    if (this._options?.pauseOnConnect) socket.pause();
    else socket.read(0);
    this.emit("connection", socket);
  }

  _createSocket(options: unknown): Socket {
    return new Socket(options);
  }

  _drop(descriptor: number): void {
    const local = endpointOf(descriptor, false);
    const remote = endpointOf(descriptor, true);
    morph_io_close(descriptor | 0);
    this.emit("drop", {
      localAddress: local?.address,
      localPort: local?.port,
      localFamily: local?.family,
      remoteAddress: remote?.address,
      remotePort: remote?.port,
      remoteFamily: remote?.family,
    });
  }

  _forget(): void {
    this._connections--;
    this._closeIfIdle();
  }

  _closeIfIdle(): void {
    if (this._watcher === undefined && this._connections === 0) enqueueTick((): void => void this.emit("close"));
  }

  address(): unknown {
    if (this._watcher === undefined) return null;
    return this._path ?? endpointOf(this._watcher.descriptor, false);
  }

  /** The connections that are open stay so, and `close` is emitted after the last. */
  close(callback?: unknown): this {
    const watcher = this._watcher;
    this._attempt++;
    this._watcher = undefined;
    if (typeof callback === "function") {
      const refuse = (): void => void callback(codedError("ERR_SERVER_NOT_RUNNING", "Server is not running."));
      this.once("close", watcher === undefined ? refuse : callback);
    }
    if (watcher !== undefined) {
      watcher.watch(0);
      morph_io_close(watcher.descriptor | 0);
      if (this._path !== undefined) morph_socket_unlink(`${this._path}`);
    }
    this._closeIfIdle();
    return this;
  }

  [asyncDispose](): Promise<void> {
    return new Promise((resolve: Done): void => (this.listening ? void this.close((): void => resolve()) : resolve()));
  }

  getConnections(callback: (error: null, count: number) => void): this {
    const count = this._connections;
    enqueueTick((): void => callback(null, count));
    return this;
  }

  ref(): this {
    this._keepsRunning = true;
    this._watcher?.setKeepsRunning(true);
    return this;
  }

  unref(): this {
    this._keepsRunning = false;
    this._watcher?.setKeepsRunning(false);
    return this;
  }
}
