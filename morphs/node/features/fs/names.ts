// Making, removing and following single names.

import {
  morph_file_status,
  morph_folder_link,
  morph_folder_make,
  morph_folder_make_temporary,
  morph_folder_read_link,
  morph_folder_real_path,
  morph_folder_remove,
  morph_folder_rename,
} from "morph:runtime";
import { UTF8 } from "../buffer/encodings.ts";
import { requireBoolean } from "../errors/arguments.ts";
import { wrongValue } from "../errors/coded.ts";
import { EEXIST, ENOENT } from "../errors/system.ts";
import { absolute, parentOf } from "../path/posix.ts";
import {
  type Path,
  checked,
  pathText,
  presentRaw,
  rawEncoding,
  requireMode,
  requirePath,
  resultEncoding,
  settings,
} from "./arguments.ts";
import { constants } from "./constants.ts";
import { latestFormat } from "./stats.ts";

const FOLDER_MODE = 0o777;

export function isFolder(path: Path, follows: boolean): boolean {
  return morph_file_status(path, follows) === 0 && latestFormat() === constants.S_IFDIR;
}

/** Gives the first folder that it had to make. `whole` is the path that errors name. @shared */
export function makeFolders(path: string, mode: number, whole: string): string | undefined {
  let result = morph_folder_make(path, mode >>> 0);
  let first: string | undefined;
  if (result === ENOENT && parentOf(path) !== path) {
    first = makeFolders(parentOf(path), mode, whole);
    result = morph_folder_make(path, mode >>> 0);
  }
  if (result === EEXIST && isFolder(path, true)) return first;
  checked(result, "mkdir", whole);
  return first ?? path;
}

export function mkdirSync(path: unknown, options?: unknown): string | undefined {
  const folder = requirePath(path);
  const isMode = typeof options === "number" || typeof options === "string";
  const mode = requireMode(isMode ? options : (settings(options)?.mode ?? FOLDER_MODE));
  if (requireBoolean(settings(options)?.recursive ?? false, "options.recursive")) {
    return makeFolders(pathText(folder), mode, pathText(folder));
  }
  checked(morph_folder_make(folder, mode), "mkdir", folder);
  return undefined;
}

function named(result: unknown, encoding: number, syscall: string, path: Path): any {
  return presentRaw(typeof result === "string" ? result : `${checked(+(result as number), syscall, path)}`, encoding);
}

export function mkdtempSync(prefix: unknown, options?: unknown): any {
  const encoding = resultEncoding(options, UTF8);
  const template = `${pathText(requirePath(prefix, "prefix"))}XXXXXX`;
  return named(morph_folder_make_temporary(template, rawEncoding(encoding)), encoding, "mkdtemp", template);
}

export function readlinkSync(path: unknown, options?: unknown): any {
  const encoding = resultEncoding(options, UTF8);
  const link = requirePath(path);
  return named(morph_folder_read_link(link, rawEncoding(encoding)), encoding, "readlink", link);
}

export function nativeRealPath(path: unknown, options?: unknown): any {
  const encoding = resultEncoding(options, UTF8);
  const file = requirePath(path);
  return named(morph_folder_real_path(file, rawEncoding(encoding)), encoding, "realpath", file);
}

/** The shortest start of the path that cannot be followed. @shared */
function brokenPart(path: string): string {
  return path === "/" || morph_file_status(parentOf(path), true) === 0 ? path : brokenPart(parentOf(path));
}

/** Unlike the system's, it applies `..` before it follows links. */
export function realPath(path: unknown, options?: unknown): any {
  const encoding = resultEncoding(options, UTF8);
  const file = absolute(pathText(requirePath(path)));
  const result = morph_folder_real_path(file, rawEncoding(encoding));
  return named(result, encoding, "lstat", typeof result === "string" ? file : brokenPart(file));
}

/** @callable @enumerableStatics */
export class realpathSync {
  static native = nativeRealPath;

  constructor(path: unknown, options?: unknown) {
    return realPath(path, options);
  }
}

export function rmdirSync(path: unknown, options?: unknown): void {
  const folder = requirePath(path);
  const recursive = settings(options)?.recursive;
  if (recursive !== undefined) throw wrongValue("options.recursive", recursive, "is no longer supported");
  checked(morph_folder_remove(folder, true), "rmdir", folder);
}

export function unlinkSync(path: unknown): void {
  const file = requirePath(path);
  checked(morph_folder_remove(file, false), "unlink", file);
}

export function renameSync(oldPath: unknown, newPath: unknown): void {
  const from = requirePath(oldPath, "oldPath");
  const to = requirePath(newPath, "newPath");
  checked(morph_folder_rename(from, to), "rename", from, to);
}

export function linkSync(existingPath: unknown, newPath: unknown): void {
  const from = requirePath(existingPath, "existingPath");
  const to = requirePath(newPath, "newPath");
  checked(morph_folder_link(from, to, false), "link", from, to);
}

export function symlinkSync(target: unknown, path: unknown, _type?: unknown): void {
  const from = requirePath(target, "target");
  const to = requirePath(path);
  checked(morph_folder_link(from, to, true), "symlink", from, to);
}
