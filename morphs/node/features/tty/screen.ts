/** The methods that an output has when it is a terminal. @sharedFile */

import { process } from "../process/process.ts";

const MONOCHROME = 1;
const BASIC = 4;
const PALETTE = 8;
const TRUE_COLOR = 24;

export function clearLine(this: any, direction: number, done?: unknown): boolean {
  return this.write(`\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`, done);
}

export function clearScreenDown(this: any, done?: unknown): boolean {
  return this.write("\x1b[0J", done);
}

export function cursorTo(this: any, column: number, row?: unknown, done?: unknown): boolean {
  const sequence = typeof row === "number" ? `\x1b[${row + 1};${column + 1}H` : `\x1b[${column + 1}G`;
  return this.write(sequence, typeof row === "function" ? row : done);
}

function step(distance: number, back: string, forth: string): string {
  return distance < 0 ? `\x1b[${-distance}${back}` : distance > 0 ? `\x1b[${distance}${forth}` : "";
}

export function moveCursor(this: any, across: number, down: number, done?: unknown): boolean {
  return this.write(step(across, "D", "C") + step(down, "A", "B"), done);
}

export function getWindowSize(this: any): number[] {
  return [this.columns, this.rows];
}

function forcedDepth(level: string): number {
  if (level === "" || level === "1" || level === "true") return BASIC;
  return level === "2" ? PALETTE : level === "3" ? TRUE_COLOR : MONOCHROME;
}

export function getColorDepth(variables: any = process.env): number {
  if (variables.FORCE_COLOR !== undefined) return forcedDepth(variables.FORCE_COLOR);
  const terminal: string = variables.TERM ?? "";
  if (variables.NO_COLOR || variables.NODE_DISABLE_COLORS || terminal === "dumb") return MONOCHROME;
  if (variables.COLORTERM === "truecolor" || variables.COLORTERM === "24bit" || variables.TMUX) return TRUE_COLOR;
  if (terminal.startsWith("xterm-256")) return PALETTE;
  const kinds = ["xterm", "screen", "tmux", "vt100", "vt220", "rxvt", "linux", "ansi", "color"];
  return variables.COLORTERM || kinds.some((kind: string): boolean => terminal.includes(kind)) ? BASIC : MONOCHROME;
}

export function hasColors(count?: unknown, variables?: unknown): boolean {
  if (typeof count === "number") return count <= 1 << getColorDepth(variables);
  return getColorDepth(count) >= BASIC;
}
