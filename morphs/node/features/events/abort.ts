import { append, call, define, wellKnownSymbol } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import { toStringTag } from "../../../core/features/symbol/symbol.ts";
import { setTimeout } from "../timers/timeouts.ts";
import { DOMException } from "./dom_exception.ts";
import { Event, EventTarget } from "./events.ts";

/** `undefined` until the signal is aborted. */
const reasonSlot = wellKnownSymbol("#abortReason");
/** The signals that `AbortSignal.any` made from this one. */
const followersSlot = wellKnownSymbol("#followers");

/** Only this module can pass it, so only this module can make signals. */
function permit(): void {}

function orDefault(reason: unknown): unknown {
  return reason === undefined ? new DOMException("This operation was aborted", "AbortError") : reason;
}

/** All the signals are marked before any listener runs. */
function abort(signal: any, reason: unknown): void {
  const pending: any[] = [signal];
  const marked: any[] = [];
  for (const next of pending) {
    if (next[reasonSlot] !== undefined) continue;
    next[reasonSlot] = reason;
    append(marked, next);
    for (const follower of next[followersSlot]) append(pending, follower);
    next[followersSlot] = [];
  }
  for (const next of marked) next.dispatchEvent(new Event("abort"));
}

function callHandler(this: AbortSignal, event: Event): void {
  const handler: any = this.onabort;
  if (typeof handler === "function") call(handler, this, event);
}

export class AbortSignal extends EventTarget {
  #handler: unknown = null;

  constructor(permission?: unknown) {
    super();
    if (permission !== permit) morph_throw_type_error("Illegal constructor");
    define(this, reasonSlot, undefined, 1);
    define(this, followersSlot, [], 1);
  }

  static abort(reason?: unknown): AbortSignal {
    const signal: any = new AbortSignal(permit);
    signal[reasonSlot] = orDefault(reason);
    return signal;
  }

  static timeout(delay: unknown): AbortSignal {
    const signal = new AbortSignal(permit);
    const expire = (): void => abort(signal, new DOMException("The operation was aborted due to timeout", "TimeoutError"));
    (setTimeout(expire, delay) as any).unref();
    return signal;
  }

  static any(signals: Iterable<any>): AbortSignal {
    const sources = [...signals];
    for (const source of sources) if (source[reasonSlot] !== undefined) return AbortSignal.abort(source[reasonSlot]);
    const signal = new AbortSignal(permit);
    for (const source of sources) append(source[followersSlot], signal);
    return signal;
  }

  get aborted(): boolean {
    return (this as any)[reasonSlot] !== undefined;
  }

  get reason(): unknown {
    return (this as any)[reasonSlot];
  }

  get onabort(): unknown {
    return this.#handler;
  }

  set onabort(handler: unknown) {
    this.#handler = handler;
    this.addEventListener("abort", callHandler);
  }

  throwIfAborted(this: any): void {
    if (this[reasonSlot] !== undefined) throw this[reasonSlot];
  }

  /** @prototype */
  [toStringTag]: string = "AbortSignal";
}

export class AbortController {
  readonly #signal: AbortSignal = new AbortSignal(permit);

  get signal(): AbortSignal {
    return this.#signal;
  }

  abort(reason?: unknown): void {
    abort(this.#signal, orDefault(reason));
  }

  /** @prototype */
  [toStringTag] = "AbortController";
}
