import { toObject } from "../protocols/coercion.ts";
import { toStringTag } from "../symbol/symbol.ts";

/** @globals */
export const globalObject: Record<PropertyKey, unknown> = { [toStringTag]: "global" };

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

export function setGlobal(name: string, value: unknown): void {
  globalObject[name] = value;
}

export function deleteGlobal(name: string): boolean {
  return delete globalObject[name];
}
