// The forms that take a callback, which may stand in for any optional argument.

import { allocate, isView } from "../buffer/creation.ts";
import { requireFunction } from "../errors/arguments.ts";
import { completeLater } from "../timers/completions.ts";
import { settings } from "./arguments.ts";
import { callBack, checkSignal } from "./completion.ts";
import { appendFileSync, copyFileSync, readFileSync, truncateSync, writeFileSync } from "./contents.ts";
import {
  closeSync,
  fdatasyncSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readSync,
  readvSync,
  writeSync,
  writevSync,
} from "./descriptors.ts";
import { globSync } from "./glob.ts";
import { opendirSync, readdirSync } from "./listing.ts";
import {
  linkSync,
  mkdirSync,
  mkdtempSync,
  nativeRealPath,
  readlinkSync,
  realPath,
  renameSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
} from "./names.ts";
import {
  accessSync,
  chmodSync,
  chownSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  futimesSync,
  lchownSync,
  lstatSync,
  lutimesSync,
  statSync,
  statfsSync,
  utimesSync,
} from "./status.ts";
import { copyLater, rmSync } from "./trees.ts";

export const READ_SIZE = 16384;

function given(argument: unknown): unknown {
  return typeof argument === "function" ? undefined : argument;
}

function throwIfFailed(error: unknown): void {
  if (error !== null) throw error;
}

export function open(path: unknown, flags: unknown, mode: unknown, callback: unknown): void {
  callBack(callback ?? mode ?? flags, (): unknown => openSync(path, given(flags), given(mode)));
}

export function close(fd: unknown, callback: unknown = throwIfFailed): void {
  callBack(callback, (): unknown => closeSync(fd));
}

export function exists(path: unknown, callback: unknown): void {
  const finish = requireFunction(callback, "cb");
  const isFound = existsSync(path);
  completeLater((): void => void finish(isFound));
}

/** The buffer may be left out, or be among the options. */
export function read(
  fd: unknown,
  target: unknown,
  offset: unknown,
  length: unknown,
  position: unknown,
  callback: unknown,
): void {
  const buffer = isView(target) ? target : (settings(target)?.buffer ?? allocate(READ_SIZE));
  const range = isView(target) ? given(offset) : settings(target);
  const finish = callback ?? position ?? length ?? offset ?? target;
  callBack(finish, (): unknown => readSync(fd, buffer, range, given(length), given(position)), buffer);
}

export function write(
  fd: unknown,
  data: unknown,
  offset: unknown,
  length: unknown,
  position: unknown,
  callback: unknown,
): void {
  const finish = callback ?? position ?? length ?? offset;
  callBack(finish, (): unknown => writeSync(fd, data, given(offset), given(length), given(position)), data);
}

export function readv(fd: unknown, views: unknown, position: unknown, callback: unknown): void {
  callBack(callback ?? position, (): unknown => readvSync(fd, views, position), views);
}

export function writev(fd: unknown, views: unknown, position: unknown, callback: unknown): void {
  callBack(callback ?? position, (): unknown => writevSync(fd, views, position), views);
}

export function readFile(file: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): unknown => {
    checkSignal(options);
    return readFileSync(file, options);
  });
}

export function writeFile(file: unknown, data: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): void => {
    checkSignal(options);
    writeFileSync(file, data, options);
  });
}

export function appendFile(file: unknown, data: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): void => {
    checkSignal(options);
    appendFileSync(file, data, options);
  });
}

export function cp(source: unknown, destination: unknown, options: unknown, callback: unknown): void {
  const finish = requireFunction(callback ?? options, "cb");
  const report = (error: unknown): void => completeLater((): void => void finish(error ?? null));
  copyLater(source, destination, given(options)).then(report, report);
}

/** @callable @enumerableStatics */
export class realpath {
  constructor(path: unknown, options: unknown, callback: unknown) {
    callBack(callback ?? options, (): unknown => realPath(path, options));
    return undefined as any;
  }

