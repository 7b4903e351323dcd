// The errors with which Node's own functions turn an argument down.

import { define } from "morph:intrinsics";
import { morph_inspect } from "morph:runtime";
import type { Callback } from "../../../core/features/protocols/coercion.ts";

export function withCode(error: Error, code: string): Error {
  define(error, "code", code, 7);
  return error;
}

export function wrongType(argument: string, expected: string, value: unknown): Error {
  const shown = morph_inspect(value, -1, 0);
  const received = value === undefined || value === null ? shown : `type ${typeof value} (${shown})`;
  const message = `The "${argument}" argument must be of type ${expected}. Received ${received}`;
  return withCode(new TypeError(message), "ERR_INVALID_ARG_TYPE");
}

export function requireFunction(value: unknown, argument: string): Callback {
  if (typeof value === "function") return value as Callback;
  throw wrongType(argument, "function", value);
}
