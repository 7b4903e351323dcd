import { asyncDispose } from "../../../core/features/symbol/symbol.ts";
import { promised } from "./completion.ts";
import { constants } from "./constants.ts";
import { FileHandle, readWhole, writeWhole } from "./file_handle.ts";
import { copyFileSync, truncateSync } from "./contents.ts";
import { openSync } from "./descriptors.ts";
import { globSync } from "./glob.ts";
import { opendirSync, readdirSync } from "./listing.ts";
import {
  linkSync,
  mkdirSync,
  mkdtempSync,
  nativeRealPath,
  readlinkSync,
  renameSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
} from "./names.ts";
import {
  accessSync,
  chmodSync,
  chownSync,
  lchownSync,
  lstatSync,
  lutimesSync,
  statSync,
  statfsSync,
  utimesSync,
} from "./status.ts";
import { copyLater, mkdtempDisposableSync, rmSync } from "./trees.ts";
import { changes } from "./watching.ts";

/** @enumerable */
export const promises = {
  access(path: unknown, mode?: unknown): Promise<unknown> {
    return promised((): unknown => accessSync(path, mode));
  },

  chmod(path: unknown, mode: unknown): Promise<unknown> {
    return promised((): unknown => chmodSync(path, mode));
  },

  chown(path: unknown, uid: unknown, gid: unknown): Promise<unknown> {
    return promised((): unknown => chownSync(path, uid, gid));
  },

  copyFile(source: unknown, destination: unknown, mode?: unknown): Promise<unknown> {
    return promised((): unknown => copyFileSync(source, destination, mode));
  },

  lchown(path: unknown, uid: unknown, gid: unknown): Promise<unknown> {
    return promised((): unknown => lchownSync(path, uid, gid));
  },

  link(existingPath: unknown, newPath: unknown): Promise<unknown> {
    return promised((): unknown => linkSync(existingPath, newPath));
  },

  lstat(path: unknown, options?: unknown): Promise<unknown> {
    return promised((): unknown => lstatSync(path, options));
  },

  lutimes(path: unknown, atime: unknown, mtime: unknown): Promise<unknown> {
    return promised((): unknown => lutimesSync(path, atime, mtime));
  },

  mkdir(path: unknown, options?: unknown): Promise<unknown> {
    return promised((): unknown => mkdirSync(path, options));
  },

  mkdtemp(prefix: unknown, options?: unknown): Promise<unknown> {
    return promised((): unknown => mkdtempSync(prefix, options));
  },

  opendir(path: unknown, options?: unknown): Promise<unknown> {
    return promised((): unknown => opendirSync(path, options));
  },

  readdir(path: unknown, options?: unknown): Promise<unknown> {
    return promised((): unknown => readdirSync(path, options));
  },

  readlink(path: unknown, options?: unknown): Promise<unknown> {
    return promised((): unknown => readlinkSync(path, options));
  },

  rename(oldPath: unknown, newPath: unknown): Promise<unknown> {
    return promised((): unknown => renameSync(oldPath, newPath));
  },

  rm(path: unknown, options?: unknown): Promise<unknown> {
    return promised((): unknown => rmSync(path, options));
  },

  rmdir(path: unknown, options?: unknown): Promise<unknown> {
    return promised((): unknown => rmdirSync(path, options));
  },

  stat(path: unknown, options?: unknown): Promise<unknown> {
    return promised((): unknown => statSync(path, options));
  },

  statfs(path: unknown, options?: unknown): Promise<unknown> {
    return promised((): unknown => statfsSync(path, options));
  },

  symlink(target: unknown, path: unknown, type?: unknown): Promise<unknown> {
    return promised((): unknown => symlinkSync(target, path, type));
  },

  truncate(path: unknown, length?: unknown): Promise<unknown> {
    return promised((): unknown => truncateSync(path, length));
  },

  unlink(path: unknown): Promise<unknown> {
    return promised((): unknown => unlinkSync(path));
  },

  utimes(path: unknown, atime: unknown, mtime: unknown): Promise<unknown> {
    return promised((): unknown => utimesSync(path, atime, mtime));
  },

  open(path: unknown, flags?: unknown, mode?: unknown): Promise<FileHandle> {
    return promised((): FileHandle => new FileHandle(openSync(path, flags, mode)));
  },

  readFile: readWhole,

  writeFile(file: unknown, data: unknown, options?: unknown): Promise<void> {
    return writeWhole(file, data, options, "w");
  },

  appendFile(file: unknown, data: unknown, options?: unknown): Promise<void> {
    return writeWhole(file, data, options, "a");
  },

  realpath(path: unknown, options?: unknown): Promise<unknown> {
    return promised((): unknown => nativeRealPath(path, options));
  },

  mkdtempDisposable(prefix: unknown, options?: unknown): Promise<object> {
    return promised((): object => {
      const folder = mkdtempDisposableSync(prefix, options);
      const remove = (): Promise<void> => promised(folder.remove);
      return { path: folder.path, remove, [asyncDispose]: remove };
    });
  },

  cp: copyLater,
  watch: changes,

  async *glob(patterns: unknown, options?: unknown): AsyncGenerator<unknown> {
    for (const entry of await promised((): unknown[] => globSync(patterns, options))) yield entry;
  },

  constants,
};

export default promises;
