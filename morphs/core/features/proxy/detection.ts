// The runtime's reflection never calls the program, and sees a proxy as an empty object. So the
// built-ins ask here first, which costs nothing in a program that makes no proxy.

import { getPrototype, isArray } from "morph:intrinsics";
import { morph_is_proxy } from "morph:runtime";
import { proxyPrototype, targetOf } from "./traps.ts";

let anyExists: true | undefined;

export function noteProxy(): void {
  anyExists = true;
}

export function isProxy(value: unknown): boolean {
  return anyExists !== undefined && morph_is_proxy(value);
}

export function isArrayProxy(value: unknown): boolean {
  if (!isProxy(value)) return false;
  let target = value;
  while (morph_is_proxy(target)) target = targetOf(target, "IsArray");
  return isArray(target);
}

/** `value` is not `null` or `undefined`. */
export function prototypeOf(value: unknown): any {
  return isProxy(value) ? proxyPrototype(value) : getPrototype(value);
}
