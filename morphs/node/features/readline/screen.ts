// The control sequences that move the cursor and clear the screen.

import { requireFunction } from "../errors/arguments.ts";
import { codedTypeError, wrongValue } from "../errors/coded.ts";
import { enqueueTick } from "../timers/loop.ts";

export const CLEAR_DOWN = "\x1b[0J";

export function clearCode(direction: number): string {
  return direction < 0 ? "\x1b[1K" : direction > 0 ? "\x1b[0K" : "\x1b[2K";
}

export function placeCode(column: number, row?: unknown): string {
  return typeof row === "number" ? `\x1b[${row + 1};${column + 1}H` : `\x1b[${column + 1}G`;
}

export function moveCode(across: number, down: number): string {
  const sideways = across < 0 ? `\x1b[${-across}D` : across > 0 ? `\x1b[${across}C` : "";
  return sideways + (down < 0 ? `\x1b[${-down}A` : down > 0 ? `\x1b[${down}B` : "");
}

function send(stream: any, code: string, callback: unknown): boolean {
  const done = callback === undefined ? undefined : requireFunction(callback, "callback");
  if (stream !== undefined && stream !== null && code !== "") return stream.write(code, done);
  if (done !== undefined) enqueueTick((): void => void done(null));
  return true;
}

export function clearLine(stream: unknown, direction: number, callback?: unknown): boolean {
  return send(stream, clearCode(direction), callback);
}

export function clearScreenDown(stream: unknown, callback?: unknown): boolean {
  return send(stream, CLEAR_DOWN, callback);
}

/** The callback may stand in for the row. */
export function cursorTo(stream: unknown, column: unknown, row?: unknown, callback?: unknown): boolean {
  if (column !== column) throw wrongValue("x", column);
  if (row !== row) throw wrongValue("y", row);
  if (typeof column !== "number" && typeof row === "number") {
    throw codedTypeError("ERR_INVALID_CURSOR_POS", "Cannot set cursor row without setting its column");
  }
  const code = typeof column === "number" ? placeCode(column, row) : "";
  return send(stream, code, typeof row === "function" ? row : callback);
}

export function moveCursor(stream: unknown, across: number, down: number, callback?: unknown): boolean {
  return send(stream, moveCode(across, down), callback);
}
