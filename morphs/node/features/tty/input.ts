/** Standard input. It is read only when it is ready, so its descriptor is left blocking. @sharedFile */

import { morph_terminal_exists, morph_terminal_set_raw } from "morph:runtime";
import { copyOf } from "../buffer/creation.ts";
import { requireInteger } from "../errors/arguments.ts";
import { errnoError } from "../errors/system.ts";
import { Channel } from "../io/channel.ts";
import type { Done } from "../stream/errors.ts";
import { Readable } from "../stream/readable.ts";
import { enqueueTick } from "../timers/loop.ts";

const EBADF = -9;

let stdin: ReadStream | undefined;

export class ReadStream extends Readable {
  readonly fd: number;
  readonly #channel: Channel;
  isRaw: boolean = false;
  isTTY: true | undefined;

  constructor(descriptor: unknown, options?: unknown) {
    super(options);
    const fd = requireInteger(descriptor, "fd", 0, 2147483647);
    this.fd = fd;
    this.isTTY = morph_terminal_exists(fd | 0) ? true : undefined;
    this.#channel = new Channel(fd, (bytes: Uint8Array, count: number): void => this.#receive(bytes, count));
  }

  #receive(bytes: Uint8Array, count: number): void {
    if (count === 0 || count === EBADF) this.push(null);
    else if (count < 0) this.destroy(errnoError(count, "read"));
    else if (!this.push(copyOf(bytes, 0, count))) this.#channel.setReading(false);
  }

  _read(): void {
    const state = this._readableState;
    // Reading ahead would undo a pause.
    if (state.refillScheduled && state.flowing === false && !state.readableListening) state.reading = false;
    else this.#channel.setReading(true);
  }

  _destroy(error: unknown, done: Done): void {
    this.#channel.setReading(false);
    done(error);
  }

  /** Paused input does not keep the program running. */
  pause(): this {
    super.pause();
    enqueueTick((): void => {
      const state = this._readableState;
      if (state.flowing !== false || state.readableListening || !this.#channel.isReading) return;
      this.#channel.setReading(false);
      state.reading = false;
    });
    return this;
  }

  ref(): this {
    this.#channel.watcher.setKeepsRunning(true);
    return this;
  }

  unref(): this {
    this.#channel.watcher.setKeepsRunning(false);
    return this;
  }

  /** Programs look for it to tell a terminal from a pipe. */
  get setRawMode(): unknown {
    return this.isTTY ? setRawMode : undefined;
  }
}

function setRawMode(this: ReadStream, isRaw: unknown): ReadStream {
  const result = morph_terminal_set_raw(this.fd | 0, !!isRaw);
  if (result < 0) this.emit("error", errnoError(result, "setRawMode"));
  else this.isRaw = !!isRaw;
  return this;
}

export function standardInput(): ReadStream {
  const stream = stdin ?? new ReadStream(0);
  stdin = stream;
  return stream;
}
