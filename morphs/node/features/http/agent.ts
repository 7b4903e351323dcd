/** A pool of connections for each host. @sharedFile */

import { append, createObject } from "morph:intrinsics";
import { EventEmitter } from "../emitter/emitter.ts";
import { connect } from "../net/module.ts";
import { enqueueTick } from "../timers/loop.ts";
import type { ClientRequest } from "./client_request.ts";

type Lists = Record<string, any[] | undefined>;

function add(lists: Lists, name: string, item: unknown): void {
  append((lists[name] ??= []), item);
}

function remove(lists: Lists, name: string, item: unknown): void {
  const left = lists[name]?.filter((other: unknown): boolean => other !== item) ?? [];
  if (left.length > 0) lists[name] = left;
  else delete lists[name];
}

/** An idle socket's failure concerns no request. It closes, and so leaves the pool. */
function ignore(): void {}

/** @callable */
export class Agent extends EventEmitter {
  defaultPort: number = 80;
  protocol: string = "http:";
  options: any;
  keepAlive: boolean;
  keepAliveMsecs: number;
  maxSockets: number;
  maxFreeSockets: number;
  maxTotalSockets: number;
  scheduling: string;
  totalSocketCount: number = 0;
  readonly sockets: Lists = createObject(null);
  readonly freeSockets: Lists = createObject(null);
  /** Those that wait for a socket. */
  readonly requests: Lists = createObject(null);

  constructor(options?: any) {
    super();
    this.options = { noDelay: true, ...options };
    this.keepAlive = !!options?.keepAlive;
    this.keepAliveMsecs = options?.keepAliveMsecs || 1000;
    this.maxSockets = options?.maxSockets || Infinity;
    this.maxFreeSockets = options?.maxFreeSockets || 256;
    this.maxTotalSockets = options?.maxTotalSockets || Infinity;
    this.scheduling = options?.scheduling ?? "lifo";
  }

  getName(options: any = {}): string {
    const path = options.socketPath ? `:${options.socketPath}` : "";
    return `${options.host || "localhost"}:${options.port ?? ""}:${options.family ? `:${options.family}` : ""}${path}`;
  }

  createConnection(options: unknown, _ready?: unknown): any {
    return connect(options);
  }

  addRequest(request: ClientRequest, given: any): void {
    const options = { ...given, ...this.options, path: given.socketPath, signal: undefined };
    const name = this.getName(options);
    const idle = this.freeSockets[name]?.filter((socket: any): boolean => socket.writable && socket.readable);
    const socket = idle?.at(this.scheduling === "fifo" ? 0 : -1);
    if (socket !== undefined) {
      remove(this.freeSockets, name, socket);
      add(this.sockets, name, socket);
      request.reusedSocket = true;
      request.onSocket(socket.ref());
    } else if (this._hasRoom(name)) {
      this._open(name, request, options);
    } else {
      add(this.requests, name, { request, options });
    }
  }

  _hasRoom(name: string): boolean {
    return (this.sockets[name]?.length ?? 0) < this.maxSockets && this.totalSocketCount < this.maxTotalSockets;
  }

  _open(name: string, request: ClientRequest, options: unknown): void {
    let isSettled = false;
    const ready = (error: unknown, socket: any): void => {
      if (isSettled) return;
      isSettled = true;
      if (error) return enqueueTick((): void => request._fail(error));
      this._enrol(name, socket);
      request.onSocket(socket);
    };
    const socket = this.createConnection(options, ready);
    if (socket) ready(undefined, socket);
  }

  _enrol(name: string, socket: any): void {
    const onFree = (): void => this._reuse(name, socket);
    const onTimeout = (): void => {
      if (this.freeSockets[name]?.includes(socket)) socket.destroy();
    };
    const onGone = (): void => {
      socket.off("free", onFree).off("timeout", onTimeout).off("error", ignore);
      socket.off("close", onGone).off("agentRemove", onGone);
      this.totalSocketCount--;
      remove(this.sockets, name, socket);
      remove(this.freeSockets, name, socket);
      this._serveWaiting();
    };
    this.totalSocketCount++;
    add(this.sockets, name, socket);
    socket.on("free", onFree).on("timeout", onTimeout).on("error", ignore);
    socket.on("close", onGone).on("agentRemove", onGone);
  }

  _serveWaiting(): void {
    for (const name of Object.keys(this.requests)) {
      const waiting = this.requests[name]?.[0];
      if (!this._hasRoom(name)) continue;
      remove(this.requests, name, waiting);
      return this._open(name, waiting.request, waiting.options);
    }
  }

  _reuse(name: string, socket: any): void {
    if (!socket.writable) return void socket.destroy();
    const waiting = this.requests[name]?.[0];
    if (waiting !== undefined) {
      remove(this.requests, name, waiting);
      waiting.request.reusedSocket = true;
      return waiting.request.onSocket(socket);
    }
    const isCrowded = (this.freeSockets[name]?.length ?? 0) >= this.maxFreeSockets;
    if (!this.keepAlive || isCrowded || Object.keys(this.requests).length > 0) return void socket.destroy();
    remove(this.sockets, name, socket);
    add(this.freeSockets, name, socket);
    socket.unref();
  }

  destroy(): void {
    for (const lists of [this.freeSockets, this.sockets]) {
      for (const socket of Object.values(lists).flat()) socket.destroy();
    }
  }
}
