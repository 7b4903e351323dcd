import { argumentCount, isObject, restArguments } from "morph:intrinsics";
import { morph_inspect } from "morph:runtime";
import { sameValue } from "../../../core/features/protocols/coercion.ts";
import { hasPattern } from "../../../core/features/regexp/regexp.ts";
import { missingArguments, wrongKind, wrongType } from "../errors/coded.ts";
import { LOOSE, PARTIAL, STRICT, isDeepEqual } from "../util/equality.ts";
import { fail, failure } from "./error.ts";

function requireBoth(count: number): void {
  if (count < 2) throw missingArguments('"actual" and "expected" arguments');
}

function looselyEqual(actual: unknown, expected: unknown): boolean {
  return actual == expected || (actual !== actual && expected !== expected);
}

export function failFalsy(value: unknown, count: number, notes: unknown[]): never {
  const standard =
    count === 0 ? "No value argument passed to `assert.ok()`" : "The expression evaluated to a falsy value";
  return fail(value, true, "==", notes, standard);
}

export function ok(value: unknown): void {
  if (!value) failFalsy(value, argumentCount(), restArguments(1));
}

/** @name fail */
export function failAlways(message: unknown): never {
  return fail(undefined, undefined, "fail", [message], "Failed");
}

export function equal(actual: unknown, expected: unknown): void {
  requireBoth(argumentCount());
  if (!looselyEqual(actual, expected)) fail(actual, expected, "==", restArguments(2));
}

export function notEqual(actual: unknown, expected: unknown): void {
  requireBoth(argumentCount());
  if (looselyEqual(actual, expected)) fail(actual, expected, "!=", restArguments(2));
}

export function strictEqual(actual: unknown, expected: unknown): void {
  requireBoth(argumentCount());
  if (!sameValue(actual, expected)) fail(actual, expected, "strictEqual", restArguments(2));
}

export function notStrictEqual(actual: unknown, expected: unknown): void {
  requireBoth(argumentCount());
  if (sameValue(actual, expected)) fail(actual, expected, "notStrictEqual", restArguments(2));
}

export function deepEqual(actual: unknown, expected: unknown): void {
  requireBoth(argumentCount());
  if (!isDeepEqual(actual, expected, LOOSE)) fail(actual, expected, "deepEqual", restArguments(2));
}

export function notDeepEqual(actual: unknown, expected: unknown): void {
  requireBoth(argumentCount());
  if (isDeepEqual(actual, expected, LOOSE)) fail(actual, expected, "notDeepEqual", restArguments(2));
}

export function deepStrictEqual(actual: unknown, expected: unknown): void {
  requireBoth(argumentCount());
  if (!isDeepEqual(actual, expected, STRICT)) fail(actual, expected, "deepStrictEqual", restArguments(2));
}

export function notDeepStrictEqual(actual: unknown, expected: unknown): void {
  requireBoth(argumentCount());
  if (isDeepEqual(actual, expected, STRICT)) fail(actual, expected, "notDeepStrictEqual", restArguments(2));
}

export function partialDeepStrictEqual(actual: unknown, expected: unknown): void {
  requireBoth(argumentCount());
  if (!isDeepEqual(actual, expected, PARTIAL)) fail(actual, expected, "partialDeepStrictEqual", restArguments(2));
}

function checkMatch(text: unknown, pattern: unknown, operator: "match" | "doesNotMatch", notes: unknown[]): void {
  if (!hasPattern(pattern)) throw wrongKind("regexp", "an instance of RegExp", pattern);
  if (typeof text !== "string")
    return fail(text, pattern, operator, notes, wrongType("string", "string", text).message);
  if ((pattern.exec(text) !== null) === (operator === "match")) return;
  const problem = operator === "match" ? "did not match" : "was expected to not match";
  const input = morph_inspect(text, 2, 100);
  fail(text, pattern, operator, notes, `The input ${problem} the regular expression ${pattern}. Input:\n\n${input}\n`);
}

export function match(text: unknown, pattern: unknown): void {
  checkMatch(text, pattern, "match", restArguments(2));
}

export function doesNotMatch(text: unknown, pattern: unknown): void {
  checkMatch(text, pattern, "doesNotMatch", restArguments(2));
}

export function ifError(value: any): void {
  if (value === undefined || value === null) return;
  const hasMessage = isObject(value) && typeof (value as any).message === "string";
  const text = hasMessage ? (value as any).message || value.constructor?.name : morph_inspect(value, 2, 100);
  throw failure(value, null, "ifError", `ifError got unwanted exception: ${text}`, false);
}