  static native(path: unknown, options: unknown, callback: unknown): void {
    callBack(callback ?? options, (): unknown => nativeRealPath(path, options));
  }
}

export function access(path: unknown, mode: unknown, callback: unknown): void {
  callBack(callback ?? mode, (): unknown => accessSync(path, given(mode)));
}

export function chmod(path: unknown, mode: unknown, callback: unknown): void {
  callBack(callback, (): unknown => chmodSync(path, mode));
}

export function chown(path: unknown, uid: unknown, gid: unknown, callback: unknown): void {
  callBack(callback, (): unknown => chownSync(path, uid, gid));
}

export function copyFile(source: unknown, destination: unknown, mode: unknown, callback: unknown): void {
  callBack(callback ?? mode, (): unknown => copyFileSync(source, destination, given(mode)));
}

export function fchmod(fd: unknown, mode: unknown, callback: unknown): void {
  callBack(callback, (): unknown => fchmodSync(fd, mode));
}

export function fchown(fd: unknown, uid: unknown, gid: unknown, callback: unknown): void {
  callBack(callback, (): unknown => fchownSync(fd, uid, gid));
}

export function fdatasync(fd: unknown, callback: unknown): void {
  callBack(callback, (): unknown => fdatasyncSync(fd));
}

export function fstat(fd: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): unknown => fstatSync(fd, given(options)));
}

export function fsync(fd: unknown, callback: unknown): void {
  callBack(callback, (): unknown => fsyncSync(fd));
}

export function ftruncate(fd: unknown, length: unknown, callback: unknown): void {
  callBack(callback ?? length, (): unknown => ftruncateSync(fd, given(length)));
}

export function futimes(fd: unknown, atime: unknown, mtime: unknown, callback: unknown): void {
  callBack(callback, (): unknown => futimesSync(fd, atime, mtime));
}

export function glob(patterns: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): unknown => globSync(patterns, given(options)));
}

export function lchown(path: unknown, uid: unknown, gid: unknown, callback: unknown): void {
  callBack(callback, (): unknown => lchownSync(path, uid, gid));
}

export function link(existingPath: unknown, newPath: unknown, callback: unknown): void {
  callBack(callback, (): unknown => linkSync(existingPath, newPath));
}

export function lstat(path: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): unknown => lstatSync(path, given(options)));
}

export function lutimes(path: unknown, atime: unknown, mtime: unknown, callback: unknown): void {
  callBack(callback, (): unknown => lutimesSync(path, atime, mtime));
}

export function mkdir(path: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): unknown => mkdirSync(path, given(options)));
}

export function mkdtemp(prefix: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): unknown => mkdtempSync(prefix, given(options)));
}

export function opendir(path: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): unknown => opendirSync(path, given(options)));
}

export function readdir(path: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): unknown => readdirSync(path, given(options)));
}

export function readlink(path: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): unknown => readlinkSync(path, given(options)));
}

export function rename(oldPath: unknown, newPath: unknown, callback: unknown): void {
  callBack(callback, (): unknown => renameSync(oldPath, newPath));
}

export function rm(path: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): unknown => rmSync(path, given(options)));
}

export function rmdir(path: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): unknown => rmdirSync(path, given(options)));
}

export function stat(path: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): unknown => statSync(path, given(options)));
}

export function statfs(path: unknown, options: unknown, callback: unknown): void {
  callBack(callback ?? options, (): unknown => statfsSync(path, given(options)));
}

export function symlink(target: unknown, path: unknown, type: unknown, callback: unknown): void {
  callBack(callback ?? type, (): unknown => symlinkSync(target, path, given(type)));
}

export function truncate(path: unknown, length: unknown, callback: unknown): void {
  callBack(callback ?? length, (): unknown => truncateSync(path, given(length)));
}

export function unlink(path: unknown, callback: unknown): void {
  callBack(callback, (): unknown => unlinkSync(path));
}

export function utimes(path: unknown, atime: unknown, mtime: unknown, callback: unknown): void {
  callBack(callback, (): unknown => utimesSync(path, atime, mtime));
}
