import { toObject } from "../protocols/coercion.ts";

let scriptGlobals: Record<string, unknown> | undefined;

function globalObject(): Record<string, unknown> {
  return (scriptGlobals ??= {});
}

export function coerceThis(value: unknown): object {
  return value === undefined || value === null ? globalObject() : toObject(value);
}

export function probeGlobal(name: string): unknown {
  return globalObject()[name];
}

export function getGlobal(name: string): unknown {
  if (!(name in globalObject())) throw new ReferenceError(`${name} is not defined`);
  return globalObject()[name];
}

export function setGlobal(name: string, value: unknown): void {
  globalObject()[name] = value;
}

export function deleteGlobal(name: string): boolean {
  return delete globalObject()[name];
}
