import {
  define,
  elementAt,
  getPrototype,
  hasOwn,
  isArray,
  isObject,
  setPrototype,
  storeElement,
} from "morph:intrinsics";
import { morph_property_attributes, morph_throw_type_error } from "morph:runtime";
import { Array } from "../array/array.ts";
import { argumentsSlot } from "../object/object.ts";
import { ACCESSOR, CONFIGURABLE, WRITABLE, defineOrThrow, toDescriptor } from "../object/properties.ts";
import { describe } from "../protocols/coercion.ts";
import { isProxy } from "../proxy/detection.ts";
import { Reflect } from "../reflect/reflect.ts";
import { iterator, unscopables } from "../symbol/symbol.ts";

// The original functions, whatever a program assigns to these properties later.
const arrayValues = Array.prototype.values;
const setWithReceiver = Reflect.set;

export function setSuper(parent: unknown, key: unknown, value: unknown, receiver: unknown): void {
  if (setWithReceiver(parent, key, value, receiver)) return;
  morph_throw_type_error(`Cannot assign to read only property ${describe(key)} of object`);
}

export function argumentsObject(values: unknown[]): object {
  const list: Record<number, unknown> = {};
  for (let index = 0; index < values.length; index++) list[index] = elementAt(values, index);
  define(list, "length", values.length, WRITABLE | CONFIGURABLE);
  define(list, iterator, arrayValues, WRITABLE | CONFIGURABLE);
  define(list, argumentsSlot, values.length, 0);
  return list;
}

/** An argument that was passed stays tied to its parameter while it is a writable data property. */
function isTied(list: any, index: number): boolean {
  return index < list[argumentsSlot] && (morph_property_attributes(list, index) & (WRITABLE | ACCESSOR)) === WRITABLE;
}

export function getArgument(list: any, index: number, parameter: unknown): unknown {
  return isTied(list, index) ? list[index] : parameter;
}

export function setArgument(list: any, index: number, value: unknown): void {
  if (isArray(list)) {
    if (index < list.length) storeElement(list, index, value);
  } else if (isTied(list, index)) {
    list[index] = value;
  }
}

/** @name */
const throwRestricted = (): never =>
  morph_throw_type_error(
    "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the arguments objects for calls to them",
  );

export function addCallee(list: object, callee: unknown): void {
  if (callee !== undefined) define(list, "callee", callee, WRITABLE | CONFIGURABLE);
  else defineOrThrow(list, "callee", toDescriptor({ get: throwRestricted, set: throwRestricted }));
}

export function withHas(scope: any, name: string): boolean {
  if (!(name in scope)) return false;
  const hidden = scope[unscopables];
  return !isObject(hidden) || !(hidden as any)[name];
}

/** Does what the inherited setter would, which analysis can only afford where the name is spelled out. */
export function assignPrototype(target: any, prototype: unknown): void {
  let holder = isObject(target) ? target : null;
  while (holder !== null && !isProxy(holder) && !hasOwn(holder, "__proto__")) holder = getPrototype(holder);
  if (holder !== Object.prototype) target.__proto__ = prototype;
  else if (prototype === null || isObject(prototype)) setPrototype(target, prototype);
}
