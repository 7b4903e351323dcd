// What `console.time` measures.

import { createObject, floor } from "morph:intrinsics";
import { morph_clock_steady } from "morph:runtime";

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

let starts: Record<string, number | undefined> | undefined;

function formatDuration(milliseconds: number): string {
  if (milliseconds < SECOND) return `${+milliseconds.toFixed(3)}ms`;
  const seconds = ((milliseconds % MINUTE) / SECOND).toFixed(3);
  if (milliseconds < MINUTE) return `${seconds}s`;
  const minutes = `${floor((milliseconds % HOUR) / MINUTE)}`;
  const ending = seconds.padStart("00.000".length, "0");
  if (milliseconds < HOUR) return `${minutes}:${ending} (m:ss.mmm)`;
  return `${floor(milliseconds / HOUR)}:${minutes.padStart(2, "0")}:${ending} (h:mm:ss.mmm)`;
}

/** False if it is running already. */
export function startStopwatch(name: string): boolean {
  const table: Record<string, number | undefined> = (starts ??= createObject(null));
  if (table[name] !== undefined) return false;
  table[name] = morph_clock_steady();
  return true;
}

/** `undefined` if it is not running. */
export function readStopwatch(name: string): string | undefined {
  const start = starts?.[name];
  return start === undefined ? undefined : formatDuration(morph_clock_steady() - start);
}

export function removeStopwatch(name: string): void {
  if (starts !== undefined) delete starts[name];
}
