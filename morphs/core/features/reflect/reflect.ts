import {
  apply,
  argumentCount,
  call,
  getOwn,
  getPrototype,
  hasOwn,
  isObject,
  isTypedArray,
  setPrototype,
  toKey,
} from "morph:intrinsics";
import {
  morph_is_numeric_key,
  morph_property_accessor,
  morph_property_attributes,
  morph_reflect_construct,
  morph_restrict,
  morph_throw_type_error,
} from "morph:runtime";
import { argumentList } from "../array/list.ts";
import {
  ABSENT,
  ACCESSOR,
  CONFIGURABLE,
  INEXTENSIBLE,
  WRITABLE,
  describeProperty,
  isRestricted,
  ownKeys,
  requirePrototype,
  toDescriptor,
  trapKey,
  tryDefine,
} from "../object/properties.ts";
import { requireCallable } from "../protocols/coercion.ts";
import { requireConstructor } from "../protocols/construction.ts";
import { isProxy, prototypeOf } from "../proxy/detection.ts";
import {
  proxyDelete,
  proxyDescribe,
  proxyGet,
  proxyPreventExtensions,
  proxySet,
  proxySetPrototype,
} from "../proxy/traps.ts";
import { toStringTag } from "../symbol/symbol.ts";

function requireTarget(target: unknown, method: string): any {
  return isObject(target) ? target : morph_throw_type_error(`Reflect.${method} called on non-object`);
}

function isElementKey(holder: unknown, key: PropertyKey): boolean {
  return isTypedArray(holder) && morph_is_numeric_key(key);
}

/** The first object in the chain that has the property, or that answers for those it lacks. */
function findHolder(target: object, key: PropertyKey): object | null {
  let holder: object | null = target;
  while (holder !== null && !isProxy(holder) && !hasOwn(holder, key) && !isElementKey(holder, key)) {
    holder = getPrototype(holder);
  }
  return holder;
}

function getWithReceiver(target: object, key: PropertyKey, receiver: unknown): unknown {
  const holder = findHolder(target, key);
  if (holder === null) return undefined;
  if (isProxy(holder)) return proxyGet(holder, trapKey(key), receiver);
  if (isElementKey(holder, key) || (morph_property_attributes(holder, key) & ACCESSOR) === 0)
    return getOwn(holder, key);
  const getter: any = morph_property_accessor(holder, key, false);
  return getter === undefined ? undefined : call(getter, receiver);
}

/** As far as assignment cares. */
function trappedAttributes(proxy: object, key: PropertyKey): number {
  const descriptor = proxyDescribe(proxy, trapKey(key));
  if (descriptor === undefined) return ABSENT;
  return descriptor.writable ? WRITABLE : 0;
}

function setWithReceiver(target: object, key: PropertyKey, value: unknown, receiver: unknown): boolean {
  const holder = findHolder(target, key);
  if (isProxy(holder)) return proxySet(holder, trapKey(key), value, receiver);
  if (isElementKey(holder, key)) {
    if (holder === receiver) (holder as any)[key] = value;
    if (holder === receiver || !hasOwn(holder, key)) return true;
  }
  const inherited = holder === null ? WRITABLE : morph_property_attributes(holder, key);
  if ((inherited & ACCESSOR) !== 0) {
    const setter: any = morph_property_accessor(holder, key, true);
    if (setter !== undefined) call(setter, receiver, value);
    return setter !== undefined;
  }
  if ((inherited & WRITABLE) === 0 || !isObject(receiver)) return false;
  const own = isProxy(receiver) ? trappedAttributes(receiver, key) : morph_property_attributes(receiver, key);
  if (own === ABSENT) {
    return tryDefine(receiver, key, toDescriptor({ value, writable: true, enumerable: true, configurable: true }));
  }
  return (own & (ACCESSOR | WRITABLE)) === WRITABLE && tryDefine(receiver, key, toDescriptor({ value }));
}

export const Reflect = {
  defineProperty(target: unknown, key: unknown, descriptor: unknown): boolean {
    return tryDefine(requireTarget(target, "defineProperty"), toKey(key), toDescriptor(descriptor));
  },

  deleteProperty(target: unknown, key: unknown): boolean {
    const object = requireTarget(target, "deleteProperty");
    const name = toKey(key);
    if (isProxy(object)) return proxyDelete(object, trapKey(name));
    const attributes = morph_property_attributes(object, name);
    if (isElementKey(object, name)) return attributes === ABSENT;
    return attributes === ABSENT || ((attributes & CONFIGURABLE) !== 0 && delete object[name]);
  },

  apply(target: unknown, receiver: unknown, values: unknown): unknown {
    return apply(requireCallable(target), receiver, argumentList(values));
  },

  construct(target: unknown, values: unknown, newTarget?: unknown): object {
    const owner = requireConstructor(target);
    if (argumentCount() < 3) return new owner(...argumentList(values));
    return morph_reflect_construct(owner, requireConstructor(newTarget), argumentList(values)) as object;
  },

  get(target: unknown, key: unknown, receiver?: unknown): unknown {
    const object = requireTarget(target, "get");
    return argumentCount() < 3 ? object[toKey(key)] : getWithReceiver(object, toKey(key), receiver);
  },

  getOwnPropertyDescriptor(target: unknown, key: unknown): object | undefined {
    return describeProperty(requireTarget(target, "getOwnPropertyDescriptor"), toKey(key));
  },

  getPrototypeOf(target: unknown): object | null {
    return prototypeOf(requireTarget(target, "getPrototypeOf"));
  },

  has(target: unknown, key: unknown): boolean {
    const object = requireTarget(target, "has");
    return toKey(key) in object;
  },

  isExtensible(target: unknown): boolean {
    return !isRestricted(requireTarget(target, "isExtensible"), INEXTENSIBLE);
  },

  ownKeys(target: unknown): (string | symbol)[] {
    return ownKeys(requireTarget(target, "ownKeys"));
  },

  preventExtensions(target: unknown): boolean {
    if (isProxy(target)) return proxyPreventExtensions(target);
    morph_restrict(requireTarget(target, "preventExtensions"), INEXTENSIBLE);
    return true;
  },

  set(target: unknown, key: unknown, value: unknown, receiver?: unknown): boolean {
    return setWithReceiver(requireTarget(target, "set"), toKey(key), value, argumentCount() < 4 ? target : receiver);
  },

  setPrototypeOf(target: unknown, prototype: unknown): boolean {
    const object = requireTarget(target, "setPrototypeOf");
    const parent = requirePrototype(prototype);
    if (isProxy(object)) return proxySetPrototype(object, parent);
    if (getPrototype(object) === parent) return true;
    if (object === Object.prototype || isRestricted(object, INEXTENSIBLE)) return false;
    for (let ancestor = parent; ancestor !== null; ancestor = getPrototype(ancestor)) {
      if (ancestor === object) return false;
    }
    setPrototype(object, parent);
    return true;
  },

  /** @attributes 4 */
  [toStringTag]: "Reflect",
};
