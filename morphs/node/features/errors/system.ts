// The errors of system calls. As in Node, an `errno` is negative.

import { define } from "morph:intrinsics";
import { morph_errno_message, morph_errno_name } from "morph:runtime";

export const ENOENT = -2;
export const EEXIST = -17;
export const ENOTDIR = -20;
export const EISDIR = -21;

export function errnoName(errno: number): string {
  return morph_errno_name(errno | 0) ?? `Unknown system error ${errno}`;
}

export function errnoMessage(errno: number): string {
  return morph_errno_message(errno | 0) ?? `Unknown system error ${errno}`;
}

function describeCall(error: Error, errno: number, syscall: string): Error {
  define(error, "errno", errno, 7);
  define(error, "code", errnoName(errno), 7);
  define(error, "syscall", syscall, 7);
  return error;
}

/** As `fs` words it: `ENOENT: no such file or directory, rename 'a' -> 'b'`. @shared */
export function systemError(errno: number, syscall: string, path?: string, dest?: string): Error {
  const subject = (path === undefined ? "" : ` '${path}'`) + (dest === undefined ? "" : ` -> '${dest}'`);
  const error = describeCall(
    new Error(`${errnoName(errno)}: ${errnoMessage(errno)}, ${syscall}${subject}`),
    errno,
    syscall,
  );
  if (path !== undefined) define(error, "path", path, 7);
  if (dest !== undefined) define(error, "dest", dest, 7);
  return error;
}

/** As sockets and processes word it: `connect ECONNREFUSED 127.0.0.1:80`. @shared */
export function errnoError(errno: number, syscall: string, detail?: string): Error {
  const message = `${syscall} ${errnoName(errno)}${detail === undefined ? "" : ` ${detail}`}`;
  return describeCall(new Error(message), errno, syscall);
}

class SystemError extends Error {
  toString(this: any): string {
    return `${this.name} [${this.code}]: ${this.message}`;
  }
}

/** As `os` and `rm` word it, under a code of Node's own. Only the latter names a path. @shared */
export function wrappedSystemError(code: string, title: string, errno: number, syscall: string, path?: string): Error {
  const name = errnoName(errno);
  const message = errno === EISDIR ? "is a directory" : errnoMessage(errno);
  const error = new SystemError(
    `${title}: ${syscall} returned ${name} (${message})${path === undefined ? "" : ` ${path}`}`,
  );
  const info =
    path === undefined
      ? { errno, code: name, message, syscall }
      : { code: name, message, path, syscall, errno: -errno };
  define(error, "name", "SystemError", 5);
  define(error, "code", code, 7);
  define(error, "stack", `${error}`, 5);
  define(error, "info", info, 7);
  define(error, "errno", info.errno, 7);
  define(error, "syscall", syscall, 7);
  if (path !== undefined) define(error, "path", path, 7);
  return error;
}
