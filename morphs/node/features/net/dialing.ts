/** Makes a socket's connection, by trying each address of its host in turn. @sharedFile */

import { append, elementAt, isArray } from "morph:intrinsics";
import { morph_io_close, morph_socket_connect, morph_socket_error } from "morph:runtime";
import { requireString } from "../errors/arguments.ts";
import { codedTypeError, withCode } from "../errors/coded.ts";
import { WRITABLE, Watcher } from "../io/poller.ts";
import { enqueueTick } from "../timers/loop.ts";
import { clearTimeout, setTimeout } from "../timers/timeouts.ts";
import { NO_PORT, addressError, ipVersion, lookUp, requirePort } from "./addresses.ts";
import type { Socket } from "./socket.ts";

const ETIMEDOUT = -110;
/** How long an address gets, in milliseconds, when there is another to try. */
const ATTEMPT_TIME = 500;

export class Dialing {
  readonly socket: Socket;
  readonly errors: any[] = [];
  port: number = NO_PORT;
  addresses: string[] = [];
  watcher: Watcher | undefined = undefined;
  timer: unknown = undefined;
  isCancelled: boolean = false;

  constructor(socket: Socket) {
    this.socket = socket;
  }

  start(options: any): void {
    if (options.path) return this.tryAll([requireString(options.path, "options.path")]);
    if (options.port === undefined) {
      throw codedTypeError("ERR_MISSING_ARGS", 'The "options" or "port" or "path" argument must be specified');
    }
    if (options.localAddress || options.localPort) {
      throw codedTypeError("ERR_INVALID_ARG_VALUE", "Morph cannot choose a connection's local address or port");
    }
    this.port = requirePort(options.port, "Port");
    const host = requireString(options.host || "localhost", "options.host");
    if (ipVersion(host) !== 0) return enqueueTick((): void => this.tryAll([host]));
    const found = (error: unknown, addresses: string[]): void => {
      if (this.isCancelled) return;
      if (error) this.socket.emit("lookup", error, undefined, undefined, host);
      for (const address of addresses) this.socket.emit("lookup", null, address, ipVersion(address), host);
      if (error) this.socket.destroy(error);
      else this.tryAll(addresses);
    };
    const version = options.family === "IPv4" ? 4 : options.family === "IPv6" ? 6 : (options.family ?? 0);
    if (options.lookup === undefined) return lookUp(host, version, found);
    options.lookup(host, { family: options.family, all: true }, (error: unknown, answer: any): void => {
      const addresses = isArray(answer) ? answer.map((entry: any): string => `${entry.address}`) : [`${answer}`];
      enqueueTick((): void => found(error, error ? [] : addresses));
    });
  }

  tryAll(addresses: string[]): void {
    this.addresses = addresses;
    if (!this.isCancelled) this.tryNext();
  }

  tryNext(): void {
    const errors = this.errors;
    if (errors.length >= this.addresses.length) {
      const error = errors.length === 1 ? errors[0] : withCode(new AggregateError(errors), errors[0]?.code);
      return enqueueTick((): void => void this.socket.destroy(error));
    }
    const descriptor = morph_socket_connect(`${elementAt(this.addresses, errors.length)}`, this.port | 0);
    if (descriptor < 0) return this.fail(descriptor);
    const watcher = new Watcher(descriptor, (): void => {
      const errno = morph_socket_error(descriptor);
      if (errno < 0) return this.fail(errno);
      this.stopWaiting();
      this.socket._connected(descriptor);
    });
    this.watcher = watcher;
    watcher.watch(WRITABLE);
    const isLast = errors.length === this.addresses.length - 1;
    if (!isLast) this.timer = setTimeout((): void => this.fail(ETIMEDOUT), ATTEMPT_TIME);
  }

  stopWaiting(): void {
    clearTimeout(this.timer);
    this.watcher?.watch(0);
    this.watcher = undefined;
  }

  abandon(): void {
    const watcher = this.watcher;
    this.stopWaiting();
    if (watcher !== undefined) morph_io_close(watcher.descriptor | 0);
  }

  fail(errno: number): void {
    this.abandon();
    append(this.errors, addressError(errno, "connect", elementAt(this.addresses, this.errors.length), this.port));
    this.tryNext();
  }

  cancel(): void {
    this.isCancelled = true;
    this.abandon();
  }
}
