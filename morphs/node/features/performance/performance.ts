import { morph_clock_steady, morph_clock_wall } from "morph:runtime";
import { clearEntries, findEntries, mark, measure, timerify } from "./timeline.ts";

// Both clocks when the time was first asked for. Reading them at the start would cost every program.
let steadyOrigin = 0;
let wallOrigin = 0;

/** In milliseconds. */
export function elapsed(): number {
  if (steadyOrigin === 0) {
    steadyOrigin = morph_clock_steady();
    wallOrigin = morph_clock_wall();
  }
  return morph_clock_steady() - steadyOrigin;
}

export const performance = {
  now(): number {
    return elapsed();
  },

  get timeOrigin(): number {
    elapsed();
    return wallOrigin;
  },

  mark,
  measure,
  timerify,
  clearMarks: (name?: unknown): void => clearEntries(name, "mark"),
  clearMeasures: (name?: unknown): void => clearEntries(name, "measure"),
  getEntries: (): object[] => findEntries(undefined, undefined),
  getEntriesByName: (name: unknown, type?: unknown): object[] => findEntries(name, type),
  getEntriesByType: (type: unknown): object[] => findEntries(undefined, type),
};
