import { elementAt } from "morph:intrinsics";
import { requireString } from "../errors/arguments.ts";
import { wrongType } from "../errors/coded.ts";
import { workingFolder } from "../process/folder.ts";
import { matchesGlob } from "./glob.ts";
import {
  type ParsedPath,
  extensionOf,
  lastName,
  nameEnd,
  nameStart,
  putTogether,
  route,
  segmentsOf,
  simplify,
  takeApart,
} from "./segments.ts";
import { win32 } from "./win32.ts";

/** @shared */
export function normalize(path: string): string {
  const simple = simplify(path, path.startsWith("/")) || ".";
  return path.endsWith("/") && simple !== "/" ? `${simple}/` : simple;
}

/** @shared */
export function absolute(path: string): string {
  return simplify(path.startsWith("/") ? path : `${workingFolder()}/${path}`, true);
}

/** @shared */
export function parentOf(path: string): string {
  const root = path.startsWith("/") ? 1 : 0;
  const start = nameStart(path, root, nameEnd(path, root));
  if (start <= root) return root === 1 ? "/" : ".";
  // POSIX lets exactly two leading slashes mean something else than one.
  return root === 1 && start === 2 ? "//" : path.slice(0, start - 1);
}

/** @shared */
export function relative(from: string, to: string): string {
  const source = segmentsOf(absolute(from), "/");
  const target = segmentsOf(absolute(to), "/");
  let shared = 0;
  while (shared < source.length && source[shared] === target[shared]) shared++;
  return route(source, target, shared, "/");
}

/** @enumerable */
export const posix: Record<string, unknown> = {
  resolve(...paths: unknown[]): string {
    let path = "";
    for (let index = paths.length - 1; index >= 0 && !path.startsWith("/"); index--) {
      const part = elementAt(paths, index);
      if (typeof part !== "string") throw wrongType(`paths[${index}]`, "string", part);
      if (part !== "") path = path === "" ? part : `${part}/${path}`;
    }
    return absolute(path);
  },

  normalize(path: unknown): string {
    return normalize(requireString(path, "path"));
  },

  isAbsolute(path: unknown): boolean {
    return requireString(path, "path").startsWith("/");
  },

  join(...paths: unknown[]): string {
    let path = "";
    for (let index = 0; index < paths.length; index++) {
      const part = requireString(elementAt(paths, index), "path");
      if (part !== "") path = path === "" ? part : `${path}/${part}`;
    }
    return normalize(path);
  },

  relative(from: unknown, to: unknown): string {
    return relative(requireString(from, "from"), requireString(to, "to"));
  },

  toNamespacedPath(path: unknown): unknown {
    return path;
  },

  dirname(path: unknown): string {
    return parentOf(requireString(path, "path"));
  },

  basename(path: unknown, suffix: unknown = ""): string {
    return lastName(requireString(path, "path"), 0, requireString(suffix, "suffix"));
  },

  extname(path: unknown): string {
    return extensionOf(lastName(requireString(path, "path"), 0, ""));
  },

  format(parts: unknown): string {
    return putTogether(parts, "/");
  },

  parse(value: unknown): ParsedPath {
    const path = requireString(value, "path");
    return takeApart(path, path, path.startsWith("/") ? 1 : 0);
  },

  matchesGlob(path: unknown, pattern: unknown): boolean {
    return matchesGlob(requireString(path, "path"), requireString(pattern, "pattern"));
  },

  sep: "/",
  delimiter: ":",
  win32,
  // @ts-expect-error: a package's object exists before its members do.
  posix,
};

export default posix;
