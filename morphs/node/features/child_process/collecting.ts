/** `execFile` and `exec`, which collect a child's output. @sharedFile */

import { append, isArray, isObject } from "morph:intrinsics";
import { Buffer } from "../buffer/buffer.ts";
import { requireString } from "../errors/arguments.ts";
import { codedRangeError } from "../errors/coded.ts";
import { errnoName } from "../errors/system.ts";
import { promisifySlot } from "../process/promisified.ts";
import { clearTimeout, setTimeout } from "../timers/timeouts.ts";
import { type ChildProcess, start } from "./child.ts";
import { toCommand } from "./launch.ts";

export const DEFAULT_MAX_BUFFER = 1048576;

type Report = (error: any, stdout: unknown, stderr: unknown) => void;

/** Gives a function that joins what was read. */
function collect(output: any, options: any, overflow: () => void): () => unknown {
  const encoding = options.encoding === undefined ? "utf8" : options.encoding;
  const isText = Buffer.isEncoding(encoding);
  const chunks: any[] = [];
  let room: number = options.maxBuffer ?? DEFAULT_MAX_BUFFER;
  if (isText) output.setEncoding(encoding);
  output.on("data", (chunk: any): void => {
    const size = isText ? Buffer.byteLength(chunk, encoding) : chunk.length;
    if (room >= 0) append(chunks, size <= room ? chunk : chunk.slice(0, room));
    room -= size;
    if (room < 0) overflow();
  });
  return (): unknown => (isText ? chunks.join("") : Buffer.concat(chunks));
}

function run(file: unknown, list: unknown[], options: any, report: Report | undefined): ChildProcess {
  const child = start(toCommand(file, list, { ...options, stdio: "pipe", timeout: 0 }));
  const cmd = [file, ...list].join(" ");
  let failure: any;
  let isReported = false;
  const stop = (): void => {
    child.stdout?.destroy();
    child.stderr?.destroy();
    child.kill(options.killSignal);
  };
  const overflowOf =
    (name: string): (() => void) =>
    (): void => {
      failure ??= codedRangeError("ERR_CHILD_PROCESS_STDIO_MAXBUFFER", `${name} maxBuffer length exceeded`);
      stop();
    };
  const stdout = collect(child.stdout, options, overflowOf("stdout"));
  const stderr = collect(child.stderr, options, overflowOf("stderr"));
  const timer = options.timeout > 0 ? setTimeout(stop, options.timeout) : undefined;
  const conclude = (status: number | null, signal: string | null): void => {
    if (isReported) return;
    isReported = true;
    clearTimeout(timer);
    if (failure === undefined && status !== 0) {
      const code = status !== null && status < 0 ? errnoName(status) : status;
      failure = Object.assign(new Error(`Command failed: ${cmd}\n${stderr()}`), { code, killed: child.killed, signal });
    }
    if (failure !== undefined) failure.cmd = cmd;
    report?.(failure ?? null, stdout(), stderr());
  };
  child.on("close", conclude);
  child.on("error", (error: unknown): void => {
    failure = error;
    child.stdout?.destroy();
    child.stderr?.destroy();
    conclude(null, null);
  });
  return child;
}

/** Each of a list, options and a callback may be among the values. */
function runWith(file: unknown, values: any[], usesShell: boolean): ChildProcess {
  const list = values.find((value: unknown): boolean => isArray(value)) ?? [];
  const options = values.find(
    (value: unknown): boolean => isObject(value) && typeof value === "object" && !isArray(value),
  );
  const report = values.find((value: unknown): boolean => typeof value === "function");
  if (!usesShell) return run(file, list, options ?? {}, report);
  return run(requireString(file, "command"), [], { ...options, shell: options?.shell || true }, report);
}

function promised(file: unknown, values: any[], usesShell: boolean): Promise<unknown> {
  const { promise, resolve, reject } = Promise.withResolvers();
  const report = (error: any, stdout: unknown, stderr: unknown): void => {
    if (error === null) resolve({ stdout, stderr });
    else reject(Object.assign(error, { stdout, stderr }));
  };
  return Object.assign(promise, { child: runWith(file, [...values, report], usesShell) });
}

/** A class that may be called is the one way to give a package's function members. @callable */
export class execFile {
  constructor(file: unknown, ...values: unknown[]) {
    return runWith(file, values, false);
  }

  static [promisifySlot](file: unknown, ...values: unknown[]): Promise<unknown> {
    return promised(file, values, false);
  }
}

/** @callable */
export class exec {
  constructor(command: unknown, ...values: unknown[]) {
    return runWith(command, values, true);
  }

  static [promisifySlot](command: unknown, ...values: unknown[]): Promise<unknown> {
    return promised(command, values, true);
  }
}
