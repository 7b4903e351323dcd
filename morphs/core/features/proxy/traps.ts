// A proxy's internal methods: each calls a trap, and checks that it did not misreport the target.
// They are shared, since all their operands are dynamic anyway.

import { append, call, isObject } from "morph:intrinsics";
import { morph_proxy_handler, morph_proxy_target, morph_throw_type_error } from "morph:runtime";
import { argumentList } from "../array/list.ts";
import { completeDescriptor, toDescriptor } from "../object/properties.ts";
import { type Callback, describe, requireCallable, sameValue } from "../protocols/coercion.ts";
import { Reflect } from "../reflect/reflect.ts";

type Key = string | symbol;

export function targetOf(proxy: unknown, operation: string): any {
  const target = morph_proxy_target(proxy);
  return target ?? morph_throw_type_error(`Cannot perform '${operation}' on a proxy that has been revoked`);
}

function optional(trap: unknown): Callback | undefined {
  return trap === undefined || trap === null ? undefined : requireCallable(trap);
}

function refuse(trap: string, problem: string): never {
  return morph_throw_type_error(`'${trap}' on proxy: ${problem}`);
}

export function throwFalsish(trap: string, key: unknown): never {
  return refuse(trap, `trap returned falsish${key === undefined ? "" : ` for property '${describe(key)}'`}`);
}

function throwMisreported(trap: string, key: unknown): never {
  return refuse(trap, `trap result for property '${describe(key)}' is incompatible with the proxy target`);
}

/** @shared */
function describeTarget(target: unknown, key: Key): any {
  return Reflect.getOwnPropertyDescriptor(target, key);
}

/** @shared */
function isExtensible(target: unknown): boolean {
  return Reflect.isExtensible(target);
}

/** Whether a trap may say that the target lacks this property. */
function mayDeny(target: unknown, key: Key): boolean {
  const actual = describeTarget(target, key);
  return actual === undefined || (actual.configurable && isExtensible(target));
}

/** Whether a trap may say that the target's property is, or has become, as described. @shared */
function mayClaim(target: unknown, key: Key, claim: any): boolean {
  const actual = describeTarget(target, key);
  if (actual === undefined) return claim.configurable !== false && isExtensible(target);
  if (actual.configurable) return claim.configurable !== false;
  if (actual.writable && claim.writable === false) return false;
  const copy = {};
  return Reflect.defineProperty(copy, key, actual) && Reflect.defineProperty(copy, key, claim);
}

/** @shared */
export function proxyGet(proxy: unknown, key: Key, receiver: unknown): unknown {
  const target = targetOf(proxy, "get");
  const handler: any = morph_proxy_handler(proxy);
  const trap = optional(handler.get);
  if (trap === undefined) return Reflect.get(target, key, receiver);
  const value = call(trap, handler, target, key, receiver);
  const actual = describeTarget(target, key);
  if (actual === undefined || actual.configurable || actual.writable) return value;
  const isFixed = "value" in actual || actual.get === undefined;
  return !isFixed || sameValue(value, actual.value) ? value : throwMisreported("get", key);
}

/** @shared */
export function proxySet(proxy: unknown, key: Key, value: unknown, receiver: unknown): boolean {
  const target = targetOf(proxy, "set");
  const handler: any = morph_proxy_handler(proxy);
  const trap = optional(handler.set);
  if (trap === undefined) return Reflect.set(target, key, value, receiver);
  if (!call(trap, handler, target, key, value, receiver)) return false;
  const actual = describeTarget(target, key);
  if (actual === undefined || actual.configurable || actual.writable) return true;
  return ("value" in actual ? sameValue(value, actual.value) : actual.set !== undefined) || throwMisreported("set", key);
}

/** @shared */
export function proxyHas(proxy: unknown, key: Key): boolean {
  const target = targetOf(proxy, "has");
  const handler: any = morph_proxy_handler(proxy);
  const trap = optional(handler.has);
  if (trap === undefined) return key in target;
  if (call(trap, handler, target, key)) return true;
  return mayDeny(target, key) ? false : throwMisreported("has", key);
}

/** @shared */
export function proxyDelete(proxy: unknown, key: Key): boolean {
  const target = targetOf(proxy, "deleteProperty");
  const handler: any = morph_proxy_handler(proxy);
  const trap = optional(handler.deleteProperty);
  if (trap === undefined) return Reflect.deleteProperty(target, key);
  if (!call(trap, handler, target, key)) return false;
  return mayDeny(target, key) || throwMisreported("deleteProperty", key);
}

/** @shared */
export function proxyDescribe(proxy: unknown, key: Key): any {
  const target = targetOf(proxy, "getOwnPropertyDescriptor");
  const handler: any = morph_proxy_handler(proxy);
  const trap = optional(handler.getOwnPropertyDescriptor);
  if (trap === undefined) return describeTarget(target, key);
  const result = call(trap, handler, target, key);
  const claim = result === undefined ? undefined : completeDescriptor(toDescriptor(result));
  const isAllowed = claim === undefined ? mayDeny(target, key) : mayClaim(target, key, claim);
  return isAllowed ? claim : throwMisreported("getOwnPropertyDescriptor", key);
}

