// Removing and copying whole trees.

import { morph_file_status, morph_folder_remove } from "morph:runtime";
import { dispose } from "../../../core/features/symbol/symbol.ts";
import { fromString } from "../buffer/creation.ts";
import { LATIN1, UTF8, decode } from "../buffer/encodings.ts";
import { requireFunction } from "../errors/arguments.ts";
import { withCode } from "../errors/coded.ts";
import { EISDIR, ENOENT, ENOTDIR, wrappedSystemError } from "../errors/system.ts";
import { absolute, parentOf } from "../path/posix.ts";
import { checked, pathText, requirePath, settings } from "./arguments.ts";
import { constants } from "./constants.ts";
import { copyFileSync } from "./contents.ts";
import { eachEntry, readdirSync } from "./listing.ts";
import { makeFolders, mkdtempSync, readlinkSync, symlinkSync, unlinkSync } from "./names.ts";
import { type Stats, latestFormat } from "./stats.ts";
import { chmodSync, lstatSync, statSync, utimesSync } from "./status.ts";

/** The path has a unit for each byte, since names need not be UTF-8. @shared */
function removeTree(raw: string, isFolder: boolean): void {
  const path = fromString(raw, LATIN1);
  if (isFolder) {
    eachEntry(path, LATIN1, "scandir", (name: string, format: number): void => {
      removeTree(`${raw}/${name}`, format === constants.S_IFDIR);
    });
  }
  const result = morph_folder_remove(path, isFolder);
  if (result !== ENOENT) checked(result, isFolder ? "rmdir" : "unlink", path);
}

export function rmSync(path: unknown, options?: unknown): void {
  const file = requirePath(path);
  const result = morph_file_status(file, false);
  if (settings(options)?.force && (result === ENOENT || result === ENOTDIR)) return;
  checked(result, "lstat", file);
  const isFolder = latestFormat() === constants.S_IFDIR;
  if (isFolder && !settings(options)?.recursive) {
    throw wrappedSystemError("ERR_FS_EISDIR", "Path is a directory", EISDIR, "rm", pathText(file));
  }
  removeTree(decode(typeof file === "string" ? fromString(file, UTF8) : file, LATIN1), isFolder);
}

export function mkdtempDisposableSync(prefix: unknown, options?: unknown): { path: string; remove: () => void } {
  const path = mkdtempSync(prefix, options);
  const whole = absolute(pathText(path));
  const remove = (): void => rmSync(whole, { recursive: true, force: true });
  return { path, remove, [dispose]: remove };
}

function refuse(code: string, message: string): never {
  throw withCode(new Error(message), code);
}

function checkCopy(from: string, source: Stats, to: string, target: Stats | undefined, options: any): void {
  if (target !== undefined) {
    if (source.ino === target.ino && source.dev === target.dev) {
      refuse("ERR_FS_CP_EINVAL", `src and dest cannot be the same ${to}`);
    } else if (source.isDirectory() && !target.isDirectory()) {
      refuse("ERR_FS_CP_DIR_TO_NON_DIR", `Cannot overwrite non-directory ${to} with directory ${from}`);
    } else if (!source.isDirectory() && target.isDirectory()) {
      refuse("ERR_FS_CP_NON_DIR_TO_DIR", `Cannot overwrite directory ${to} with non-directory ${from}`);
    }
  }
  if (source.isSocket()) refuse("ERR_FS_CP_SOCKET", `Cannot copy a socket file: ${to}`);
  if (source.isFIFO()) refuse("ERR_FS_CP_FIFO_PIPE", `Cannot copy a FIFO pipe: ${to}`);
  if (!source.isDirectory()) return;
  if (absolute(to).startsWith(`${absolute(from)}/`)) {
    refuse("ERR_FS_CP_EINVAL", `Cannot copy ${from}/ to a subdirectory of self ${to}`);
  }
  if (!options?.recursive) refuse("ERR_FS_EISDIR", `Recursive option not enabled, cannot copy a directory: ${from}/`);
}

/** Yields each pair of paths, and copies it if the caller answers with a true value. */
function* copyTree(from: string, to: string, options: any): Generator<[string, string], void, unknown> {
  if (!(yield [from, to])) return;
  const examine = options?.dereference ? statSync : lstatSync;
  const source: Stats = examine(from);
  const target: Stats | undefined = examine(to, { throwIfNoEntry: false });
  checkCopy(from, source, to, target, options);
  if (target === undefined) makeFolders(source.isDirectory() ? to : parentOf(to), 0o777, to);
  if (source.isDirectory()) {
    const inside = (folder: string, name: string): string => (folder.endsWith("/") ? folder : `${folder}/`) + name;
    for (const name of readdirSync(from)) yield* copyTree(inside(from, name), inside(to, name), options);
    if (target === undefined) chmodSync(to, source.mode);
    return;
  }
  if (target !== undefined && options?.force === false) {
    if (options.errorOnExist) refuse("ERR_FS_CP_EEXIST", `${to} already exists`);
    return;
  }
  if (target !== undefined) unlinkSync(to);
  if (source.isSymbolicLink()) {
    const link: string = readlinkSync(from);
    symlinkSync(options?.verbatimSymlinks || link.startsWith("/") ? link : absolute(`${parentOf(from)}/${link}`), to);
  } else {
    copyFileSync(from, to, options?.mode);
    if (options?.preserveTimestamps) utimesSync(to, source.atime, source.mtime);
  }
}

function startCopy(source: unknown, destination: unknown, options: any): ReturnType<typeof copyTree> {
  if (options?.filter !== undefined) requireFunction(options.filter, "options.filter");
  return copyTree(pathText(requirePath(source, "src")), pathText(requirePath(destination, "dest")), options);
}

export function cpSync(source: unknown, destination: unknown, options?: any): void {
  const steps = startCopy(source, destination, options);
  for (let step = steps.next(); !step.done;) {
    step = steps.next(options?.filter === undefined || options.filter(step.value[0], step.value[1]));
  }
}

/** Its filter may be asynchronous. */
export async function copyLater(source: unknown, destination: unknown, options?: any): Promise<void> {
  const steps = startCopy(source, destination, options);
  for (let step = steps.next(); !step.done;) {
    step = steps.next(options?.filter === undefined || (await options.filter(step.value[0], step.value[1])));
  }
}
