// Assertions about what a function throws, or a promise is rejected with.

import { call, define, isObject } from "morph:intrinsics";
import { morph_inspect } from "morph:runtime";
import { isError } from "../../../core/features/error/error.ts";
import { hasPattern } from "../../../core/features/regexp/regexp.ts";
import { requireFunction } from "../errors/arguments.ts";
import { codedTypeError, wrongType, wrongValue } from "../errors/coded.ts";
import { STRICT, isDeepEqual } from "../util/equality.ts";
import { fail, failure, shown } from "./error.ts";
import { explain } from "./messages.ts";

/** Holds the properties that were compared, to show them. */
class Comparison {}

/** @shared */
function propertyProblem(thrown: any, expected: any): string | undefined {
  if (!isObject(thrown)) return explain(shown(thrown), shown(expected), "deepStrictEqual", undefined);
  const keys = isError(expected) ? [...Object.keys(expected), "name", "message"] : Object.keys(expected);
  if (keys.length === 0) throw wrongValue("error", expected, "may not be an empty object");
  const actual: any = thrown;
  const found = new Comparison();
  const wanted = new Comparison();
  let isEqual = true;
  for (const key of keys) {
    const value = actual[key];
    const isMatch = typeof value === "string" && hasPattern(expected[key]) && expected[key].test(value);
    if (key in actual) define(found, key, value, 7);
    define(wanted, key, isMatch ? value : expected[key], 7);
    isEqual &&= isMatch || (key in actual && isDeepEqual(value, expected[key], STRICT));
  }
  return isEqual ? undefined : explain(shown(found), shown(wanted), "deepStrictEqual", undefined);
}

/** `expected` is a class or a test. @shared */
function functionProblem(thrown: any, expected: any): string | undefined {
  if (expected.prototype !== undefined && thrown instanceof expected) return undefined;
  if (expected.prototype instanceof Error) {
    const start = `The error is expected to be an instance of "${expected.name}". Received `;
    if (!isError(thrown)) return `${start}"${morph_inspect(thrown, -1, 100)}"`;
    const name = thrown.constructor?.name || thrown.name;
    const received = name === expected.name ? "an error with identical name but a different prototype." : `"${name}"`;
    return start + received + (thrown.message ? `\n\nError message:\n\n${thrown.message}` : "");
  }
  const result = call(expected, {}, thrown);
  if (result === true) return undefined;
  const subject = expected.name ? `"${expected.name}" validation function` : "validation function";
  const caught = isError(thrown) ? `\n\nCaught error:\n\n${thrown}` : "";
  return `The ${subject} is expected to return "true". Received ${morph_inspect(result, 2, 100)}${caught}`;
}

function patternProblem(thrown: unknown, pattern: any): string | undefined {
  const text = String(thrown);
  if (pattern.exec(text) !== null) return undefined;
  return `The input did not match the regular expression ${pattern}. Input:\n\n${morph_inspect(text, 2, 100)}\n`;
}

function problemWith(thrown: unknown, expected: unknown): string | undefined {
  if (typeof expected === "function") return functionProblem(thrown, expected);
  if (hasPattern(expected)) return patternProblem(thrown, expected);
  if (isObject(expected)) return propertyProblem(thrown, expected);
  throw wrongType("error", "function or an instance of Error, RegExp, or Object", expected);
}

/** The message may stand in for `expected`. */
function checkThrown(thrown: any, expected: unknown, message: unknown, operator: string): void {
  if (typeof expected === "string") {
    if ((isObject(thrown) ? (thrown as any).message : thrown) !== expected) return;
    const subject = isObject(thrown) ? `The error message "${expected}"` : `The error "${expected}"`;
    const problem = `The "error/message" argument is ambiguous. ${subject} is identical to the message.`;
    throw codedTypeError("ERR_AMBIGUOUS_ARGUMENT", problem);
  }
  const problem = expected === undefined || expected === null ? undefined : problemWith(thrown, expected);
  if (problem !== undefined) fail(thrown, expected, operator, [message], problem);
}

function ending(expected: unknown, message: unknown): string {
  const note = typeof expected === "string" ? expected : message;
  return note ? `: ${note}` : ".";
}

function missing(noun: string, expected: any, message: unknown, operator: string): Error {
  const name = isObject(expected) && (expected as any).name ? ` (${(expected as any).name})` : "";
  return failure(undefined, expected, operator, `Missing expected ${noun}${name}${ending(expected, message)}`, false);
}

/** An error of another kind than `expected` is passed on. */
function unwanted(noun: string, thrown: any, expected: unknown, message: unknown, operator: string): unknown {
  if (isObject(expected) && problemWith(thrown, expected) !== undefined) return thrown;
  const problem = `Got unwanted ${noun}${ending(expected, message)}\nActual message: "${thrown?.message}"`;
  return failure(thrown, expected, operator, problem, false);
}

export function throws(action: unknown, expected?: unknown, message?: unknown): void {
  const run = requireFunction(action, "fn");
  try {
    run();
  } catch (thrown) {
    return checkThrown(thrown, expected, message, "throws");
  }
  throw missing("exception", expected, message, "throws");
}

export function doesNotThrow(action: unknown, expected?: unknown, message?: unknown): void {
  const run = requireFunction(action, "fn");
  try {
    run();
  } catch (thrown) {
    throw unwanted("exception", thrown, expected, message, "doesNotThrow");
  }
}

function promiseOf(source: any): unknown {
  const promise = typeof source === "function" ? source() : source;
  if (isObject(promise) && typeof (promise as any).then === "function") return promise;
  const error = wrongType("promiseFn", "function or an instance of Promise", promise);
  if (typeof source !== "function") throw error;
  const received = error.message.slice(error.message.indexOf("Received ") + "Received ".length);
  const problem = `Expected instance of Promise to be returned from the "promiseFn" function but got ${received}.`;
  throw codedTypeError("ERR_INVALID_RETURN_VALUE", problem);
}

export async function rejects(source: unknown, expected?: unknown, message?: unknown): Promise<void> {
  const promise = promiseOf(source);
  try {
    await promise;
  } catch (thrown) {
    return checkThrown(thrown, expected, message, "rejects");
  }
  throw missing("rejection", expected, message, "rejects");
}

export async function doesNotReject(source: unknown, expected?: unknown, message?: unknown): Promise<void> {
  const promise = promiseOf(source);
  try {
    await promise;
  } catch (thrown) {
    throw unwanted("rejection", thrown, expected, message, "doesNotReject");
  }
}
