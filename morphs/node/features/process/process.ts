import { appendRange, argumentCount, define, elementAt, isTypedArray, trunc } from "morph:intrinsics";
import {
  morph_inspect,
  morph_process_arguments,
  morph_process_environment,
  morph_process_exit,
  morph_process_set_status,
  morph_stream_is_terminal,
  morph_stream_write,
} from "morph:runtime";
import { queueMicrotask } from "../../../core/features/promise/jobs.ts";

let argv: string[] | undefined;
let env: Record<string, string> | undefined;
let exitCode: number | undefined;

function withCode(error: Error, code: string): Error {
  define(error, "code", code, 7);
  return error;
}

function wrongType(argument: string, expected: string, value: unknown): Error {
  const shown = morph_inspect(value, -1, 0);
  const received = value === undefined || value === null ? shown : `type ${typeof value} (${shown})`;
  const message = `The "${argument}" argument must be of type ${expected}. Received ${received}`;
  return withCode(new TypeError(message), "ERR_INVALID_ARG_TYPE");
}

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

function setExitCode(code: unknown): void {
  const status = toExitCode(code);
  exitCode = status;
  morph_process_set_status(status ?? 0);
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
  if (typeof written === "function") queueMicrotask(() => written(null));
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

/** @enumerable */
export const process = {
  stdout,
  stderr,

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
    return exitCode;
  },

  set exitCode(code: unknown) {
    setExitCode(code);
  },

  exit(code: unknown): never {
    if (argumentCount() > 0) setExitCode(code);
    return morph_process_exit();
  },
};

export default process;
