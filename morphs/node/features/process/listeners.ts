// The listeners of `process`. A signal is caught while it has one.

import { apply } from "morph:intrinsics";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { requireFunction } from "../errors/arguments.ts";
import { catchSignal, signalName, signalNumber } from "../io/signals.ts";
import { announceTheEnd } from "./lifetime.ts";
import { process } from "./process.ts";

interface Listener {
  readonly event: unknown;
  readonly callback: Callback;
  readonly isOnce: boolean;
}

/** Never changed in place, so an event goes to those that were listening when it began. */
let listeners: Listener[] | undefined;
/** Set once an event may be a signal, so that other programs link nothing for them. */
let reviewSignal: ((event: unknown) => void) | undefined;

export function hasListeners(): boolean {
  return listeners !== undefined;
}

/** @shared */
export function listenersOf(event: unknown): Callback[] {
  const matching = listeners?.filter((listener: Listener): boolean => listener.event === event) ?? [];
  return matching.map((listener: Listener): Callback => listener.callback);
}

/** @shared */
function drop(unwanted: Listener): void {
  listeners = listeners?.filter((listener: Listener): boolean => listener !== unwanted);
  reviewSignal?.(unwanted.event);
}

/** Tells whether anything was listening. @shared */
export function emitAll(event: unknown, values: unknown[]): boolean {
  if (listeners === undefined) return false;
  let wasHeard = false;
  for (const listener of listeners) {
    if (listener.event !== event) continue;
    wasHeard = true;
    if (listener.isOnce) drop(listener);
    apply(listener.callback, process, values.slice());
  }
  return wasHeard;
}

function emitSignal(signal: number): void {
  emitAll(signalName(signal), [signalName(signal), signal]);
}

/** @shared */
function catchIfHeard(event: unknown): void {
  const signal = typeof event === "string" ? signalNumber(event) : 0;
  if (signal > 0) catchSignal(signal, emitSignal, listenersOf(event).length > 0);
}

export function addListener(event: unknown, callback: unknown, isOnce: boolean, isFirst: boolean): void {
  const listener: Listener = { event, callback: requireFunction(callback, "listener"), isOnce };
  const known = listeners ?? [];
  listeners = isFirst ? [listener, ...known] : [...known, listener];
  announceTheEnd();
  if (event === "exit" || event === "beforeExit" || event === "uncaughtException" || event === "unhandledRejection")
    return;
  reviewSignal = catchIfHeard;
  catchIfHeard(event);
}

export function removeListener(event: unknown, callback: unknown): void {
  const found = listeners?.findLast((known: Listener): boolean => known.event === event && known.callback === callback);
  if (found !== undefined) drop(found);
}

export function removeAllListeners(event: unknown): void {
  for (const listener of listeners ?? []) if (event === undefined || listener.event === event) drop(listener);
}
