import { call, define, elementAt, isArray, isObject } from "morph:intrinsics";
import type { Callback } from "../protocols/coercion.ts";

function reviveMember(holder: any, key: string, reviver: Callback): void {
  const revived = revive(holder, key, reviver);
  if (revived === undefined) delete holder[key];
  else define(holder, key, revived, 7);
}

/** Passes `holder[key]` through the reviver, after everything inside it. */
export function revive(holder: any, key: string, reviver: Callback): unknown {
  const value = holder[key];
  if (isArray(value)) {
    const length = value.length;
    for (let i = 0; i < length; i++) reviveMember(value, `${i}`, reviver);
  } else if (isObject(value)) {
    const keys = Object.keys(value);
    for (let i = 0; i < keys.length; i++) reviveMember(value, elementAt(keys, i), reviver);
  }
  return call(reviver, holder, key, value);
}
