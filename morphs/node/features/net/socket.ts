/** `net.Socket`: a duplex stream over a channel. @sharedFile */

import { isObject, trunc } from "morph:intrinsics";
import {
  morph_socket_reset_on_close,
  morph_socket_set_keep_alive,
  morph_socket_set_no_delay,
  morph_socket_shutdown,
} from "morph:runtime";
import { copyOf, fromString } from "../buffer/creation.ts";
import { LATIN1, UTF8, requireEncoding } from "../buffer/encodings.ts";
import { requireFunction, requireNumber } from "../errors/arguments.ts";
import { codedError, codedTypeError, outOfRange } from "../errors/coded.ts";
import { errnoError } from "../errors/system.ts";
import { Channel, ECANCELED, type Receiver } from "../io/channel.ts";
import { afterImmediates } from "../io/poller.ts";
import { Duplex, initializeDuplex } from "../stream/duplex.ts";
import type { Done } from "../stream/errors.ts";
import { clearTimeout, setTimeout } from "../timers/timeouts.ts";
import { type Endpoint, endpointOf, isPath } from "./addresses.ts";
import { Dialing } from "./dialing.ts";

const CLOSED_EARLY = "Socket closed before the connection was established";

/** The arguments of `connect`, in any of their forms. */
export function connectOptions(values: any[]): any {
  const first = values[0];
  if (isObject(first) && typeof first !== "function") return first;
  if (isPath(first)) return { path: first };
  return { port: first, host: typeof values[1] === "string" ? values[1] : undefined };
}

export function putEncoded(channel: Channel, chunk: unknown, name: unknown): void {
  const encoding = typeof chunk === "string" ? requireEncoding(name) : UTF8;
  if (encoding === UTF8 || encoding === LATIN1) channel.put(chunk, encoding === LATIN1);
  else channel.put(fromString(`${chunk}`, encoding), false);
}

function streamOptions(options: any): object {
  if (options?.fd !== undefined || options?.onread !== undefined) {
    throw codedTypeError("ERR_INVALID_ARG_VALUE", "Morph has no `fd` or `onread` option for a socket");
  }
  return {
    allowHalfOpen: !!options?.allowHalfOpen,
    emitClose: false,
    decodeStrings: false,
    readable: options?.readable,
    writable: options?.writable,
    highWaterMark: options?.highWaterMark,
    readableHighWaterMark: options?.readableHighWaterMark,
    writableHighWaterMark: options?.writableHighWaterMark,
    signal: options?.signal,
  };
}

/** @callable */
export class Socket extends Duplex {
  connecting: boolean = false;
  timeout: number | undefined = undefined;
  server: any = null;
  /** Kept after it is closed, for its counts. */
  _channel: Channel | undefined = undefined;
  /** Takes what is read, in place of the readable side. The end of input still goes there. */
  _tap: Receiver | undefined = undefined;
  _dialing: Dialing | undefined = undefined;
  /** A write or the end, which waits for the connection. */
  _held: Done | undefined = undefined;
  _timer: any = undefined;
  _peer: Endpoint | undefined = undefined;
  _keepsRunning: boolean = true;
  _noDelay: boolean = false;
  /** Seconds. */
  _keepAlive: number | undefined = undefined;

  constructor(options?: any) {
    super(streamOptions(options));
    this._noDelay = !!options?.noDelay;
    if (options?.keepAlive) this._keepAlive = trunc((options.keepAliveInitialDelay ?? 0) / 1000);
  }

  /** The descriptor, while the connection is open. */
  _descriptor(): number | undefined {
    return this._channel === undefined || this._channel.isClosed ? undefined : this._channel.descriptor;
  }

  _createChannel(descriptor: number, receiver: Receiver): Channel {
    return new Channel(descriptor, receiver);
  }

  _attach(descriptor: number): void {
    const channel = this._createChannel(descriptor, (bytes: Uint8Array, count: number): void => {
      this._timer?.refresh();
      if (count < 0) this.destroy(errnoError(count, "read"));
      else if (count === 0) this._reachEnd();
      else if (this._tap !== undefined) this._tap(bytes, count);
      else if (!this.push(copyOf(bytes, 0, count))) channel.setReading(false);
    });
    this._channel = channel;
    channel.watcher.setKeepsRunning(this._keepsRunning);
    if (this._noDelay) this.setNoDelay(true);
    if (this._keepAlive !== undefined) this.setKeepAlive(true, this._keepAlive * 1000);
  }

  _reachEnd(): void {
    this.push(null);
    this.read(0);
  }

  _connected(descriptor: number): void {
    this._dialing = undefined;
    this.connecting = false;
    this._attach(descriptor);
    this._timer?.refresh();
    this._release(undefined);
    this.emit("connect");
    this.emit("ready");
    if (this._readableState.reading) this._read();
    else if (!this.isPaused()) this.read(0);
  }

  _release(error: unknown): void {
    const held = this._held;
    this._held = undefined;
    held?.(error);
  }

