// The results of the REPL's inputs, and the work between them.

import {
  morph_clock_steady,
  morph_console_text,
  morph_inspect,
  morph_session_describe_uncaught,
  morph_session_report,
} from "morph:runtime";
import { runTurn } from "../timers/loop.ts";

const STDOUT = 1;
const DEPTH = 2;
const MAX_ITEMS = 100;
const LINE_WIDTH = 80;

// As in `morph_abi::progress`.
const RUNNING = 0;
const ANSWERED = 1;
const FAILED = 2;

/** Numbers the inputs, since one that was given up may still finish. */
let latest = 0;
let progress = ANSWERED;

function printUncaught(error: unknown): void {
  const text = morph_session_describe_uncaught(error);
  // An input may have replaced any method of strings.
  let width = 0;
  while (width < text.length && text[width] !== "\n") width++;
  const fits = error instanceof Error ? width <= LINE_WIDTH : width === text.length;
  morph_console_text(STDOUT, fits ? `Uncaught ${text}` : `Uncaught:\n${text}`);
}

export function begin(): number {
  progress = RUNNING;
  return ++latest;
}

export function answer(turn: number, value: unknown): void {
  if (turn !== latest) return;
  morph_console_text(STDOUT, morph_inspect(value, DEPTH, MAX_ITEMS));
  progress = ANSWERED;
}

export function fail(turn: number, error: unknown): void {
  if (turn === latest) progress = FAILED;
  printUncaught(error);
}

export function throwRedeclared(name: string): never {
  throw new SyntaxError(`Identifier '${name}' has already been declared`);
}

export function abandon(): void {
  fail(latest, new Error("Script execution was interrupted by `SIGINT`"));
  latest++;
}

export function advance(): void {
  let delay = 0;
  try {
    delay = runTurn() - morph_clock_steady();
  } catch (error) {
    printUncaught(error);
  }
  morph_session_report(progress, delay, "");
}