/** `descriptor` is fresh, and has only the fields of one. @shared */
export function proxyDefine(proxy: unknown, key: Key, descriptor: object): boolean {
  const target = targetOf(proxy, "defineProperty");
  const handler: any = morph_proxy_handler(proxy);
  const trap = optional(handler.defineProperty);
  if (trap === undefined) return Reflect.defineProperty(target, key, descriptor);
  if (!call(trap, handler, target, key, { ...descriptor })) return false;
  return mayClaim(target, key, descriptor) || throwMisreported("defineProperty", key);
}

/** @shared */
export function proxyOwnKeys(proxy: unknown): Key[] {
  const target = targetOf(proxy, "ownKeys");
  const handler: any = morph_proxy_handler(proxy);
  const trap = optional(handler.ownKeys);
  if (trap === undefined) return Reflect.ownKeys(target);
  const keys: Key[] = [];
  const unmatched = new Set<Key>();
  for (const key of argumentList(call(trap, handler, target))) {
    if (typeof key !== "string" && typeof key !== "symbol") {
      return morph_throw_type_error(`${describe(key)} is not a valid property name`);
    }
    if (unmatched.has(key)) refuse("ownKeys", `trap returned duplicate entries: '${describe(key)}'`);
    unmatched.add(key);
    append(keys, key);
  }
  const isOpen = isExtensible(target);
  for (const key of Reflect.ownKeys(target)) {
    if (!unmatched.delete(key) && !mayDeny(target, key)) {
      refuse("ownKeys", `trap result did not include '${describe(key)}'`);
    }
  }
  if (!isOpen && unmatched.size > 0) refuse("ownKeys", "trap returned extra keys but proxy target is non-extensible");
  return keys;
}

/** @shared */
export function proxyPrototype(proxy: unknown): object | null {
  const target = targetOf(proxy, "getPrototypeOf");
  const handler: any = morph_proxy_handler(proxy);
  const trap = optional(handler.getPrototypeOf);
  if (trap === undefined) return Reflect.getPrototypeOf(target);
  const prototype = call(trap, handler, target);
  if (prototype !== null && !isObject(prototype)) refuse("getPrototypeOf", "trap returned neither object nor null");
  if (isExtensible(target) || prototype === Reflect.getPrototypeOf(target)) return prototype;
  return refuse("getPrototypeOf", "proxy target is non-extensible but the trap did not return its actual prototype");
}

/** @shared */
export function proxySetPrototype(proxy: unknown, prototype: object | null): boolean {
  const target = targetOf(proxy, "setPrototypeOf");
  const handler: any = morph_proxy_handler(proxy);
  const trap = optional(handler.setPrototypeOf);
  if (trap === undefined) return Reflect.setPrototypeOf(target, prototype);
  if (!call(trap, handler, target, prototype)) return false;
  if (isExtensible(target) || prototype === Reflect.getPrototypeOf(target)) return true;
  return refuse("setPrototypeOf", "trap returned truish for setting a new prototype on the non-extensible proxy target");
}

/** @shared */
export function proxyIsExtensible(proxy: unknown): boolean {
  const target = targetOf(proxy, "isExtensible");
  const handler: any = morph_proxy_handler(proxy);
  const trap = optional(handler.isExtensible);
  if (trap === undefined) return isExtensible(target);
  const answer = !!call(trap, handler, target);
  if (answer === isExtensible(target)) return answer;
  return refuse("isExtensible", `trap result does not reflect extensibility of proxy target (which is '${!answer}')`);
}

/** @shared */
export function proxyPreventExtensions(proxy: unknown): boolean {
  const target = targetOf(proxy, "preventExtensions");
  const handler: any = morph_proxy_handler(proxy);
  const trap = optional(handler.preventExtensions);
  if (trap === undefined) return Reflect.preventExtensions(target);
  if (!call(trap, handler, target)) return false;
  return !isExtensible(target) || refuse("preventExtensions", "trap returned truish but the proxy target is extensible");
}

export function proxyApply(proxy: unknown, receiver: unknown, values: unknown[]): unknown {
  const target = targetOf(proxy, "apply");
  const handler: any = morph_proxy_handler(proxy);
  const trap = optional(handler.apply);
  return trap === undefined ? Reflect.apply(target, receiver, values) : call(trap, handler, target, receiver, values);
}

export function proxyConstruct(proxy: unknown, values: unknown[], newTarget: unknown): object {
  const target = targetOf(proxy, "construct");
  const handler: any = morph_proxy_handler(proxy);
  const trap = optional(handler.construct);
  if (trap === undefined) return Reflect.construct(target, values, newTarget);
  const made = call(trap, handler, target, values, newTarget);
  return isObject(made) ? made : morph_throw_type_error("proxy [[Construct]] must return an object");
}
