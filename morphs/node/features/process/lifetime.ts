// The exit code, and the events around the end of the process.

import { append, call, trunc } from "morph:intrinsics";
import {
  morph_process_before_finish,
  morph_process_exit,
  morph_process_rethrow,
  morph_process_set_status,
} from "morph:runtime";
import { runJobs, setRejectionHandler } from "../../../core/features/promise/jobs.ts";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { hasWork } from "../timers/loop.ts";
import { requireFunction, withCode, wrongType } from "./errors.ts";
import { process } from "./process.ts";

interface Listener {
  readonly event: unknown;
  readonly callback: Callback;
  readonly isOnce: boolean;
}

const UNCAUGHT_STATUS = 1;

let exitCode: number | undefined;
/** Never changed in place, so an event goes to those that were listening when it began. */
let listeners: Listener[] | undefined;
let isExiting = false;

function toExitCode(code: unknown): number | undefined {
  if (code === undefined || code === null) return undefined;
  const number = typeof code === "string" && code !== "" && +code === +code ? +code : code;
  if (typeof number !== "number") throw wrongType("code", "number", code);
  if (number - trunc(number) !== 0) {
    const message = `The value of "code" is out of range. It must be an integer. Received ${number}`;
    throw withCode(new RangeError(message), "ERR_OUT_OF_RANGE");
  }
  return number | 0;
}

export function getExitCode(): number | undefined {
  return exitCode;
}

export function setExitCode(code: unknown): void {
  const status = toExitCode(code);
  exitCode = status;
  morph_process_set_status(status ?? 0);
}

function drop(unwanted: Listener | undefined): void {
  listeners = listeners?.filter((listener: Listener): boolean => listener !== unwanted);
}

/** Tells whether anything was listening. */
export function emit(event: string, first: unknown, second: unknown): boolean {
  if (listeners === undefined) return false;
  let wasHeard = false;
  for (const listener of listeners) {
    if (listener.event !== event) continue;
    wasHeard = true;
    if (listener.isOnce) drop(listener);
    if (second === undefined) call(listener.callback, process, first);
    else call(listener.callback, process, first, second);
  }
  return wasHeard;
}

function emitExit(): void {
  if (listeners === undefined || isExiting) return;
  isExiting = true;
  emit("exit", exitCode ?? 0, undefined);
}

export function exit(): never {
  emitExit();
  return morph_process_exit();
}

function runUntilIdle(): void {
  do {
    runJobs();
    emit("beforeExit", exitCode ?? 0, undefined);
    if (!hasWork()) runJobs();
  } while (hasWork());
}

/** Runs when the program has ended, by an exception or not. Listeners may give it more to do. */
function finish(): void {
  for (;;) {
    try {
      morph_process_rethrow();
      runUntilIdle();
      break;
    } catch (error) {
      if (emit("uncaughtException", error, "uncaughtException")) continue;
      setExitCode(UNCAUGHT_STATUS);
      emitExit();
      throw error;
    }
  }
  emitExit();
}

function emitRejection(reason: unknown, promise: unknown): boolean {
  return emit("unhandledRejection", reason, promise) || emit("uncaughtException", reason, "unhandledRejection");
}

export function addListener(event: unknown, callback: unknown, isOnce: boolean): void {
  const listener: Listener = { event, callback: requireFunction(callback, "listener"), isOnce };
  if (typeof event === "string" && event.startsWith("SIG")) {
    throw new Error(`Listening for ${event} is not supported yet; the signal has its default effect`);
  }
  const grown = listeners === undefined ? [] : [...listeners];
  append(grown, listener);
  listeners = grown;
  setRejectionHandler(emitRejection);
  morph_process_before_finish(finish);
}

export function removeListener(event: unknown, callback: unknown): void {
  drop(listeners?.findLast((listener: Listener): boolean => listener.event === event && listener.callback === callback));
}
