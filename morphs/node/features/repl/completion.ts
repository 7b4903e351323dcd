// The names that may follow a dot. Looking for them runs no getter.

import { getPrototype, isArray, isObject, isTypedArray } from "morph:intrinsics";
import { morph_session_report } from "morph:runtime";

/** Listing the keys of a longer array would mean making a string of each index. */
const MAX_LISTED = 10000;

function holderOf(value: unknown): object | null {
  if (isObject(value)) return value;
  return value === undefined || value === null ? null : getPrototype(value);
}

function peek(value: unknown, name: string): unknown {
  for (let holder = holderOf(value); holder !== null; holder = getPrototype(holder)) {
    const descriptor = Object.getOwnPropertyDescriptor(holder, name);
    if (descriptor !== undefined) return descriptor.value;
  }
  return undefined;
}

export function complete(start: unknown, ...path: string[]): void {
  let value = start;
  for (const name of path) value = peek(value, name);
  let names = "";
  for (let holder = holderOf(value); holder !== null; holder = getPrototype(holder)) {
    if ((isArray(holder) || isTypedArray(holder)) && (holder as unknown[]).length > MAX_LISTED) continue;
    for (const name of Object.getOwnPropertyNames(holder)) {
      if (!name.includes("\n")) names += `${name}\n`;
    }
  }
  morph_session_report(0, 0, names);
}
