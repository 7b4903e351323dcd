// Windows paths, for programs that handle them on any system. Inside, each separator is `/`.

import { requireString } from "../errors/arguments.ts";
import { workingFolder } from "../process/folder.ts";
import { matchesGlob } from "./glob.ts";
import { posix } from "./posix.ts";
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

interface Root {
  /** A drive, a server's share, or nothing. */
  device: string;
  isAbsolute: boolean;
  length: number;
}

function slashed(path: string): string {
  return path.replaceAll("\\", "/");
}

function driveLength(path: string): number {
  const letter = path.charAt(0).toLowerCase();
  return path.charAt(1) === ":" && letter >= "a" && letter <= "z" ? 2 : 0;
}

/** @shared */
function rootOf(path: string): Root {
  const share = /^\/\/([^/]+)\/+([^/]+)\/?/.exec(path);
  if (share !== null) return { device: `//${share[1]}/${share[2]}`, isAbsolute: true, length: share[0].length };
  const drive = driveLength(path);
  const isAbsolute = path.charAt(drive) === "/";
  return { device: path.slice(0, drive), isAbsolute, length: isAbsolute ? drive + 1 : drive };
}

function assemble(device: string, isAbsolute: boolean, rest: string): string {
  return `${device}${isAbsolute ? "/" : ""}${rest}`.replaceAll("/", "\\");
}

/** @shared */
function normalize(path: string): string {
  const { device, isAbsolute, length } = rootOf(path);
  const rest = simplify(`./${path.slice(length)}`, isAbsolute) || (isAbsolute ? "" : ".");
  return assemble(device, isAbsolute, rest !== "" && path.endsWith("/") ? `${rest}/` : rest);
}

function resolve(...paths: unknown[]): string {
  let device = "";
  let isAbsolute = false;
  let rest = "";
  for (let index = paths.length - 1; index >= -1 && !(isAbsolute && device !== ""); index--) {
    const path = slashed(index < 0 ? workingFolder() : requireString(paths[index], `paths[${index}]`));
    const root = rootOf(path);
    if (device === "") device = root.device;
    if (isAbsolute || (root.device !== "" && root.device.toLowerCase() !== device.toLowerCase())) continue;
    rest = `${path.slice(root.length)}/${rest}`;
    isAbsolute = root.isAbsolute;
  }
  return assemble(device, isAbsolute, simplify(`./${rest}`, isAbsolute));
}

function basename(path: unknown, suffix: unknown = ""): string {
  const text = slashed(requireString(path, "path"));
  return lastName(text, driveLength(text), requireString(suffix, "suffix"));
}

/** @enumerable */
export const win32: Record<string, unknown> = {
  resolve,

  normalize(path: unknown): string {
    return normalize(slashed(requireString(path, "path")));
  },

  isAbsolute(path: unknown): boolean {
    return rootOf(slashed(requireString(path, "path"))).isAbsolute;
  },

  join(...paths: unknown[]): string {
    const parts = paths.map((path: unknown): string => slashed(requireString(path, "path"))).filter(Boolean);
    const path = parts.join("/");
    // Joining must not make a server's name of the first segment.
    return normalize(/^\/\/[^/]/.test(parts[0] ?? "") ? path : path.replace(/^\/+/, "/"));
  },

  relative(from: unknown, to: unknown): string {
    const destination = resolve(requireString(to, "to"));
    const source = segmentsOf(resolve(requireString(from, "from")).toLowerCase(), "\\");
    const target = segmentsOf(destination, "\\");
    let shared = 0;
    while (shared < source.length && source[shared] === target[shared]?.toLowerCase()) shared++;
    return shared === 0 && !/^\\[^\\]/.test(destination) ? destination : route(source, target, shared, "\\");
  },

  toNamespacedPath(path: unknown): unknown {
    if (typeof path !== "string" || path === "") return path;
    const whole = resolve(path);
    if (/^\\\\[^?.]/.test(whole)) return `\\\\?\\UNC\\${whole.slice(2)}`;
    return driveLength(whole) > 0 ? `\\\\?\\${whole}` : whole;
  },

  dirname(value: unknown): string {
    const path = requireString(value, "path");
    const text = slashed(path);
    const root = rootOf(text).length;
    const start = nameStart(text, root, nameEnd(text, root));
    return path.slice(0, start > root ? start - 1 : root) || ".";
  },

  basename,

  extname(path: unknown): string {
    return extensionOf(basename(path));
  },

  format(parts: unknown): string {
    return putTogether(parts, "\\");
  },

  parse(value: unknown): ParsedPath {
    const path = requireString(value, "path");
    const text = slashed(path);
    return takeApart(path, text, rootOf(text).length);
  },

  matchesGlob(path: unknown, pattern: unknown): boolean {
    return matchesGlob(slashed(requireString(path, "path")), slashed(requireString(pattern, "pattern")));
  },

  sep: "\\",
  delimiter: ";",
  // @ts-expect-error: a package's object exists before its members do.
  win32,
  posix,
};

export default win32;
