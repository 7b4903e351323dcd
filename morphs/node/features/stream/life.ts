/** What a stream's two sides have in common: its construction, its failure and its end. @sharedFile */

import { append } from "morph:intrinsics";
import { abortError } from "../errors/coded.ts";
import { enqueueTick } from "../timers/loop.ts";
import { type Done, calledTwice } from "./errors.ts";
import { finished } from "./finished.ts";

export class Life {
  constructed: boolean = true;
  destroyed: boolean = false;
  errored: any = null;
  errorEmitted: boolean = false;
  closed: boolean = false;
  closeEmitted: boolean = false;
  autoDestroy: boolean;
  emitClose: boolean;
  /** Calls of `destroy` that wait for `_construct`. */
  postponed: Done[] | undefined = undefined;

  constructor(options: any) {
    this.autoDestroy = options?.autoDestroy !== false;
    this.emitClose = options?.emitClose !== false;
  }
}

/** Packages look for these in `_readableState` and `_writableState`. */
export class Side {
  readonly life: Life;

  constructor(life: Life) {
    this.life = life;
  }

  get constructed(): boolean {
    return this.life.constructed;
  }

  get destroyed(): boolean {
    return this.life.destroyed;
  }

  get errored(): unknown {
    return this.life.errored;
  }

  get errorEmitted(): boolean {
    return this.life.errorEmitted;
  }

  get closed(): boolean {
    return this.life.closed;
  }

  get closeEmitted(): boolean {
    return this.life.closeEmitted;
  }

  get autoDestroy(): boolean {
    return this.life.autoDestroy;
  }

  set autoDestroy(destroys: boolean) {
    this.life.autoDestroy = destroys;
  }

  get emitClose(): boolean {
    return this.life.emitClose;
  }

  set emitClose(emits: boolean) {
    this.life.emitClose = emits;
  }
}

function emitError(stream: any, life: Life, error: unknown): void {
  if (life.errorEmitted) return;
  life.errorEmitted = true;
  stream.emit("error", error);
}

function tearDown(stream: any, life: Life, cause: unknown, callback: unknown): void {
  const done = (error: unknown): void => {
    if (life.closed) return;
    if (error) life.errored ??= error;
    life.closed = true;
    if (typeof callback === "function") callback(error);
    enqueueTick((): void => {
      if (error) emitError(stream, life, error);
      life.closeEmitted = true;
      if (life.emitClose) stream.emit("close");
    });
  };
  try {
    stream._destroy(cause || null, done);
  } catch (error) {
    done(error);
  }
}

export function destroyStream(stream: any, life: Life, cause: unknown, callback: unknown): void {
  if (life.destroyed) {
    if (typeof callback === "function") callback();
    return;
  }
  if (cause) life.errored ??= cause;
  life.destroyed = true;
  if (life.constructed) return tearDown(stream, life, cause, callback);
  append((life.postponed ??= []), (error: unknown): void => tearDown(stream, life, cause || error, callback));
}

/** `isInCall` postpones the event, so that the caller can still listen for it. */
export function fail(stream: any, life: Life, error: unknown, isInCall: boolean): void {
  if (life.destroyed) return;
  if (life.autoDestroy) return void stream.destroy(error);
  life.errored ??= error;
  if (isInCall) enqueueTick((): void => emitError(stream, life, error));
  else emitError(stream, life, error);
}

/** Holds reads and writes back until `_construct` has called back, and then calls `proceed`. */
export function construct(stream: any, life: Life, proceed: () => void): void {
  life.constructed = false;
  const settle = (error: unknown): void => {
    if (life.constructed) return fail(stream, life, error ?? calledTwice(), false);
    life.constructed = true;
    if (life.destroyed) life.postponed?.pop()?.(error);
    else if (error) fail(stream, life, error, true);
    else proceed();
  };
  const done = (error: unknown): void => enqueueTick((): void => settle(error));
  enqueueTick((): void => {
    try {
      stream._construct(done);
    } catch (error) {
      done(error);
    }
  });
}

export function addAbortSignal(signal: any, stream: any): any {
  const abort = (): void => void stream.destroy(abortError(signal.reason));
  if (signal.aborted) {
    abort();
  } else {
    signal.addEventListener("abort", abort, { once: true });
    finished(stream, (): void => signal.removeEventListener("abort", abort));
  }
  return stream;
}

/** Destroys it, and waits until it has closed. */
export function disposeOf(stream: any, isComplete: boolean): Promise<void> {
  const cause = stream.destroyed || isComplete ? null : abortError(undefined);
  stream.destroy(cause);
  return new Promise((resolve: Done, reject: Done): void => {
    finished(stream, (error: unknown): void => (error && error !== cause ? reject(error) : resolve()));
  });
}
