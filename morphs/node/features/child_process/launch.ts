/** From the arguments of `spawn` to a running process. @sharedFile */

import { append, isArray, isObject } from "morph:intrinsics";
import { morph_child_spawn, morph_io_close, morph_socket_pair } from "morph:runtime";
import { requireObject, requireString } from "../errors/arguments.ts";
import { wrongKind, wrongValue } from "../errors/coded.ts";
import { errnoError } from "../errors/system.ts";
import { signalName } from "../io/signals.ts";
import { process } from "../process/process.ts";

export const NONE = -1;
const STANDARD_COUNT = 3;
const DEFAULT_SEARCH_PATH = "/usr/local/bin:/usr/bin:/bin";

export interface Command {
  readonly file: string;
  /** The first is the program's own name. */
  readonly words: string[];
  readonly options: any;
}

export interface Launch {
  /** Negative if it did not start. */
  readonly pid: number;
  /** This process's end of each pipe, or `NONE`. */
  readonly ends: number[];
}

function requireText(value: unknown, name: string): string {
  const text = requireString(value, name);
  if (text.includes("\0")) throw wrongValue(name, text, "must be a string without null bytes");
  return text;
}

/** `list` may be left out. Only the `shell` option makes anything read the words as a command line. */
export function toCommand(file: unknown, list: any, settings: unknown): Command {
  const name = requireText(file, "file");
  if (name === "") throw wrongValue("file", name, "cannot be empty");
  if (list !== undefined && list !== null && !isObject(list)) throw wrongKind("args", "an instance of Array", list);
  const options = requireObject((isObject(list) && !isArray(list) ? list : settings) ?? {}, "options");
  const given: unknown[] = isArray(list) ? list : [];
  const rest = given.map((word: unknown, index: number): string => requireText(`${word}`, `args[${index}]`));
  if (!options.shell) return { file: name, words: [options.argv0 ?? name, ...rest], options };
  const shell = typeof options.shell === "string" ? requireText(options.shell, "options.shell") : "/bin/sh";
  return { file: shell, words: [options.argv0 ?? shell, "-c", [name, ...rest].join(" ")], options };
}

function environmentOf(variables: any): string {
  let text = "";
  for (const name in variables) {
    const value = variables[name];
    if (value !== undefined) text += `${requireText(`${name}=${value}`, `options.env['${name}']`)}\0`;
  }
  return text;
}

/** The descriptor that the child gets, or `undefined` for a new pipe. */
function sourceOf(setting: any, position: number): number | undefined {
  if (setting === undefined || setting === null) return position < STANDARD_COUNT ? undefined : NONE;
  if (setting === "pipe" || setting === "overlapped") return undefined;
  if (setting === "ignore") return NONE;
  if (setting === "inherit") return position;
  const descriptor = typeof setting === "number" ? setting : (setting.fd ?? setting._descriptor?.());
  if (typeof descriptor === "number" && descriptor >= 0) return descriptor;
  throw wrongValue(
    "stdio",
    setting,
    setting === "ipc" ? "asks for a message channel, which Morph lacks" : "is invalid",
  );
}

function folderOf(folder: any): string {
  if (folder?.protocol === "file:") return requireText(decodeURIComponent(folder.pathname), "options.cwd");
  return requireText(folder ?? "", "options.cwd");
}

export function launch({ file, words, options }: Command): Launch {
  for (const name of ["uid", "gid"]) {
    if (typeof options[name] === "number")
      throw wrongValue(`options.${name}`, options[name], "is not supported by Morph");
  }
  const variables = options.env ?? process.env;
  const environment = environmentOf(variables);
  const folder = folderOf(options.cwd);
  const stdio = options.stdio;
  const settings: unknown[] = isArray(stdio) ? [...stdio] : [stdio, stdio, stdio];
  while (settings.length < STANDARD_COUNT) append(settings, undefined);
  const sources = settings.map(sourceOf);

  const descriptors = new Int32Array(sources.length);
  const ends: number[] = [];
  const pair = new Int32Array(2);
  let pid = 0;
  for (let position = 0; position < sources.length; position++) {
    const source = sources[position];
    if (source === undefined && pid === 0) pid = morph_socket_pair(pair);
    const isPiped = source === undefined && pid === 0;
    descriptors[position] = isPiped ? pair[1] : (source ?? NONE);
    append(ends, isPiped ? pair[0] : NONE);
  }
  const line = words.map((word: string): string => `${word}\0`).join("");
  const searchPath = `${variables.PATH ?? DEFAULT_SEARCH_PATH}`;
  if (pid === 0) pid = morph_child_spawn(file, line, environment, folder, searchPath, descriptors, !!options.detached);
  for (let position = 0; position < ends.length; position++) {
    if (ends[position] !== NONE) morph_io_close(descriptors[position] | 0);
  }
  return { pid, ends };
}

export function launchError(errno: number, caller: string, { file, words }: Command): Error {
  return Object.assign(errnoError(errno, `${caller} ${file}`), { path: file, spawnargs: words.slice(1) });
}

/** Both take what `morph_child_wait` gave. */
export function exitCodeOf(outcome: number): number | null {
  return outcome >> 8 === 0 ? outcome : null;
}

export function signalOf(outcome: number): string | null {
  return outcome >> 8 === 0 ? null : signalName(outcome >> 8);
}
