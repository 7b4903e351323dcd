import { appendRange, apply, argumentCount, define, elementAt, floor } from "morph:intrinsics";
import {
  morph_clock_steady,
  morph_process_architecture,
  morph_process_arguments,
  morph_process_environment,
  morph_process_id,
  morph_process_identity,
  morph_process_resident_bytes,
} from "morph:runtime";
import { kill } from "../io/signals.ts";
import { elapsed } from "../performance/performance.ts";
import { enqueueTick } from "../timers/loop.ts";
import { standardInput } from "../tty/input.ts";
import { stderr, stdout } from "../tty/output.ts";
import { requireFunction } from "../errors/arguments.ts";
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
import { exit, getExitCode, setExitCode } from "./lifetime.ts";
import { addListener, emitAll, listenersOf, removeAllListeners, removeListener } from "./listeners.ts";
import { getBuiltinModule } from "./modules.ts";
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
  addListener(event, listener, false, false);
  return this;
}

function off(this: unknown, event: unknown, listener: unknown): unknown {
  removeListener(event, listener);
  return this;
}

/** @enumerable */
export const process = {
  platform: "linux",
  hrtime,
  memoryUsage,
  on,
  off,
  addListener: on,
  removeListener: off,

  once(event: unknown, listener: unknown): unknown {
    addListener(event, listener, true, false);
    return this;
  },

  prependListener(event: unknown, listener: unknown): unknown {
    addListener(event, listener, false, true);
    return this;
  },

  prependOnceListener(event: unknown, listener: unknown): unknown {
    addListener(event, listener, true, true);
    return this;
  },

  removeAllListeners(event?: unknown): unknown {
    removeAllListeners(event);
    return this;
  },

  listeners(event: unknown): unknown[] {
    return listenersOf(event);
  },

  listenerCount(event: unknown): number {
    return listenersOf(event).length;
  },

  /** There is no warning to raise the limit for. */
  setMaxListeners(_limit: unknown): unknown {
    return this;
  },

  emit(event: unknown, ...values: unknown[]): boolean {
    return emitAll(event, values);
  },

  kill(id: unknown, signal?: unknown): boolean {
    return kill(id, signal);
  },

  // As getters, these are loaded only by a program that names them.

  get stdin(): unknown {
    return standardInput();
  },

  get stdout(): unknown {
    return stdout;
  },

  get stderr(): unknown {
    return stderr;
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
  getBuiltinModule,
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
