/** A channel whose bytes travel inside TLS. @sharedFile */

import { append } from "morph:intrinsics";
import {
  morph_io_read,
  morph_outbox_new,
  morph_outbox_put,
  morph_tls_advance,
  morph_tls_failure,
  morph_tls_feed,
  morph_tls_take,
} from "morph:runtime";
import { withCode } from "../errors/coded.ts";
import { Channel, type Receiver, type Sent, readingSlab } from "../io/channel.ts";
import { EAGAIN } from "../io/poller.ts";

// As in `runtime/tls/src/session.rs`.
const HANDSHAKE = 0;
const PEER_CLOSED = 2;
const FAILED = 3;

const CUT_SHORT = "Client network socket disconnected before secure TLS connection was established";

export function failureOf(session: unknown): Error | undefined {
  const code = morph_tls_failure(session, true);
  return code === undefined ? undefined : withCode(new Error(morph_tls_failure(session, false)), code);
}

export class SecureChannel extends Channel {
  readonly session: unknown;
  readonly plain: unknown = morph_outbox_new();
  /** Hears of the end of the handshake, or of a failure at any time. */
  readonly report: (error: Error | undefined) => void;
  phase: number = HANDSHAKE;
  isSecure: boolean = false;
  isLeaving: boolean = false;

  constructor(descriptor: number, receiver: Receiver, session: unknown, report: (error: Error | undefined) => void) {
    super(descriptor, receiver);
    this.session = session;
    this.report = report;
  }

  put(chunk: unknown, isLatin1: boolean): void {
    const size = morph_outbox_put(this.plain, chunk, isLatin1);
    this.unsent += size;
    this.bytesWritten += size;
  }

  sayGoodbye(): void {
    this.isLeaving = true;
  }

  write(): number {
    this.phase = morph_tls_advance(this.session, this.plain, this.outbox, this.isLeaving);
    return super.write();
  }

  flush(sent: Sent): void {
    if (this.isSecure || this.isClosed) super.flush(sent);
    else append((this.waiters ??= []), sent);
  }

  /** Those that wait are waiting for their own bytes, not for the handshake's. */
  send(): void {
    const left = this.write();
    if (this.phase === FAILED) return this.report(failureOf(this.session));
    if (this.phase === HANDSHAKE) return;
    if (!this.isSecure) {
      this.isSecure = true;
      this.report(undefined);
    }
    if (left <= 0 && !this.isBlocked && !this.isClosed) this.release(left);
  }

  read(): void {
    const bytes = readingSlab();
    const count = morph_io_read(this.descriptor | 0, bytes);
    if (count === EAGAIN) return;
    if (count === 0 && !this.isSecure) return this.report(withCode(new Error(CUT_SHORT), "ECONNRESET"));
    if (count <= 0) return this.deliver(bytes, count);
    morph_tls_feed(this.session, bytes, count);
    this.send();
    while (!this.isClosed) {
      const size = morph_tls_take(this.session, bytes);
      if (size > 0 || this.phase === PEER_CLOSED) this.deliver(bytes, size);
      if (size === 0) return;
    }
  }
}
