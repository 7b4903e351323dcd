import { isArray } from "morph:intrinsics";
import { morph_file_access, morph_file_status } from "morph:runtime";
import { UTF8 } from "../buffer/encodings.ts";
import { requireString } from "../errors/arguments.ts";
import { ANY_DEPTH, expandBraces, hasWildcards, matchesGlob, segmentMatcher } from "../path/glob.ts";
import { absolute, normalize, parentOf } from "../path/posix.ts";
import { lastName } from "../path/segments.ts";
import { pathText, requirePath } from "./arguments.ts";
import { constants } from "./constants.ts";
import { Dirent, eachEntry } from "./listing.ts";
import { isFolder } from "./names.ts";
import { latestFormat } from "./stats.ts";

export function globSync(patterns: unknown, options?: any): any[] {
  const root = absolute(pathText(requirePath(options?.cwd ?? ".", "options.cwd")));
  const locate = (path: string): string => (path.startsWith("/") ? path : normalize(`${root}/${path}`));
  const found = new Set<string>();

  const describe = (path: string): unknown => {
    if (!options?.withFileTypes) return path;
    const file = locate(path);
    morph_file_status(file, false);
    return new Dirent(lastName(file, 0, ""), latestFormat(), parentOf(file));
  };

  const isExcluded = (path: string): boolean => {
    const exclude = options?.exclude;
    if (typeof exclude === "function") return path !== "." && exclude(describe(path));
    return isArray(exclude) && exclude.some((pattern: string): boolean => matchesGlob(path, pattern));
  };

  const walk = (path: string, segments: string[], index: number): void => {
    if (morph_file_status(locate(path), false) < 0 || isExcluded(path)) return;
    if (index === segments.length) return void found.add(path);
    if (!isFolder(locate(path), true)) return;
    const segment = segments[index];
    const below = (name: string): string => normalize(`${path}/${name}`);
    if (!hasWildcards(segment)) return walk(segment === "" ? path : below(segment), segments, index + 1);
    if (segment === ANY_DEPTH) walk(path, segments, index + 1);
    if (morph_file_access(locate(path), constants.R_OK) < 0) return;
    const matcher = segmentMatcher(segment);
    eachEntry(locate(path), UTF8, "scandir", (name: string, format: number): void => {
      if (!matcher.test(name)) return;
      if (segment === ANY_DEPTH && format === constants.S_IFDIR) walk(below(name), segments, index);
      else if (segment !== ANY_DEPTH || index + 1 === segments.length) walk(below(name), segments, index + 1);
    });
  };

  for (const pattern of isArray(patterns) ? patterns : [patterns]) {
    for (const choice of expandBraces(requireString(pattern, "patterns"))) {
      walk(choice.startsWith("/") ? "/" : ".", choice.split("/"), 0);
    }
  }
  return [...found].map(describe);
}