  connect(...values: any[]): this {
    const listener = values.at(-1);
    if (typeof listener === "function") this.once("connect", listener);
    if (this._readableState.life.errored?.name === "AbortError") return this;
    if (this.destroyed) initializeDuplex(this, streamOptions({ allowHalfOpen: this.allowHalfOpen }));
    const dialing = new Dialing(this);
    dialing.start(connectOptions(values));
    this._channel = undefined;
    this._peer = undefined;
    this._dialing = dialing;
    this.connecting = true;
    return this;
  }

  _read(): void {
    if (!this._readableState.ended) this._channel?.setReading(true);
  }

  _writev(writes: { chunk: unknown; encoding: string }[], done: Done): void {
    if (this.connecting) {
      this._held = (error: unknown): void => (error ? done(error) : this._writev(writes, done));
      return;
    }
    const channel = this._channel;
    if (channel === undefined) return done(codedError("ERR_SOCKET_CLOSED", "Socket is closed"));
    for (const { chunk, encoding } of writes) putEncoded(channel, chunk, encoding);
    channel.flush((errno: number): void => {
      this._timer?.refresh();
      done(errno < 0 ? errnoError(errno, "write") : undefined);
    });
  }

  _final(done: Done): void {
    if (this.connecting) {
      this._held = (error: unknown): void => (error ? done(error) : this._final(done));
      return;
    }
    const channel = this._channel;
    if (channel === undefined) return done();
    channel.sayGoodbye();
    channel.flush((): void => {
      if (!channel.isClosed) morph_socket_shutdown(channel.descriptor | 0);
      afterImmediates((): void => done());
    });
  }

  _destroy(error: unknown, done: Done): void {
    const channel = this._channel;
    this.connecting = false;
    clearTimeout(this._timer);
    this._timer = undefined;
    this._dialing?.cancel();
    this._dialing = undefined;
    channel?.close();
    afterImmediates((): void => {
      channel?.release(ECANCELED);
      if (this._held !== undefined) this._release(codedError("ERR_SOCKET_CLOSED_BEFORE_CONNECTION", CLOSED_EARLY));
      this.emit("close", !!error);
    });
    done(error);
    this.server?._forget();
  }

  destroySoon(): void {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once("finish", (): void => void this.destroy());
  }

  resetAndDestroy(): this {
    if (this.connecting) return this.once("connect", (): void => void this.resetAndDestroy());
    const descriptor = this._descriptor();
    if (descriptor !== undefined) morph_socket_reset_on_close(descriptor | 0);
    return this.destroy();
  }

  setTimeout(duration: unknown, listener?: unknown): this {
    if (this.destroyed) return this;
    const delay = requireNumber(duration, "msecs");
    if (!(delay >= 0 && delay < Infinity)) throw outOfRange("msecs", "a non-negative finite number", delay);
    this.timeout = delay;
    clearTimeout(this._timer);
    this._timer = delay === 0 ? undefined : setTimeout((): void => void this.emit("timeout"), delay);
    this._timer?.unref();
    if (listener === undefined) return this;
    const action = requireFunction(listener, "callback");
    return delay === 0 ? this.removeListener("timeout", action) : this.once("timeout", action);
  }

  setNoDelay(isOn: unknown = true): this {
    const descriptor = this._descriptor();
    this._noDelay = !!isOn;
    if (descriptor !== undefined) morph_socket_set_no_delay(descriptor | 0, !!isOn);
    return this;
  }

  setKeepAlive(isOn?: unknown, delay: number = 0): this {
    const descriptor = this._descriptor();
    const seconds = (delay / 1000) | 0;
    this._keepAlive = isOn ? seconds : undefined;
    if (descriptor !== undefined) morph_socket_set_keep_alive(descriptor | 0, !!isOn, seconds);
    return this;
  }

  ref(): this {
    this._keepsRunning = true;
    this._channel?.watcher.setKeepsRunning(true);
    return this;
  }

  unref(): this {
    this._keepsRunning = false;
    this._channel?.watcher.setKeepsRunning(false);
    return this;
  }

  _endpoint(isPeer: boolean): Endpoint | undefined {
    const descriptor = this._descriptor();
    if (!isPeer) return descriptor === undefined ? undefined : endpointOf(descriptor, false);
    if (descriptor !== undefined) this._peer ??= endpointOf(descriptor, true);
    return this._peer;
  }

  address(): object {
    return this._endpoint(false) ?? {};
  }

  get localAddress(): string | undefined {
    return this._endpoint(false)?.address;
  }

  get localFamily(): string | undefined {
    return this._endpoint(false)?.family;
  }

  get localPort(): number | undefined {
    return this._endpoint(false)?.port;
  }

  get remoteAddress(): string | undefined {
    return this._endpoint(true)?.address;
  }

  get remoteFamily(): string | undefined {
    return this._endpoint(true)?.family;
  }

  get remotePort(): number | undefined {
    return this._endpoint(true)?.port;
  }

  get bytesRead(): number {
    return this._channel?.bytesRead ?? 0;
  }

  get bytesWritten(): number {
    return this._channel?.bytesWritten ?? this.writableLength;
  }

  get bufferSize(): number {
    return this.writableLength;
  }

  get pending(): boolean {
    return this._descriptor() === undefined;
  }

  get readyState(): string {
    if (this.connecting) return "opening";
    if (this.readable) return this.writable ? "open" : "readOnly";
    return this.writable ? "writeOnly" : "closed";
  }
}
