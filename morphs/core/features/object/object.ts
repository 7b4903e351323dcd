import {
  append,
  argumentCount,
  createObject,
  define,
  elementAt,
  getOwn,
  hasOwn,
  isArray,
  isObject,
  restArguments,
  setPrototype,
  toKey,
  wellKnownSymbol,
} from "morph:intrinsics";
import { morph_array_reserve, morph_own_keys, morph_throw_type_error } from "morph:runtime";
import { requireEntry } from "../collections/map.ts";
import { isDate } from "../date/date.ts";
import { isError } from "../error/error.ts";
import { requireCallable, requireObjectCoercible, sameValue, toObject, unbox } from "../protocols/coercion.ts";
import { isArrayProxy, isProxy, prototypeOf } from "../proxy/detection.ts";
import { visitEnumerable } from "../proxy/listing.ts";
import { hasPattern } from "../regexp/regexp.ts";
import { toStringTag } from "../symbol/symbol.ts";
import {
  type Descriptor,
  FROZEN,
  INEXTENSIBLE,
  SEALED,
  defineOrThrow,
  describeProperty,
  enumerableNames,
  isEnumerable,
  isRestricted,
  ownKeys,
  ownNames,
  ownSymbols,
  requirePrototype,
  restrict,
  toDescriptor,
} from "./properties.ts";

/** How many arguments were passed. No program can spell this name, so the inspector may trust it. */
export const argumentsSlot = wellKnownSymbol("#[[ParameterMap]]");

/** Reflection reads primitives as they are, so none needs a wrapper. */
function requireValue(value: unknown): any {
  if (value !== undefined && value !== null) return value;
  return morph_throw_type_error("Cannot convert undefined or null to object");
}

function assignFrom(target: any, source: unknown): void {
  if (source === undefined || source === null) return;
  if (isProxy(source)) {
    return visitEnumerable(source, true, (key: PropertyKey): void => {
      target[key] = getOwn(source, key);
    });
  }
  const symbols = ownSymbols(source);
  for (const key of morph_own_keys(source)) if (hasOwn(source, key)) target[key] = getOwn(source, key);
  for (const key of symbols) if (isEnumerable(source, key)) target[key] = getOwn(source, key);
}

function defineAll(target: object, properties: unknown): void {
  const keys: PropertyKey[] = [];
  const descriptors: Descriptor[] = [];
  for (const key of ownKeys(requireValue(properties))) {
    if (!isEnumerable(properties, key)) continue;
    append(keys, key);
    append(descriptors, toDescriptor(getOwn(properties, key)));
  }
  for (let index = 0; index < keys.length; index++) {
    defineOrThrow(target, elementAt(keys, index), elementAt(descriptors, index));
  }
}

function findDescriptor(target: object, key: PropertyKey): any {
  for (let holder = target; holder !== null; holder = prototypeOf(holder)) {
    const descriptor = describeProperty(holder, key);
    if (descriptor !== undefined) return descriptor;
  }
  return undefined;
}

function proxyTag(proxy: unknown): string {
  if (isArrayProxy(proxy)) return "Array";
  return typeof proxy === "function" ? "Function" : "Object";
}

function builtinTag(value: unknown): string {
  if (isArray(value) || value === Array.prototype) return "Array";
  if (typeof value === "function") return "Function";
  if (isError(value)) return "Error";
  if (isDate(value)) return "Date";
  if (hasPattern(value)) return "RegExp";
  if (isObject(value) && hasOwn(value, argumentsSlot)) return "Arguments";
  const primitive = isObject(value) ? unbox(value) : value;
  if (typeof primitive === "string") return "String";
  if (typeof primitive === "number") return "Number";
  return typeof primitive === "boolean" ? "Boolean" : "Object";
}

/**
 * @root
 * @callable
 */
export class Object {
  constructor(value: unknown) {
    if (new.target !== undefined && new.target !== Object) return;
    return value === undefined || value === null ? ({} as any) : toObject(value);
  }

  static assign(target: unknown, source: unknown): object {
    const result = toObject(target);
    assignFrom(result, source);
    if (argumentCount() > 2) for (const other of restArguments(2)) assignFrom(result, other);
    return result;
  }

  static getOwnPropertyDescriptor(target: unknown, key: unknown): object | undefined {
    return describeProperty(requireValue(target), toKey(key));
  }

  static getOwnPropertyDescriptors(target: unknown): object {
    const result = {};
    for (const key of ownKeys(requireValue(target))) {
      const descriptor = describeProperty(target, key);
      if (descriptor !== undefined) define(result, key, descriptor, 7);
    }
    return result;
  }

  static getOwnPropertyNames(target: unknown): string[] {
    return ownNames(requireValue(target));
  }

  static getOwnPropertySymbols(target: unknown): symbol[] {
    return ownSymbols(requireValue(target));
  }

  static hasOwn(target: unknown, key: unknown): boolean {
    return hasOwn(requireValue(target), toKey(key));
  }

  static is(left: unknown, right: unknown): boolean {
    return sameValue(left, right);
  }

  static preventExtensions(target: unknown): unknown {
    if (isObject(target)) restrict(target, INEXTENSIBLE);
    return target;
  }

  static seal(target: unknown): unknown {
    if (isObject(target)) restrict(target, SEALED);
    return target;
  }

  static create(prototype: unknown, properties: unknown): object {
    const result = createObject(requirePrototype(prototype));
    if (properties !== undefined) defineAll(result, properties);
    return result;
  }

