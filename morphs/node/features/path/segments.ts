// What both styles of path do with the part after the root, in which `/` is the only separator.

import { codeUnit, elementAt, isObject } from "morph:intrinsics";
import { wrongType } from "../errors/coded.ts";

const SLASH = 0x2f;
const DOT = 0x2e;

export interface ParsedPath {
  root: string;
  dir: string;
  base: string;
  ext: string;
  name: string;
}

/** Whether no segment after the first unit is empty, or starts with a dot and so may be `.` or `..`. */
function isPlain(path: string): boolean {
  let previous = SLASH;
  for (let index = 0; index < path.length; index++) {
    const unit = codeUnit(path, index);
    if (previous === SLASH && (unit === DOT || (unit === SLASH && index > 0))) return false;
    previous = unit;
  }
  return previous !== SLASH;
}

/** Without empty segments, `.` and whatever `..` undoes. It starts with `/` if it did. @shared */
export function simplify(path: string, isRooted: boolean): string {
  if (isPlain(path)) return path;
  const kept: string[] = [];
  for (const segment of path.split("/")) {
    if (segment === "" || segment === ".") continue;
    if (segment !== "..") kept.push(segment);
    else if (kept.length > 0 && elementAt(kept, kept.length - 1) !== "..") kept.pop();
    else if (!isRooted) kept.push(segment);
  }
  return (path.startsWith("/") ? "/" : "") + kept.join("/");
}

/** Where the last segment ends. Nothing before `root` counts. @shared */
export function nameEnd(path: string, root: number): number {
  let end = path.length;
  while (end > root && codeUnit(path, end - 1) === SLASH) end--;
  return end;
}

/** Where the segment starts that ends at `end`. @shared */
export function nameStart(path: string, root: number, end: number): number {
  let start = end;
  while (start > root && codeUnit(path, start - 1) !== SLASH) start--;
  return start;
}

/** @shared */
export function lastName(path: string, root: number, suffix: string): string {
  if (suffix === path) return "";
  const end = nameEnd(path, root);
  const name = path.slice(nameStart(path, root, end), end);
  return suffix !== "" && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
}

/** @shared */
export function extensionOf(name: string): string {
  const dot = name.lastIndexOf(".");
  return dot <= 0 || name === ".." ? "" : name.slice(dot);
}

/** `slashed` is `path` with `/` for each separator. */
export function takeApart(path: string, slashed: string, root: number): ParsedPath {
  const end = nameEnd(slashed, root);
  const start = nameStart(slashed, root, end);
  const base = path.slice(start, end);
  const ext = extensionOf(base);
  const dir = path.slice(0, start > root ? start - 1 : root);
  return { root: path.slice(0, root), dir, base, ext, name: base.slice(0, base.length - ext.length) };
}

export function putTogether(parts: any, separator: string): string {
  if (!isObject(parts)) throw wrongType("pathObject", "object", parts);
  const { root, dir, base, ext, name }: Partial<ParsedPath> = parts;
  const folder = dir || root;
  const file = base || `${name || ""}${ext && ext[0] !== "." ? "." : ""}${ext || ""}`;
  if (!folder) return file;
  return folder === root ? `${folder}${file}` : `${folder}${separator}${file}`;
}

/** The way from one list of segments to another, of which the first `shared` are the same. */
export function route(from: string[], to: string[], shared: number, separator: string): string {
  return [...from.slice(shared).fill(".."), ...to.slice(shared)].join(separator);
}

export function segmentsOf(path: string, separator: string): string[] {
  return path.split(separator).filter((segment: string): boolean => segment !== "");
}
