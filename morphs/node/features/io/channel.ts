/** A descriptor that is read when it is ready, and written as it has room. @sharedFile */

import { append } from "morph:intrinsics";
import { morph_io_close, morph_io_read, morph_outbox_new, morph_outbox_put, morph_outbox_send } from "morph:runtime";
import { EAGAIN, READABLE, WRITABLE, Watcher } from "./poller.ts";

/** `count` is 0 at the end, and a negative `errno` for a failure. The next read overwrites the bytes. */
export type Receiver = (bytes: Uint8Array, count: number) => void;
/** Takes 0, or a negative `errno`. */
export type Sent = (errno: number) => void;

export const ECANCELED = -125;
const READ_SIZE = 65536;

let slab: Uint8Array | undefined;

export function readingSlab(): Uint8Array {
  const bytes = slab ?? new Uint8Array(READ_SIZE);
  slab = bytes;
  return bytes;
}

export class Channel {
  readonly descriptor: number;
  readonly watcher: Watcher;
  readonly outbox: unknown = morph_outbox_new();
  receiver: Receiver;
  isReading: boolean = false;
  /** The descriptor took less than it was given. */
  isBlocked: boolean = false;
  isClosed: boolean = false;
  /** How many bytes the outbox holds. */
  unsent: number = 0;
  bytesRead: number = 0;
  bytesWritten: number = 0;
  waiters: Sent[] | undefined = undefined;

  constructor(descriptor: number, receiver: Receiver) {
    this.descriptor = descriptor;
    this.receiver = receiver;
    this.watcher = new Watcher(descriptor, (readiness: number): void => {
      if ((readiness & WRITABLE) !== 0) this.send();
      if ((readiness & READABLE) !== 0 && this.isReading) this.read();
    });
  }

  updateInterest(): number {
    return this.watcher.watch((this.isReading ? READABLE : 0) | (this.isBlocked ? WRITABLE : 0));
  }

  setReading(isReading: boolean): void {
    if (isReading === this.isReading || this.isClosed) return;
    this.isReading = isReading;
    const result = this.updateInterest();
    if (result < 0) this.receiver(readingSlab(), result);
  }

  read(): void {
    const bytes = readingSlab();
    const count = morph_io_read(this.descriptor | 0, bytes);
    if (count !== EAGAIN) this.deliver(bytes, count);
  }

  deliver(bytes: Uint8Array, count: number): void {
    if (count > 0) this.bytesRead += count;
    else this.setReading(false);
    this.receiver(bytes, count);
  }

  /** `chunk` is a string or a typed array. Nothing is written before `flush`. */
  put(chunk: unknown, isLatin1: boolean): void {
    const size = morph_outbox_put(this.outbox, chunk, isLatin1);
    this.unsent += size;
    this.bytesWritten += size;
  }

  /** Calls `sent` once all that was put is written, which may be at once. */
  flush(sent: Sent): void {
    if (this.isClosed) return sent(ECANCELED);
    if (!this.isBlocked) {
      const left = this.write();
      if (left <= 0) return sent(left);
    }
    append((this.waiters ??= []), sent);
  }

  /** Gives how many bytes are left, or a negative `errno`. */
  write(): number {
    const left = morph_outbox_send(this.outbox, this.descriptor | 0);
    if (left >= 0) this.unsent = left;
    this.isBlocked = left > 0;
    this.updateInterest();
    return left;
  }

  send(): void {
    const left = this.write();
    if (left <= 0) this.release(left);
  }

  release(errno: number): void {
    const waiters = this.waiters;
    this.waiters = undefined;
    if (waiters !== undefined) for (const sent of waiters) sent(errno);
  }

  /** What tells the other end that nothing more will be written, besides the shutdown itself. */
  sayGoodbye(): void {}

  /** The caller then releases those that wait. */
  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.isReading = false;
    this.watcher.watch(0);
    morph_io_close(this.descriptor | 0);
  }
}
