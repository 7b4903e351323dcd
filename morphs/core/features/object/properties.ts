// Own keys, attributes and descriptors: what `Object` and `Reflect` share.

import { append, getOwn, isObject } from "morph:intrinsics";
import {
  morph_is_restricted,
  morph_own_keys,
  morph_own_names,
  morph_own_symbol_at,
  morph_own_symbol_count,
  morph_property_accessor,
  morph_property_attributes,
  morph_property_define,
  morph_restrict,
  morph_throw_type_error,
} from "morph:runtime";
import { isNamespace } from "../modules/namespace.ts";
import { describe } from "../protocols/coercion.ts";
import { isProxy } from "../proxy/detection.ts";
import { enumerableKeys, isProxyRestricted, restrictProxy } from "../proxy/listing.ts";
import { proxyDefine, proxyDescribe, proxyOwnKeys, throwFalsish } from "../proxy/traps.ts";

// Attributes, as the runtime numbers them.
export const ABSENT = -1;
export const WRITABLE = 1;
export const ENUMERABLE = 2;
export const CONFIGURABLE = 4;
export const ACCESSOR = 8;

// Beside the first three attributes, the fields that a descriptor may have.
const HAS_VALUE = 8;
const HAS_GETTER = 16;
const HAS_SETTER = 32;

// Levels of `morph_restrict`.
export const INEXTENSIBLE = 0;
export const SEALED = 1;
export const FROZEN = 2;

export interface Descriptor {
  /** Which fields were given. */
  fields: number;
  attributes: number;
  value: unknown;
  getter: unknown;
  setter: unknown;
}

/** A primitive key as a trap gets it. */
export function trapKey(key: PropertyKey): string | symbol {
  return typeof key === "symbol" ? key : `${key}`;
}

export function restrict(target: object, level: number): void {
  if (isProxy(target)) restrictProxy(target, level);
  else morph_restrict(target, level);
}

export function isRestricted(target: object, level: number): boolean {
  return isProxy(target) ? isProxyRestricted(target, level) : morph_is_restricted(target, level);
}

export function enumerableNames(target: unknown): string[] {
  return isProxy(target) ? enumerableKeys(target) : morph_own_keys(target);
}

export function ownNames(target: unknown): string[] {
  if (!isProxy(target)) return morph_own_names(target);
  const names: string[] = [];
  for (const key of proxyOwnKeys(target)) if (typeof key === "string") append(names, key);
  return names;
}

export function isEnumerable(target: unknown, key: PropertyKey): boolean {
  if (isProxy(target)) return proxyDescribe(target, trapKey(key))?.enumerable === true;
  const attributes = morph_property_attributes(target, key);
  return attributes !== ABSENT && (attributes & ENUMERABLE) !== 0;
}

export function ownSymbols(target: unknown): symbol[] {
  const symbols: symbol[] = [];
  if (isProxy(target)) {
    for (const key of proxyOwnKeys(target)) if (typeof key === "symbol") append(symbols, key);
    return symbols;
  }
  const count = morph_own_symbol_count(target);
  for (let index = 0; index < count; index++) {
    const key = morph_own_symbol_at(target, index);
    if (typeof key === "symbol") append(symbols, key);
  }
  return symbols;
}

export function ownKeys(target: unknown): (string | symbol)[] {
  if (isProxy(target)) return proxyOwnKeys(target);
  return [...morph_own_names(target), ...ownSymbols(target)];
}

export function describeProperty(target: unknown, key: PropertyKey): object | undefined {
  if (isProxy(target)) return proxyDescribe(target, trapKey(key));
  const attributes = morph_property_attributes(target, key);
  if (attributes === ABSENT) return undefined;
  const enumerable = (attributes & ENUMERABLE) !== 0;
  const configurable = (attributes & CONFIGURABLE) !== 0;
  if (typeof key !== "symbol" && isNamespace(target))
    return { value: getOwn(target, key), writable: true, enumerable, configurable };
  if ((attributes & ACCESSOR) === 0) {
    return { value: getOwn(target, key), writable: (attributes & WRITABLE) !== 0, enumerable, configurable };
  }
  const get = morph_property_accessor(target, key, false);
  const set = morph_property_accessor(target, key, true);
  return { get, set, enumerable, configurable };
}

