// The syntax that reflects on objects.

import { define, elementAt, getOwn } from "morph:intrinsics";
import { morph_enumerate_keys, morph_own_keys, morph_restrict } from "morph:runtime";
import { FROZEN, isEnumerable, ownSymbols } from "../object/properties.ts";
import { isProxy } from "../proxy/detection.ts";
import { inheritedKeys } from "../proxy/listing.ts";
import { proxyOwnKeys } from "../proxy/traps.ts";

export function enumerateKeys(value: unknown): string[] {
  return isProxy(value) ? inheritedKeys(value) : morph_enumerate_keys(value);
}

function isExcluded(key: string | symbol, excluded: unknown[]): boolean {
  for (let index = 0; index < excluded.length; index++) {
    const other = elementAt(excluded, index);
    if (key === (typeof other === "symbol" ? other : `${other}`)) return true;
  }
  return false;
}

export function objectRest(source: unknown, excluded: unknown[]): object {
  const result = {};
  // The runtime lists no keys for a proxy, so all of its keys take the second loop.
  const symbols = isProxy(source) ? proxyOwnKeys(source) : ownSymbols(source);
  for (const key of morph_own_keys(source)) {
    if (!isExcluded(key, excluded) && isEnumerable(source, key)) define(result, key, getOwn(source, key), 7);
  }
  for (const key of symbols) {
    if (!isExcluded(key, excluded) && isEnumerable(source, key)) define(result, key, getOwn(source, key), 7);
  }
  return result;
}

export function templateObject(cooked: (string | undefined)[], raw: string[]): object {
  morph_restrict(raw, FROZEN);
  define(cooked, "raw", raw, 0);
  morph_restrict(cooked, FROZEN);
  return cooked;
}
