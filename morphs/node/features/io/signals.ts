/** Signals, by name and by number. Waiting for one does not keep the program running. @sharedFile */

import { append, elementAt } from "morph:intrinsics";
import { morph_io_read, morph_signal_catch, morph_signal_open, morph_signal_send } from "morph:runtime";
import { requireInteger } from "../errors/arguments.ts";
import { codedTypeError } from "../errors/coded.ts";
import { errnoError } from "../errors/system.ts";
import { settle } from "../timers/loop.ts";
import { READABLE, Watcher } from "./poller.ts";

/** Each at the position of its number. */
const NAMES =
  " SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGPIPE SIGALRM " +
  "SIGTERM SIGSTKFLT SIGCHLD SIGCONT SIGSTOP SIGTSTP SIGTTIN SIGTTOU SIGURG SIGXCPU SIGXFSZ SIGVTALRM SIGPROF " +
  "SIGWINCH SIGIO SIGPWR SIGSYS";
const MAX_PROCESS = 2147483647;
const SIGTERM = 15;
export const SIGCHLD = 17;
export const SIGWINCH = 28;

type Handler = (signal: number) => void;

interface Catcher {
  readonly signal: number;
  readonly handler: Handler;
}

/** Never changed in place. */
let catchers: Catcher[] | undefined;

/** Not positive for what names no signal. */
export function signalNumber(name: string): number {
  return NAMES.split(" ").indexOf(name);
}

export function signalName(signal: number): string {
  return NAMES.split(" ")[signal] ?? `SIG${signal}`;
}

/** `SIGTERM` if there is none. */
export function requireSignalNumber(signal: unknown): number {
  if (signal === undefined || signal === null) return SIGTERM;
  const number = typeof signal === "string" && signal !== "" ? signalNumber(signal.toUpperCase()) : signal;
  if (typeof number === "number" && number >= 0 && number === (number | 0)) return number;
  throw codedTypeError("ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`);
}

function openPipe(): Catcher[] {
  const descriptor = morph_signal_open();
  if (descriptor < 0) throw errnoError(descriptor, "uv_signal_start");
  // One at a time, so that an exception loses none.
  const byte = new Uint8Array(1);
  const watcher = new Watcher(descriptor, (): void => {
    while (morph_io_read(descriptor, byte) > 0) {
      const signal = elementAt(byte, 0);
      for (const catcher of catchers ?? []) if (catcher.signal === signal) catcher.handler(signal);
      settle();
    }
  });
  watcher.setKeepsRunning(false);
  watcher.watch(READABLE);
  return [];
}

/** Starts or stops calling `handler`. A signal with no handler left has its former effect again. */
export function catchSignal(signal: number, handler: Handler, isWanted: boolean): void {
  const before = (catchers ??= openPipe());
  const after = before.filter((known: Catcher): boolean => known.signal !== signal || known.handler !== handler);
  if (isWanted) append(after, { signal, handler });
  const concerns = (known: Catcher): boolean => known.signal === signal;
  const isCaught = after.some(concerns);
  const result = isCaught === before.some(concerns) ? 0 : morph_signal_catch(signal | 0, isCaught);
  if (result < 0) throw errnoError(result, "uv_signal_start");
  catchers = after;
}

export function kill(process: any, signal?: unknown): boolean {
  const id = requireInteger(typeof process === "string" ? +process : process, "pid", -MAX_PROCESS, MAX_PROCESS);
  const result = morph_signal_send(id | 0, requireSignalNumber(signal) | 0);
  if (result < 0) throw errnoError(result, "kill");
  return true;
}
