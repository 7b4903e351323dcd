// The exit code, and the events around the end of the process.

import { trunc } from "morph:intrinsics";
import {
  morph_process_before_finish,
  morph_process_exit,
  morph_process_rethrow,
  morph_process_set_status,
} from "morph:runtime";
import { runJobs, setRejectionHandler } from "../../../core/features/promise/jobs.ts";
import { hasWork } from "../timers/loop.ts";
import { withCode, wrongType } from "../errors/coded.ts";
import { emitAll, hasListeners } from "./listeners.ts";

const UNCAUGHT_STATUS = 1;

let exitCode: number | undefined;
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

/** Tells whether anything was listening. @shared */
export function emit(event: string, first: unknown, second: unknown): boolean {
  return hasListeners() && emitAll(event, second === undefined ? [first] : [first, second]);
}

function emitExit(): void {
  if (!hasListeners() || isExiting) return;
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

/** @shared */
function emitRejection(reason: unknown, promise: unknown): boolean {
  return emit("unhandledRejection", reason, promise) || emit("uncaughtException", reason, "unhandledRejection");
}

/** Only a program with listeners needs either hook. */
export function announceTheEnd(): void {
  setRejectionHandler(emitRejection);
  morph_process_before_finish(finish);
}
