// The operations on all of a proxy's properties, which call its traps in a prescribed order.

import { append, define } from "morph:intrinsics";
import { FROZEN, INEXTENSIBLE, ownKeys } from "../object/properties.ts";
import { prototypeOf } from "./detection.ts";
import {
  proxyDefine,
  proxyDescribe,
  proxyIsExtensible,
  proxyOwnKeys,
  proxyPreventExtensions,
  throwFalsish,
} from "./traps.ts";

/** Asks about each key only when the visit reaches it. */
export function visitEnumerable(proxy: unknown, withSymbols: boolean, visit: (key: any) => void): void {
  for (const key of proxyOwnKeys(proxy)) {
    if ((withSymbols || typeof key === "string") && proxyDescribe(proxy, key)?.enumerable) visit(key);
  }
}

export function enumerableKeys(proxy: unknown): string[] {
  const keys: string[] = [];
  visitEnumerable(proxy, false, (key: string): void => append(keys, `${key}`));
  return keys;
}

export function spreadProxy(target: object, proxy: any): void {
  visitEnumerable(proxy, true, (key: PropertyKey): void => define(target, key, proxy[key], 7));
}

/** What for-in visits. */
export function inheritedKeys(proxy: unknown): string[] {
  const keys: string[] = [];
  const seen = new Set<string>();
  for (let holder = proxy; holder !== null; holder = prototypeOf(holder)) {
    for (const key of ownKeys(holder)) {
      if (typeof key !== "string" || seen.has(key)) continue;
      seen.add(key);
      if (Reflect.getOwnPropertyDescriptor(holder as object, key)?.enumerable) append(keys, key);
    }
  }
  return keys;
}

export function restrictProxy(proxy: unknown, level: number): void {
  if (!proxyPreventExtensions(proxy)) throwFalsish("preventExtensions", undefined);
  if (level === INEXTENSIBLE) return;
  for (const key of proxyOwnKeys(proxy)) {
    const current = level === FROZEN ? proxyDescribe(proxy, key) : {};
    if (current === undefined) continue;
    const change = "value" in current ? { writable: false, configurable: false } : { configurable: false };
    if (!proxyDefine(proxy, key, change)) throwFalsish("defineProperty", key);
  }
}

export function isProxyRestricted(proxy: unknown, level: number): boolean {
  if (proxyIsExtensible(proxy)) return false;
  if (level === INEXTENSIBLE) return true;
  for (const key of proxyOwnKeys(proxy)) {
    const current = proxyDescribe(proxy, key);
    if (current?.configurable || (level === FROZEN && current?.writable)) return false;
  }
  return true;
}
