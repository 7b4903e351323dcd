import { define } from "morph:intrinsics";
import { morph_inspect_with } from "morph:runtime";
import { formatValues } from "../../../core/features/console/format.ts";
import { Error, isError } from "../../../core/features/error/error.ts";
import { requireObject } from "../errors/arguments.ts";
import { type Shown, explain, showsDifference } from "./messages.ts";

const MAX_DEPTH = 1000;
const MAX_STRING_LENGTH = 10000;
const LINE_WIDTH = 80;
const SORTED = 16;

/** One entry on each line, so that lines can be compared. */
export function shown(value: unknown): Shown {
  const text = morph_inspect_with(value, MAX_DEPTH, Infinity, MAX_STRING_LENGTH, LINE_WIDTH, 0, SORTED);
  return { text, type: value === null ? "null" : typeof value };
}

export class AssertionError extends Error {
  generatedMessage: boolean;
  code: string = "ERR_ASSERTION";
  actual: unknown;
  expected: unknown;
  operator: unknown;
  diff: unknown;

  constructor(options: unknown) {
    const { message, actual, expected, operator, diff } = requireObject(options, "options");
    const given = message === undefined || message === null ? undefined : `${message}`;
    const isWhole = given !== undefined && !showsDifference(`${operator}`);
    super(isWhole ? given : explain(shown(actual), shown(expected), `${operator}`, given));
    this.generatedMessage = !message;
    this.actual = actual;
    this.expected = expected;
    this.operator = operator;
    this.diff = diff ?? "simple";
    define(this, "name", "AssertionError", 5);
    define(this, "stack", `${this}`, 5);
  }

  toString(): string {
    return `${this.name} [${this.code}]: ${this.message}`;
  }
}

/** @shared */
export function failure(
  actual: unknown,
  expected: unknown,
  operator: string,
  message: string | undefined,
  isGenerated: boolean,
): Error {
  const error = new AssertionError({ message, actual, expected, operator });
  error.generatedMessage = isGenerated;
  return error;
}

/** `notes` is what the caller gave after the values: an error, a function, or a message to format. @shared */
export function fail(actual: unknown, expected: unknown, operator: string, notes: unknown[], standard?: string): never {
  const note = notes[0];
  if (isError(note)) throw note;
  let message: string | undefined;
  if (typeof note === "function") message = `${note(actual, expected)}`;
  else if (note !== undefined && note !== null) message = notes.length > 1 ? formatValues(notes, undefined) : `${note}`;
  throw failure(actual, expected, operator, message ?? standard, message === undefined);
}
