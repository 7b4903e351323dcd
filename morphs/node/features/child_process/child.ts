/** `spawn`, and a child's life in the event loop. @sharedFile */

import { append } from "morph:intrinsics";
import { morph_child_wait, morph_signal_send } from "morph:runtime";
import { dispose } from "../../../core/features/symbol/symbol.ts";
import { EventEmitter } from "../emitter/emitter.ts";
import { abortError } from "../errors/coded.ts";
import { SIGCHLD, catchSignal, requireSignalNumber } from "../io/signals.ts";
import { afterImmediates } from "../io/poller.ts";
import { Socket } from "../net/socket.ts";
import { countHandles, enqueueTick } from "../timers/loop.ts";
import { clearTimeout, setTimeout } from "../timers/timeouts.ts";
import { type Command, NONE, exitCodeOf, launch, launchError, signalOf, toCommand } from "./launch.ts";

let running: ChildProcess[] | undefined;

/** Signals merge, so each child is asked. */
function reap(): void {
  for (const child of running ?? []) {
    const outcome = morph_child_wait((child.pid ?? 0) | 0, false);
    if (outcome < 0) continue;
    running = running?.filter((other: ChildProcess): boolean => other !== child);
    child.unref();
    child._isRunning = false;
    // After this turn's reads, so that output usually comes before `exit`.
    afterImmediates((): void => child._end(exitCodeOf(outcome), signalOf(outcome), undefined));
  }
}

export class ChildProcess extends EventEmitter {
  pid: number | undefined = undefined;
  exitCode: number | null = null;
  signalCode: string | null = null;
  killed: boolean = false;
  connected: boolean = false;
  spawnfile: string = "";
  spawnargs: string[] = [];
  stdio: (Socket | null)[] = [];
  stdin: Socket | null = null;
  stdout: Socket | null = null;
  stderr: Socket | null = null;
  _isRunning: boolean = false;
  _keepsRunning: boolean = false;
  /** The process itself and each output must end before `close`. */
  _openParts: number = 1;

  _start(command: Command): void {
    catchSignal(SIGCHLD, reap, true);
    const { pid, ends } = launch(command);
    this.spawnfile = command.file;
    this.spawnargs = command.words;
    this.stdio = ends.map((end: number, position: number): Socket | null => this._open(end, position));
    [this.stdin, this.stdout, this.stderr] = this.stdio;
    if (pid < 0) return enqueueTick((): void => this._end(pid, null, launchError(pid, "spawn", command)));
    this.pid = pid;
    this._isRunning = true;
    append((running ??= []), this);
    this.ref();
    enqueueTick((): void => void this.emit("spawn"));
  }

  _open(descriptor: number, position: number): Socket | null {
    if (descriptor === NONE) return null;
    const socket = new Socket({ readable: position > 0 });
    socket._attach(descriptor);
    if (position === 0) return socket;
    this._openParts++;
    socket.on("close", (): void => this._closePart());
    socket.read(0);
    return socket;
  }

  _end(code: number | null, signal: string | null, error: Error | undefined): void {
    this.exitCode = code;
    this.signalCode = signal;
    this.stdin?.destroy();
    if (error === undefined) this.emit("exit", code, signal);
    else this.emit("error", error);
    // Output that nothing reads would never end.
    enqueueTick((): void => {
      for (const socket of this.stdio) if (socket?.readable && socket.readableFlowing === null) socket.resume();
    });
    this._closePart();
  }

  _closePart(): void {
    if (--this._openParts === 0) this.emit("close", this.exitCode, this.signalCode);
  }

  kill(signal?: unknown): boolean {
    const number = requireSignalNumber(signal);
    if (!this._isRunning || morph_signal_send((this.pid ?? 0) | 0, number | 0) < 0) return false;
    this.killed = true;
    return true;
  }

  ref(): void {
    if (this._keepsRunning || !this._isRunning) return;
    this._keepsRunning = true;
    countHandles(1);
  }

  unref(): void {
    if (this._keepsRunning) countHandles(-1);
    this._keepsRunning = false;
  }

  [dispose](): void {
    if (!this.killed) this.kill();
  }
}

export function start(command: Command): ChildProcess {
  const { timeout, signal, killSignal } = command.options;
  requireSignalNumber(killSignal);
  const child = new ChildProcess();
  child._start(command);
  if (child.pid === undefined) return child;
  const timer = timeout > 0 ? setTimeout((): void => void child.kill(killSignal), timeout) : undefined;
  const abort = (): void => {
    if (child.kill(killSignal)) child.emit("error", abortError(signal.reason));
  };
  if (signal?.aborted) enqueueTick(abort);
  else signal?.addEventListener("abort", abort, { once: true });
  return child.once("exit", (): void => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  });
}

export function spawn(file: unknown, list?: unknown, options?: unknown): ChildProcess {
  return start(toCommand(file, list, options));
}
