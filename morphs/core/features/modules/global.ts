import { define, hasOwn } from "morph:intrinsics";
import { toObject } from "../protocols/coercion.ts";
import { toStringTag } from "../symbol/symbol.ts";

/** @globals */
export const globalObject: Record<PropertyKey, unknown> = {
  /** @attributes 0 */
  undefined: undefined,
  /** @attributes 0 */
  NaN: NaN,
  /** @attributes 0 */
  Infinity: Infinity,
  /** @attributes 4 */
  [toStringTag]: "global",
};

export function coerceThis(value: unknown): object {
  return value === undefined || value === null ? globalObject : toObject(value);
}

export function probeGlobal(name: string): unknown {
  return globalObject[name];
}

export function getGlobal(name: string): unknown {
  if (!(name in globalObject)) throw new ReferenceError(`${name} is not defined`);
  return globalObject[name];
}

export function declareGlobal(name: string): void {
  if (!hasOwn(globalObject, name)) define(globalObject, name, undefined, 3);
}