function requireAccessor(accessor: unknown, role: string): unknown {
  if (accessor === undefined || typeof accessor === "function") return accessor;
  return morph_throw_type_error(`${role} must be a function: ${describe(accessor)}`);
}

export function toDescriptor(value: unknown): Descriptor {
  if (!isObject(value)) return morph_throw_type_error(`Property description must be an object: ${describe(value)}`);
  const source: any = value;
  const descriptor: Descriptor = { fields: 0, attributes: 0, value: undefined, getter: undefined, setter: undefined };
  if ("enumerable" in source) {
    descriptor.fields |= ENUMERABLE;
    if (source.enumerable) descriptor.attributes |= ENUMERABLE;
  }
  if ("configurable" in source) {
    descriptor.fields |= CONFIGURABLE;
    if (source.configurable) descriptor.attributes |= CONFIGURABLE;
  }
  if ("value" in source) {
    descriptor.fields |= HAS_VALUE;
    descriptor.value = source.value;
  }
  if ("writable" in source) {
    descriptor.fields |= WRITABLE;
    if (source.writable) descriptor.attributes |= WRITABLE;
  }
  if ("get" in source) {
    descriptor.fields |= HAS_GETTER;
    descriptor.getter = requireAccessor(source.get, "Getter");
  }
  if ("set" in source) {
    descriptor.fields |= HAS_SETTER;
    descriptor.setter = requireAccessor(source.set, "Setter");
  }
  if ((descriptor.fields & (HAS_GETTER | HAS_SETTER)) !== 0 && (descriptor.fields & (HAS_VALUE | WRITABLE)) !== 0) {
    morph_throw_type_error(
      "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute, #<Object>",
    );
  }
  return descriptor;
}

/** With a default for each field that was not given. */
export function completeDescriptor({ fields, attributes, value, getter, setter }: Descriptor): object {
  const enumerable = (attributes & ENUMERABLE) !== 0;
  const configurable = (attributes & CONFIGURABLE) !== 0;
  if ((fields & (HAS_GETTER | HAS_SETTER)) !== 0) return { get: getter, set: setter, enumerable, configurable };
  return { value, writable: (attributes & WRITABLE) !== 0, enumerable, configurable };
}

function fromDescriptor({ fields, attributes, value, getter, setter }: Descriptor): object {
  const result: any = {};
  if ((fields & HAS_VALUE) !== 0) result.value = value;
  if ((fields & WRITABLE) !== 0) result.writable = (attributes & WRITABLE) !== 0;
  if ((fields & HAS_GETTER) !== 0) result.get = getter;
  if ((fields & HAS_SETTER) !== 0) result.set = setter;
  if ((fields & ENUMERABLE) !== 0) result.enumerable = (attributes & ENUMERABLE) !== 0;
  if ((fields & CONFIGURABLE) !== 0) result.configurable = (attributes & CONFIGURABLE) !== 0;
  return result;
}

/** False if the object or the existing property forbids it. */
export function tryDefine(target: object, key: PropertyKey, descriptor: Descriptor): boolean {
  if (isProxy(target)) return proxyDefine(target, trapKey(key), fromDescriptor(descriptor));
  const { fields, attributes, value, getter, setter } = descriptor;
  return morph_property_define(target, key, fields, attributes, value, getter, setter);
}

export function defineOrThrow(target: object, key: PropertyKey, descriptor: Descriptor): void {
  if (tryDefine(target, key, descriptor)) return;
  if (isProxy(target)) throwFalsish("defineProperty", key);
  if (morph_property_attributes(target, key) !== ABSENT) {
    morph_throw_type_error(`Cannot redefine property: ${describe(key)}`);
  }
  morph_throw_type_error(`Cannot define property ${describe(key)}, object is not extensible`);
}

export function requirePrototype(prototype: unknown): object | null {
  if (prototype === null || isObject(prototype)) return prototype;
  return morph_throw_type_error(`Object prototype may only be an Object or null: ${describe(prototype)}`);
}
