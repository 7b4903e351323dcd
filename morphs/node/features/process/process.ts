import { appendRange, apply, argumentCount, define, elementAt, floor, isTypedArray } from "morph:intrinsics";
import {
  morph_clock_steady,
  morph_process_architecture,
  morph_process_arguments,
  morph_process_environment,
  morph_process_id,
  morph_process_identity,
  morph_process_resident_bytes,
  morph_stream_is_terminal,
  morph_stream_write,
} from "morph:runtime";
import { elapsed } from "../performance/performance.ts";
import { enqueueTick } from "../timers/loop.ts";
import { requireFunction, wrongType } from "./errors.ts";
import { workingFolder } from "./folder.ts";
import {
  EFFECTIVE_GROUP,
  EFFECTIVE_USER,
  GROUP,
  NODE_VERSION,
  PARENT,
  USER,
  chdir,
  cpuUsage,
  release,
  umask,
  versions,
} from "./identity.ts";
import { addListener, exit, getExitCode, removeListener, setExitCode } from "./lifetime.ts";
import { emitWarning } from "./warnings.ts";

let argv: string[] | undefined;
let execArgv: string[] | undefined;
let env: Record<string, string> | undefined;

function readArguments(): string[] {
  const given = morph_process_arguments();
  const list: string[] = [];
  appendRange(list, given, 0, given.length);
  return list;
}

function readEnvironment(): Record<string, string> {
  const pairs = morph_process_environment();
  const variables: Record<string, string> = {};
  for (let i = 0; i + 1 < pairs.length; i += 2) define(variables, elementAt(pairs, i), elementAt(pairs, i + 1), 7);
  return variables;
}

function write(stream: number, chunk: unknown, encoding: unknown, callback: unknown): boolean {
  if (typeof chunk === "string") {
    if (typeof encoding === "string" && encoding !== "utf8" && encoding !== "utf-8") {
      throw new Error(`Writing text as ${encoding} is not supported yet; write its bytes as a Uint8Array`);
    }
  } else if (!isTypedArray(chunk)) {
    throw wrongType("chunk", "string or an instance of Buffer, TypedArray, or DataView", chunk);
  }
  morph_stream_write(stream, chunk);
  const written = typeof encoding === "function" ? encoding : callback;
  if (typeof written === "function") enqueueTick(() => written(null));
  return true;
}

const stdout = {
  fd: 1,

  get isTTY(): true | undefined {
    return morph_stream_is_terminal(1) ? true : undefined;
  },

  write(chunk: unknown, encoding: unknown, callback: unknown): boolean {
    return write(1, chunk, encoding, callback);
  },
};

const stderr = {
  fd: 2,

  get isTTY(): true | undefined {
    return morph_stream_is_terminal(2) ? true : undefined;
  },

  write(chunk: unknown, encoding: unknown, callback: unknown): boolean {
    return write(2, chunk, encoding, callback);
  },
};

/** A class that may be called is the one way to give a package's function members. @callable */
class hrtime {
  constructor(earlier?: [number, number]) {
    const now = morph_clock_steady();
    const whole = floor(now / 1e3);
    const seconds = whole - (earlier?.[0] ?? 0);
    const nanoseconds = floor((now - whole * 1e3) * 1e6) - (earlier?.[1] ?? 0);
    return nanoseconds < 0 ? [seconds - 1, nanoseconds + 1e9] : [seconds, nanoseconds];
  }

  static bigint(): bigint {
    return BigInt(floor(morph_clock_steady() * 1e6));
  }
}

/** @callable */
class memoryUsage {
  constructor() {
    const rss = morph_process_resident_bytes();
    return { rss, heapTotal: rss, heapUsed: rss, external: 0, arrayBuffers: 0 };
  }

  static rss(): number {
    return morph_process_resident_bytes();
  }
}

function on(this: unknown, event: unknown, listener: unknown): unknown {
  addListener(event, listener, false);
  return this;
}

function off(this: unknown, event: unknown, listener: unknown): unknown {
  removeListener(event, listener);
  return this;
}

/** @enumerable */
export const process = {
  stdout,
  stderr,
  platform: "linux",
  hrtime,
  memoryUsage,
  on,
  off,
  addListener: on,
  removeListener: off,

  once(event: unknown, listener: unknown): unknown {
    addListener(event, listener, true);
    return this;
  },

  nextTick(callback: unknown, ...values: unknown[]): void {
    const action = requireFunction(callback, "callback");
    enqueueTick((): void => {
      apply(action, undefined, values);
    });
  },

  cwd(): string {
    return workingFolder();
  },

  chdir,
  umask,
  cpuUsage,
  emitWarning,
  title: "node",
  version: "v" + NODE_VERSION,
  versions,
  release,
  getuid: (): number => morph_process_identity(USER),
  geteuid: (): number => morph_process_identity(EFFECTIVE_USER),
  getgid: (): number => morph_process_identity(GROUP),
  getegid: (): number => morph_process_identity(EFFECTIVE_GROUP),

  get ppid(): number {
    return morph_process_identity(PARENT);
  },

  get execPath(): string {
    return elementAt(morph_process_arguments(), 0);
  },

  get argv0(): string {
    return elementAt(morph_process_arguments(), 0);
  },

  get execArgv(): string[] {
    return (execArgv ??= []);
  },

  uptime(): number {
    return elapsed() / 1e3;
  },

  get arch(): string {
    return morph_process_architecture();
  },

  get pid(): number {
    return morph_process_id();
  },

  get argv(): string[] {
    const list = argv ?? readArguments();
    argv = list;
    return list;
  },

  set argv(list: string[]) {
    argv = list;
  },

  get env(): Record<string, string> {
    const variables = env ?? readEnvironment();
    env = variables;
    return variables;
  },

  set env(variables: Record<string, string>) {
    env = variables;
  },

  get exitCode(): number | undefined {
    return getExitCode();
  },

  set exitCode(code: unknown) {
    setExitCode(code);
  },

  exit(code: unknown): never {
    if (argumentCount() > 0) setExitCode(code);
    return exit();
  },
};

export default process;
