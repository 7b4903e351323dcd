// Reading and changing a file's attributes.

import {
  morph_file_access,
  morph_file_set_mode,
  morph_file_set_owner,
  morph_file_set_times,
  morph_file_status,
  morph_file_system_status,
} from "morph:runtime";
import { isBytes } from "../buffer/creation.ts";
import { requireInteger } from "../errors/arguments.ts";
import { ENOENT, ENOTDIR } from "../errors/system.ts";
import { isURL } from "../url/files.ts";
import { type Path, checked, requireDescriptor, requireMode, requirePath, requireTime, settings } from "./arguments.ts";
import { constants } from "./constants.ts";
import { StatFs, latestStats } from "./stats.ts";

const MAX_ID = 4294967295;

function status(path: unknown, options: unknown, follows: boolean): any {
  const file = requirePath(path);
  const result = morph_file_status(file, follows);
  if (settings(options)?.throwIfNoEntry === false && (result === ENOENT || result === ENOTDIR)) return undefined;
  checked(result, follows ? "stat" : "lstat", file);
  return latestStats(settings(options)?.bigint);
}

export function statSync(path: unknown, options?: unknown): any {
  return status(path, options, true);
}

export function lstatSync(path: unknown, options?: unknown): any {
  return status(path, options, false);
}

export function fstatSync(fd: unknown, options?: unknown): any {
  checked(morph_file_status(requireDescriptor(fd), true), "fstat");
  return latestStats(settings(options)?.bigint);
}

export function statfsSync(path: unknown, options?: unknown): object {
  const file = requirePath(path);
  checked(morph_file_system_status(file), "statfs", file);
  return new StatFs(settings(options)?.bigint);
}

export function accessSync(path: unknown, mode?: unknown): void {
  const file = requirePath(path);
  checked(morph_file_access(file, requireInteger(mode ?? constants.F_OK, "mode", 0, 7) >>> 0), "access", file);
}

/** What is no valid path does not exist. */
export function existsSync(path: unknown): boolean {
  if (typeof path === "string" || isBytes(path)) return morph_file_access(path, constants.F_OK) === 0;
  try {
    return isURL(path) && morph_file_access(requirePath(path), constants.F_OK) === 0;
  } catch {
    return false;
  }
}

export function chmodSync(path: unknown, mode: unknown): void {
  const file = requirePath(path);
  checked(morph_file_set_mode(file, requireMode(mode)), "chmod", file);
}

export function fchmodSync(fd: unknown, mode: unknown): void {
  checked(morph_file_set_mode(requireDescriptor(fd), requireMode(mode)), "fchmod");
}

function setOwner(file: Path | number, follows: boolean, uid: unknown, gid: unknown, syscall: string): void {
  const user = requireInteger(uid, "uid", -1, MAX_ID) >>> 0;
  const group = requireInteger(gid, "gid", -1, MAX_ID) >>> 0;
  checked(morph_file_set_owner(file, follows, user, group), syscall, typeof file === "number" ? undefined : file);
}

export function chownSync(path: unknown, uid: unknown, gid: unknown): void {
  setOwner(requirePath(path), true, uid, gid, "chown");
}

export function lchownSync(path: unknown, uid: unknown, gid: unknown): void {
  setOwner(requirePath(path), false, uid, gid, "lchown");
}

export function fchownSync(fd: unknown, uid: unknown, gid: unknown): void {
  setOwner(requireDescriptor(fd), true, uid, gid, "fchown");
}

function setTimes(file: Path | number, follows: boolean, atime: unknown, mtime: unknown, syscall: string): void {
  const result = morph_file_set_times(file, follows, requireTime(atime), requireTime(mtime));
  checked(result, syscall, typeof file === "number" ? undefined : file);
}

export function utimesSync(path: unknown, atime: unknown, mtime: unknown): void {
  setTimes(requirePath(path), true, atime, mtime, "utime");
}

export function lutimesSync(path: unknown, atime: unknown, mtime: unknown): void {
  setTimes(requirePath(path), false, atime, mtime, "lutime");
}

export function futimesSync(fd: unknown, atime: unknown, mtime: unknown): void {
  setTimes(requireDescriptor(fd), true, atime, mtime, "futime");
}
