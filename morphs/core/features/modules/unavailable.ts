// What stands in a dependency for something that Morph lacks, until it is used.

import { define } from "morph:intrinsics";
import { throwUnavailable } from "./commonjs.ts";

/** It can be extended. */
export function unavailableClass(message: string): object {
  const refuse = function unavailable(): never {
    return throwUnavailable(message);
  };
  define(refuse, "prototype", {}, 1);
  return refuse;
}

/** Loaders look at `then` and `__esModule` of every module. */
export function unavailableModule(message: string): object {
  const get = (_target: object, key: unknown): unknown =>
    typeof key === "symbol" || key === "then" || key === "__esModule" ? undefined : unavailableClass(message);
  return new Proxy({}, { get });
}
