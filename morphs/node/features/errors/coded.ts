// The errors with a `code`, with which Node's own functions turn a call down.
//
// A function that takes the program's value turns it into text at once. Only text reaches the shared
// functions, so the values of different callers never meet.

import { abs, define, trunc } from "morph:intrinsics";
import { morph_inspect, morph_inspect_received } from "morph:runtime";
import { Error, RangeError, TypeError } from "../../../core/features/error/error.ts";

const MAX_SHOWN_LENGTH = 128;
const MAX_UNGROUPED_NUMBER = 4294967296;

function headline(this: any): string {
  return `${this.name} [${this.code}]: ${this.message}`;
}

// These differ from the language's classes only in their text, and pass for them.

class CodedError extends Error {
  /** @prototype */
  ["constructor"] = Error;
  /** @prototype */
  toString = headline;
}

class CodedTypeError extends TypeError {
  /** @prototype */
  ["constructor"] = TypeError;
  /** @prototype */
  toString = headline;
}

class CodedRangeError extends RangeError {
  /** @prototype */
  ["constructor"] = RangeError;
  /** @prototype */
  toString = headline;
}

export function withCode<T extends object>(error: T, code: string): T {
  define(error, "code", code, 7);
  return error;
}

function label(error: Error, code: string): Error {
  define(error, "stack", `${error.name} [${code}]: ${error.message}`, 5);
  return withCode(error, code);
}

/** @shared */
export function codedError(code: string, message: string): Error {
  return label(new CodedError(message), code);
}

/** @shared */
export function codedTypeError(code: string, message: string): Error {
  return label(new CodedTypeError(message), code);
}

/** @shared */
export function codedRangeError(code: string, message: string): Error {
  return label(new CodedRangeError(message), code);
}

/** @shared */
function roleOf(name: string): string {
  return name.includes(".") ? "property" : "argument";
}

/** @shared */
function kindError(name: string, expected: string, received: string): Error {
  const subject = name.endsWith(" argument") ? name : `"${name}" ${roleOf(name)}`;
  return codedTypeError("ERR_INVALID_ARG_TYPE", `The ${subject} must be ${expected}. Received ${received}`);
}

/** `expected` follows "must be": `an instance of Array`. */
export function wrongKind(name: string, expected: string, value: unknown): Error {
  return kindError(name, expected, morph_inspect_received(value));
}

/** `expected` follows "must be of type". */
export function wrongType(name: string, expected: string, value: unknown): Error {
  return kindError(name, `of type ${expected}`, morph_inspect_received(value));
}

/** @shared */
function valueError(name: string, reason: string, shown: string): Error {
  const received = shown.length > MAX_SHOWN_LENGTH ? `${shown.slice(0, MAX_SHOWN_LENGTH)}...` : shown;
  return codedTypeError("ERR_INVALID_ARG_VALUE", `The ${roleOf(name)} '${name}' ${reason}. Received ${received}`);
}

export function wrongValue(name: string, value: unknown, reason: string = "is invalid"): Error {
  return valueError(name, reason, morph_inspect(value, 2, 100));
}

/** @shared */
function groupDigits(digits: string): string {
  const first = digits.startsWith("-") ? 1 : 0;
  let end = digits.length;
  let groups = "";
  for (; end - 3 > first; end -= 3) groups = `_${digits.slice(end - 3, end)}${groups}`;
  return digits.slice(0, end) + groups;
}

function showMagnitude(value: unknown): string {
  if (typeof value === "number" && value === trunc(value) && abs(value) > MAX_UNGROUPED_NUMBER) {
    if (abs(value) !== Infinity) return groupDigits(`${value}`);
  } else if (typeof value === "bigint" && (value > MAX_UNGROUPED_NUMBER || value < -MAX_UNGROUPED_NUMBER)) {
    return `${groupDigits(`${value}`)}n`;
  }
  return morph_inspect(value, 2, 100);
}

/** `range` follows "must be": `>= 0 && <= 255`. */
export function outOfRange(name: string, range: string, value: unknown): Error {
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${showMagnitude(value)}`;
  return codedRangeError("ERR_OUT_OF_RANGE", message);
}

/** `names` is quoted: `"name" and "value" arguments`. */
export function missingArguments(names: string): Error {
  return codedTypeError("ERR_MISSING_ARGS", `The ${names} must be specified`);
}

class AbortError extends Error {
  constructor(reason: unknown) {
    super("The operation was aborted", reason === undefined ? undefined : { cause: reason });
    define(this, "stack", "AbortError: The operation was aborted", 5);
    define(this, "code", "ABORT_ERR", 7);
    define(this, "name", "AbortError", 7);
  }
}

/** What an operation fails with when its `AbortSignal` fires. */
export function abortError(reason: unknown): Error {
  return new AbortError(reason);
}
