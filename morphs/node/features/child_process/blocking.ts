/** `spawnSync` and what is built on it. The event loop stands still meanwhile. @sharedFile */

import { append, isArray, min } from "morph:intrinsics";
import {
  morph_child_wait,
  morph_clock_steady,
  morph_io_close,
  morph_io_read,
  morph_outbox_new,
  morph_outbox_put,
  morph_outbox_send,
  morph_poll_only,
  morph_signal_send,
  morph_socket_shutdown,
} from "morph:runtime";
import { Buffer } from "../buffer/buffer.ts";
import { bytesOf, copyOf, isView } from "../buffer/creation.ts";
import { requireString } from "../errors/arguments.ts";
import { wrongType } from "../errors/coded.ts";
import { readingSlab } from "../io/channel.ts";
import { EAGAIN, READABLE, WRITABLE } from "../io/poller.ts";
import { requireSignalNumber } from "../io/signals.ts";
import { stderr } from "../tty/output.ts";
import { DEFAULT_MAX_BUFFER } from "./collecting.ts";
import { type Command, NONE, exitCodeOf, launch, launchError, signalOf, toCommand } from "./launch.ts";

const ENOBUFS = -105;
const ETIMEDOUT = -110;
/** How often, in milliseconds, a child with a deadline and no pipes is asked whether it has ended. */
const CHECK_INTERVAL = 2;

/** The traffic on a child's pipes. The first is its input. */
class Exchange {
  readonly ends: number[];
  readonly outputs: (unknown[] | null)[];
  readonly outbox: unknown = morph_outbox_new();
  room: number;

  constructor(ends: number[], room: number) {
    this.ends = ends;
    this.outputs = ends.map((end: number, position: number): unknown[] | null =>
      end === NONE || position === 0 ? null : [],
    );
    this.room = room;
  }

  close(position: number): void {
    if (this.ends[position] !== NONE) morph_io_close(this.ends[position] | 0);
    this.ends[position] = NONE;
  }

  advance(position: number): void {
    const end = this.ends[position] | 0;
    if (position === 0) {
      if (morph_outbox_send(this.outbox, end) > 0) return;
      morph_socket_shutdown(end);
      return this.close(0);
    }
    const bytes = readingSlab();
    const count = morph_io_read(end, bytes);
    if (count === EAGAIN) return;
    if (count <= 0) return this.close(position);
    this.outputs[position]?.push(copyOf(bytes, 0, count));
    this.room -= count;
  }

  /** Goes on until every pipe has ended. Gives the `errno` of what cut that short, or 0. */
  complete(deadline: number): number {
    for (;;) {
      const waits: number[] = [];
      for (let position = 0; position < this.ends.length; position++) {
        if (this.ends[position] !== NONE) this.advance(position);
        if (this.ends[position] === NONE) continue;
        append(waits, this.ends[position]);
        append(waits, position === 0 ? WRITABLE : READABLE);
      }
      if (this.room < 0) return ENOBUFS;
      if (waits.length === 0) return 0;
      const delay = deadline - morph_clock_steady();
      if (delay <= 0) return ETIMEDOUT;
      morph_poll_only(new Int32Array(waits), delay);
    }
  }
}

/** -1 if it is still running then. */
function waitUntil(pid: number, deadline: number): number {
  for (;;) {
    const outcome = morph_child_wait(pid | 0, deadline === Infinity);
    const delay = deadline - morph_clock_steady();
    if (outcome >= 0 || delay <= 0) return outcome;
    morph_poll_only(new Int32Array(0), min(delay, CHECK_INTERVAL));
  }
}

function inputOf(options: any): unknown {
  const input = options.input ?? "";
  if (isView(input)) return bytesOf(input);
  if (typeof input === "string")
    return Buffer.from(input, options.encoding === "buffer" ? undefined : options.encoding);
  throw wrongType("options.stdio[0]", "string or an instance of Buffer, TypedArray, or DataView", input);
}

/** Given input takes the place of whatever else was chosen for the first descriptor. */
function withPipedInput({ file, words, options }: Command): Command {
  const stdio = isArray(options.stdio) ? options.stdio.slice(1) : [options.stdio, options.stdio];
  return { file, words, options: { ...options, stdio: ["pipe", ...stdio] } };
}

function run(command: Command): any {
  const options = command.options;
  const input = inputOf(options);
  const killSignal = requireSignalNumber(options.killSignal);
  const { pid, ends } = launch(options.input ? withPipedInput(command) : command);
  const deadline = options.timeout > 0 ? morph_clock_steady() + options.timeout : Infinity;
  const exchange = new Exchange(ends, options.maxBuffer ?? DEFAULT_MAX_BUFFER);
  morph_outbox_put(exchange.outbox, input, false);
  let errno = pid < 0 ? pid : exchange.complete(deadline);
  let outcome = errno < 0 ? -1 : waitUntil(pid, deadline);
  if (pid > 0 && outcome < 0) morph_signal_send(pid | 0, killSignal | 0);
  for (let position = 0; position < ends.length; position++) exchange.close(position);
  if (pid < 0) {
    const error = launchError(pid, "spawnSync", command);
    return { error, status: null, signal: null, output: null, pid: 0, stdout: undefined, stderr: undefined };
  }
  if (outcome < 0) {
    errno ||= ETIMEDOUT;
    outcome = waitUntil(pid, Infinity);
  }
  const isText = options.encoding && options.encoding !== "buffer";
  const output = exchange.outputs.map((chunks: unknown[] | null): unknown => {
    if (chunks === null) return null;
    return isText ? Buffer.concat(chunks).toString(options.encoding) : Buffer.concat(chunks);
  });
  const failure = errno < 0 ? { error: launchError(errno, "spawnSync", command) } : undefined;
  const [status, signal] = [exitCodeOf(outcome), signalOf(outcome)];
  return { ...failure, status, signal, output, pid, stdout: output[1], stderr: output[2] };
}

export function spawnSync(file: unknown, list?: unknown, options?: unknown): unknown {
  return run(toCommand(file, list, options));
}

/** `line` names the command in the error. */
function outputOf(command: Command, line: string): unknown {
  const result = run(command);
  if (command.options.stdio === undefined && result.stderr) stderr.write(result.stderr);
  if (result.error === undefined && result.status === 0) return result.stdout;
  const complaint = result.stderr?.length > 0 ? `\n${result.stderr}` : "";
  throw Object.assign(result.error ?? new Error(`Command failed: ${line}${complaint}`), result);
}

export function execFileSync(file: unknown, list?: unknown, options?: unknown): unknown {
  return outputOf(toCommand(file, list, options), [file, ...(isArray(list) ? list : [])].join(" "));
}

export function execSync(line: unknown, options?: any): unknown {
  const text = requireString(line, "command");
  return outputOf(toCommand(text, [], { ...options, shell: options?.shell || true }), text);
}
