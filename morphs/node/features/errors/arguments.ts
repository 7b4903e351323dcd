// Checks of arguments. Use each one's result in place of the argument: analysis knows its type.

import { isArray, isObject, trunc } from "morph:intrinsics";
import { type Callback, MAX_SAFE_INTEGER } from "../../../core/features/protocols/coercion.ts";
import { outOfRange, wrongKind, wrongType } from "./coded.ts";

export function requireFunction(value: unknown, name: string): Callback {
  if (typeof value === "function") return value as Callback;
  throw wrongType(name, "function", value);
}

export function requireString(value: unknown, name: string): string {
  if (typeof value === "string") return value;
  throw wrongType(name, "string", value);
}

export function requireBoolean(value: unknown, name: string): boolean {
  if (typeof value === "boolean") return value;
  throw wrongType(name, "boolean", value);
}

export function requireNumber(value: unknown, name: string): number {
  if (typeof value === "number") return value;
  throw wrongType(name, "number", value);
}

/** @shared */
function integerError(value: number, name: string, least: number, most: number): Error {
  const isWhole = value - trunc(value) === 0;
  return outOfRange(name, isWhole ? `>= ${least} && <= ${most}` : "an integer", value);
}

export function requireInteger(
  value: unknown,
  name: string,
  least: number = -MAX_SAFE_INTEGER,
  most: number = MAX_SAFE_INTEGER,
): number {
  const number = requireNumber(value, name);
  // Adding zero turns -0 into 0.
  if (number >= least && number <= most && trunc(number) === number) return trunc(number) + 0;
  throw integerError(number, name, least, most);
}

/** Neither an array nor a function counts. */
export function requireObject(value: unknown, name: string): any {
  if (isObject(value) && typeof value !== "function" && !isArray(value)) return value;
  throw wrongType(name, "object", value);
}

export function requireArray(value: unknown, name: string): any[] {
  if (isArray(value)) return value;
  throw wrongKind(name, "an instance of Array", value);
}

/** It may be absent. */
export function requireSignal(value: unknown, name: string): any {
  if (value === undefined || (isObject(value) && "aborted" in value)) return value;
  throw wrongKind(name, "an instance of AbortSignal", value);
}
