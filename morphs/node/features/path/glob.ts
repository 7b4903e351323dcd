// Glob patterns, matched one segment at a time.

/** Matches any number of folders that are not hidden. */
export const ANY_DEPTH = "**";

/** The pattern once for each choice among its braces. @shared */
export function expandBraces(pattern: string): string[] {
  const group = /\{([^{}]*,[^{}]*)\}|\{(\d+)\.\.(\d+)\}/.exec(pattern);
  if (group === null) return [pattern];
  const choices = group[1]?.split(",") ?? [];
  for (let number = +group[2]; number <= +group[3]; number++) choices.push(`${number}`);
  const before = pattern.slice(0, group.index);
  const after = pattern.slice(group.index + group[0].length);
  return choices.flatMap((choice: string): string[] => expandBraces(before + choice + after));
}

export function hasWildcards(segment: string): boolean {
  return /[*?[]|[+@!]\(/.test(segment);
}

/** @shared */
function translate(pattern: string): string {
  let source = "";
  for (const token of pattern.matchAll(/([?*+@!])\(([^()]*)\)|\[([!^]?)(\]?[^\]]*)\]|[^]/gu)) {
    const [text, repeat, choices, negation, members] = token;
    if (choices !== undefined) {
      const group = `(?:${choices.split("|").map(translate).join("|")})`;
      const rest = repeat === "!" ? translate(pattern.slice(token.index + text.length)) : "";
      source += repeat === "!" ? `(?!${group}${rest}$).*` : repeat === "@" ? group : group + repeat;
    } else if (members !== undefined) {
      source += `[${negation === "" ? "" : "^"}${members.replace(/[\\\][]/g, "\\$&")}]`;
    } else {
      source += text === "*" ? ".*" : text === "?" ? "." : text.replace(/[\\^$.+()[\]{}|]/, "\\$&");
    }
  }
  return source;
}

/** A wildcard does not match the dot that hides a file. @shared */
export function segmentMatcher(segment: string): RegExp {
  const visible = segment.startsWith(".") ? "" : "(?!\\.)";
  return new RegExp(`^${visible}${translate(segment)}$`, "su");
}

function matchesFrom(names: string[], name: number, segments: string[], segment: number): boolean {
  if (segment === segments.length) return name === names.length || (name + 1 === names.length && names[name] === "");
  if (name === names.length) return false;
  if (segments[segment] !== ANY_DEPTH) {
    const isMatch = names[name] === "" ? segments[segment] === "" : segmentMatcher(segments[segment]).test(names[name]);
    return isMatch && matchesFrom(names, name + 1, segments, segment + 1);
  }
  if (matchesFrom(names, name, segments, segment + 1)) return true;
  const isLast = name + 1 === names.length && segment + 1 === segments.length;
  return !names[name].startsWith(".") && (isLast || matchesFrom(names, name + 1, segments, segment));
}

/** @shared */
export function matchesGlob(path: string, pattern: string): boolean {
  const names = path.split(/\/+/);
  return expandBraces(pattern).some((choice: string): boolean => matchesFrom(names, 0, choice.split(/\/+/), 0));
}
