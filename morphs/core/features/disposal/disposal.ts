import { call, define, isObject } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import { Error } from "../error/error.ts";
import type { Callback } from "../protocols/coercion.ts";
import { asyncDispose, dispose } from "../symbol/symbol.ts";

/** @callable */
export class SuppressedError extends Error {
  /** @prototype */
  name: string = "SuppressedError";
  /** @prototype */
  message: string = "";

  constructor(error: unknown, suppressed: unknown, message: unknown) {
    if (new.target === undefined) return new SuppressedError(error, suppressed, message);
    super(message);
    define(this, "error", error, 5);
    define(this, "suppressed", suppressed, 5);
  }
}

export function suppress(error: unknown, earlier: unknown): object {
  return new SuppressedError(error, earlier, "An error was suppressed during disposal");
}

function requireResource(resource: unknown): any {
  return isObject(resource) ? resource : morph_throw_type_error("An object is expected with `using` declarations");
}

export function disposeMethod(resource: unknown): Callback | undefined {
  if (resource === undefined || resource === null) return undefined;
  const method = requireResource(resource)[dispose];
  return typeof method === "function" ? method : morph_throw_type_error("Symbol(Symbol.dispose) is not a function");
}

export function asyncDisposeMethod(resource: unknown): Callback | undefined {
  if (resource === undefined || resource === null) return undefined;
  const method = requireResource(resource)[asyncDispose];
  if (typeof method === "function") return method;
  if (method !== undefined && method !== null) morph_throw_type_error("Symbol(Symbol.asyncDispose) is not a function");
  const fallback = disposeMethod(resource);
  // What a synchronous method gives is not awaited.
  return async () => {
    runDisposal(resource, fallback);
  };
}

export function runDisposal(resource: unknown, method: Callback | undefined): unknown {
  return method === undefined ? undefined : call(method, resource);
}