  static defineProperties(target: unknown, properties: unknown): object {
    if (!isObject(target)) return morph_throw_type_error("Object.defineProperties called on non-object");
    defineAll(target, properties);
    return target;
  }

  static defineProperty(target: unknown, key: unknown, descriptor: unknown): object {
    if (!isObject(target)) return morph_throw_type_error("Object.defineProperty called on non-object");
    defineOrThrow(target, toKey(key), toDescriptor(descriptor));
    return target;
  }

  static freeze(target: unknown): unknown {
    if (isObject(target)) restrict(target, FROZEN);
    return target;
  }

  static getPrototypeOf(target: unknown): object | null {
    return prototypeOf(requireValue(target));
  }

  static setPrototypeOf(target: unknown, prototype: unknown): unknown {
    requireObjectCoercible(target, "Object.setPrototypeOf");
    const parent = requirePrototype(prototype);
    if (isObject(target)) setPrototype(target, parent);
    return target;
  }

  static isExtensible(target: unknown): boolean {
    return isObject(target) && !isRestricted(target, INEXTENSIBLE);
  }

  static isFrozen(target: unknown): boolean {
    return !isObject(target) || isRestricted(target, FROZEN);
  }

  static isSealed(target: unknown): boolean {
    return !isObject(target) || isRestricted(target, SEALED);
  }

  static keys(target: unknown): string[] {
    return enumerableNames(requireValue(target));
  }

  static entries(target: unknown): unknown[] {
    const keys = morph_own_keys(requireValue(target));
    const entries: unknown[] = [];
    if (isProxy(target)) visitEnumerable(target, false, (key: string) => append(entries, [key, getOwn(target, key)]));
    morph_array_reserve(entries, keys.length);
    // A getter may delete a later property.
    for (const key of keys) if (hasOwn(target, key)) append(entries, [key, getOwn(target, key)]);
    return entries;
  }

  static fromEntries(entries: Iterable<unknown>): object {
    const result = {};
    for (const item of entries) {
      const entry = requireEntry(item);
      const key = entry[0];
      const value = entry[1];
      define(result, toKey(key), value, 7);
    }
    return result;
  }

  static values(target: unknown): unknown[] {
    const keys = morph_own_keys(requireValue(target));
    const values: unknown[] = [];
    if (isProxy(target)) visitEnumerable(target, false, (key: string) => append(values, getOwn(target, key)));
    morph_array_reserve(values, keys.length);
    for (const key of keys) if (hasOwn(target, key)) append(values, getOwn(target, key));
    return values;
  }

  static groupBy(items: Iterable<unknown>, classify: unknown): object {
    const keyOf = requireCallable(classify);
    const groups = createObject(null);
    let index = 0;
    for (const item of items) {
      const key = toKey(keyOf(item, index++));
      const group = getOwn(groups, key);
      if (group === undefined) define(groups, key, [item], 7);
      else append(group, item);
    }
    return groups;
  }

  hasOwnProperty(key: unknown): boolean {
    const name = toKey(key);
    return hasOwn(requireValue(this), name);
  }

  isPrototypeOf(value: unknown): boolean {
    if (!isObject(value)) return false;
    requireValue(this);
    for (let parent = prototypeOf(value); parent !== null; parent = prototypeOf(parent)) {
      if (parent === this) return true;
    }
    return false;
  }

  propertyIsEnumerable(key: unknown): boolean {
    const name = toKey(key);
    return isEnumerable(requireValue(this), name);
  }

  toString(this: any): string {
    if (this === undefined) return "[object Undefined]";
    if (this === null) return "[object Null]";
    // Reading the tag may revoke a proxy.
    const ofProxy = isProxy(this) ? proxyTag(this) : undefined;
    const tag = this[toStringTag];
    return `[object ${typeof tag === "string" ? tag : (ofProxy ?? builtinTag(this))}]`;
  }

  valueOf(): object {
    return toObject(this);
  }

  get __proto__(): unknown {
    return prototypeOf(toObject(this));
  }

  /** Any store with a computed key may get here, so obeying would cost every table its facts. */
  set __proto__(prototype: unknown) {
    requireObjectCoercible(this, "set Object.prototype.__proto__");
    if (!isObject(this) || (!isObject(prototype) && prototype !== null)) return;
    morph_throw_type_error("Morph cannot assign to __proto__ through a computed key; use Object.setPrototypeOf");
  }

  // A call through a table's computed key could reach these four, and would cost the table its facts.

  /** @ifNamed */
  __defineGetter__(key: unknown, get: unknown): void {
    const target = toObject(this);
    const descriptor = toDescriptor({ get: requireCallable(get), enumerable: true, configurable: true });
    defineOrThrow(target, toKey(key), descriptor);
  }

  /** @ifNamed */
  __defineSetter__(key: unknown, set: unknown): void {
    const target = toObject(this);
    const descriptor = toDescriptor({ set: requireCallable(set), enumerable: true, configurable: true });
    defineOrThrow(target, toKey(key), descriptor);
  }

  /** @ifNamed */
  __lookupGetter__(key: unknown): unknown {
    return findDescriptor(toObject(this), toKey(key))?.get;
  }

  /** @ifNamed */
  __lookupSetter__(key: unknown): unknown {
    return findDescriptor(toObject(this), toKey(key))?.set;
  }

  toLocaleString(this: any): string {
    return requireObjectCoercible(this, "Object.prototype.toLocaleString").toString();
  }
}
