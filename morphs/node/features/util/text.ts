// Text for terminals, and `.env` files.

import { createObject, isArray } from "morph:intrinsics";
import { morph_stream_is_terminal } from "morph:runtime";
import { colorTable } from "../../../core/features/console/styles.ts";
import { requireString } from "../errors/arguments.ts";
import { wrongValue } from "../errors/coded.ts";
import { process } from "../process/process.ts";

const STDOUT = 1;

function takesColors(stream: any): boolean {
  const { FORCE_COLOR, NO_COLOR, NODE_DISABLE_COLORS, TERM } = process.env;
  if (FORCE_COLOR !== undefined) return ["", "1", "2", "3", "true"].includes(FORCE_COLOR);
  const isTerminal = stream === undefined ? morph_stream_is_terminal(STDOUT) : !!stream.isTTY;
  return isTerminal && !NO_COLOR && !NODE_DISABLE_COLORS && TERM !== "dumb";
}

/** The codes that start and end a style. @shared */
function codesOf(name: unknown): [string, string] {
  if (typeof name === "string" && name.startsWith("#")) {
    const color =
      name.length === 4 ? [...name.slice(1)].map((digit: string): string => digit + digit).join("") : name.slice(1);
    const bits = Number(`0x${color}`);
    if (color.length === 6 && bits >= 0) return [`38;2;${bits >> 16};${(bits >> 8) & 255};${bits & 255}`, "39"];
    throw wrongValue("format", name, "must be a valid hex color (#RGB or #RRGGBB)");
  }
  const codes = typeof name === "string" ? colorTable()[name] : undefined;
  if (codes !== undefined) return [`${codes[0]}`, `${codes[1]}`];
  throw wrongValue("format", name, `must be one of: '${Object.getOwnPropertyNames(colorTable()).join("', '")}'`);
}

/** Where the text ends the same style itself, ours starts again. @shared */
function wrap(text: string, [start, end]: [string, string]): string {
  const opening = `\x1b[${start}m`;
  const closing = `\x1b[${end}m`;
  const parts = text.split(closing);
  const tail = parts.length > 1 && parts[parts.length - 1] === "" ? closing : "";
  if (tail !== "") parts.pop();
  // Bold and dim share their end, and neither replaces the other.
  return parts.join(end === "22" ? closing + opening : opening) + tail;
}

export function styleText(format: unknown, value: unknown, options?: any): string {
  let text = requireString(value, "text");
  const names = (isArray(format) ? format : [format]).filter((name: unknown): boolean => name !== "none");
  const styles = names.map(codesOf);
  if ((options?.validateStream ?? true) && !takesColors(options?.stream)) return text;
  let openings = "";
  let closings = "";
  for (const style of styles) {
    text = wrap(text, style);
    openings += `\x1b[${style[0]}m`;
    closings = `\x1b[${style[1]}m${closings}`;
  }
  return openings + text + closings;
}

/** Removes the commands, control sequences and short escapes of ECMA-48. */
export function stripVTControlCharacters(value: unknown): string {
  const text = requireString(value, "str");
  if (!text.includes("\x1b") && !text.includes("\x9b")) return text;
  return text.replace(/\x1b\][^]*?(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g, "");
}

export function parseEnv(content: unknown): Record<string, string> {
  const text = requireString(content, "content").replaceAll("\r", "");
  const assignment = /^[^\S\n]*(?:export )?([^#=\n]+)=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))/gm;
  const variables = new Map<string, string>();
  for (const [, name, doubled, single, backed, bare] of text.matchAll(assignment)) {
    variables.set(name.trim(), doubled?.replaceAll("\\n", "\n") ?? single ?? backed ?? bare.trim());
  }
  const sorted: Record<string, string> = createObject(null);
  for (const name of [...variables.keys()].sort()) sorted[name] = variables.get(name)!;
  return sorted;
}
