// Own keys, attributes and descriptors: what `Object` and `Reflect` share.

import { append, getOwn, isObject } from "morph:intrinsics";
import {
  morph_own_names,
  morph_own_symbol_at,
  morph_own_symbol_count,
  morph_property_accessor,
  morph_property_attributes,
  morph_property_define,
  morph_throw_type_error,
} from "morph:runtime";
import { describe } from "../protocols/coercion.ts";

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

export function isEnumerable(target: unknown, key: PropertyKey): boolean {
  const attributes = morph_property_attributes(target, key);
  return attributes !== ABSENT && (attributes & ENUMERABLE) !== 0;
}

export function ownSymbols(target: unknown): symbol[] {
  const symbols: symbol[] = [];
  const count = morph_own_symbol_count(target);
  for (let index = 0; index < count; index++) {
    const key = morph_own_symbol_at(target, index);
    if (typeof key === "symbol") append(symbols, key);
  }
  return symbols;
}

export function ownKeys(target: unknown): (string | symbol)[] {
  return [...morph_own_names(target), ...ownSymbols(target)];
}

export function describeProperty(target: unknown, key: PropertyKey): object | undefined {
  const attributes = morph_property_attributes(target, key);
  if (attributes === ABSENT) return undefined;
  const enumerable = (attributes & ENUMERABLE) !== 0;
  const configurable = (attributes & CONFIGURABLE) !== 0;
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

/** False if the object or the existing property forbids it. */
export function tryDefine(target: object, key: PropertyKey, descriptor: Descriptor): boolean {
  const { fields, attributes, value, getter, setter } = descriptor;
  return morph_property_define(target, key, fields, attributes, value, getter, setter);
}

export function defineOrThrow(target: object, key: PropertyKey, descriptor: Descriptor): void {
  if (tryDefine(target, key, descriptor)) return;
  if (morph_property_attributes(target, key) !== ABSENT) {
    morph_throw_type_error(`Cannot redefine property: ${describe(key)}`);
  }
  morph_throw_type_error(`Cannot define property ${describe(key)}, object is not extensible`);
}

export function requirePrototype(prototype: unknown): object | null {
  if (prototype === null || isObject(prototype)) return prototype;
  return morph_throw_type_error(`Object prototype may only be an Object or null: ${describe(prototype)}`);
}
