// The conversions and argument checks that all built-ins share.

import {
  call,
  createObject,
  define,
  getOwn,
  getPrototype,
  hasOwn,
  isArray,
  isObject,
  max,
  min,
  trunc,
  wellKnownSymbol,
} from "morph:intrinsics";
import { morph_throw_range_error, morph_throw_type_error } from "morph:runtime";
import { symbolToString, toPrimitive as toPrimitiveKey } from "../symbol/symbol.ts";

export type Callback = (...values: any[]) => any;

export const MAX_SAFE_INTEGER = 9007199254740991;

/** A class cannot spell this name for a field or an accessor. */
export const constructorKey: string = "constructor";

/** The slot in which a wrapper object holds its primitive. */
export const primitiveSlot = wellKnownSymbol("#primitive");

export function toIntegerOrInfinity(value: unknown): number {
  const number = +(value as number);
  // Adding zero turns -0 into 0.
  return number === number ? trunc(number) + 0 : 0;
}

export function toLength(value: unknown): number {
  return min(max(toIntegerOrInfinity(value), 0), MAX_SAFE_INTEGER);
}

/** A length or an offset. Any other number throws a `RangeError` with this message. */
export function toIndex(value: unknown, refusal: string): number {
  const index = toIntegerOrInfinity(value);
  return index >= 0 && index <= MAX_SAFE_INTEGER ? index : morph_throw_range_error(refusal);
}

/** A function that is written as an argument gets no `name`, as one written after `const x =` would. */
export function unnamed<F>(callback: F): F {
  return callback;
}

/** A position in `0..=length`, counted from the end if negative. `undefined` is zero. */
export function relativeIndex(value: unknown, length: number): number {
  if (value === undefined) return 0;
  const index = toIntegerOrInfinity(value);
  return index < 0 ? max(length + index, 0) : min(index, length);
}

/** Like `relativeIndex`, but `undefined` is `length`. */
export function relativeEnd(value: unknown, length: number): number {
  return value === undefined ? length : relativeIndex(value, length);
}

export function sameValue(left: unknown, right: unknown): boolean {
  if (typeof left !== "number" || typeof right !== "number") return left === right;
  if (left === right) return left !== 0 || 1 / left === 1 / right;
  return left !== left && right !== right;
}

/** A value as error messages show it. */
export function describe(value: unknown): string {
  if (typeof value === "symbol") return symbolToString(value);
  if (!isObject(value)) return `${value}`;
  if (isArray(value)) return "[object Array]";
  return typeof value === "function" ? "#<Function>" : "#<Object>";
}

/** A value with its type, as messages about a value of the wrong type show it. */
export function describeWithType(value: unknown): string {
  if (typeof value === "string") return `string "${value}"`;
  if (typeof value === "number" || typeof value === "boolean" || value === null) return `${typeof value} ${value}`;
  return typeof value;
}

export function throwNotCallable(value: unknown): never {
  return morph_throw_type_error(`${describeWithType(value)} is not a function`);
}

export function throwIncompatibleReceiver(method: string, receiver: unknown): never {
  return morph_throw_type_error(`Method ${method} called on incompatible receiver ${describe(receiver)}`);
}

/** Use the result in place of the argument: analysis knows that it is a function. */
export function requireCallable(value: unknown): Callback {
  return typeof value === "function" ? (value as Callback) : throwNotCallable(value);
}

/** `method` names the built-in in the error: `String.prototype.trim`. */
export function requireObjectCoercible<T>(value: T, method: string): NonNullable<T> {
  if (value === undefined || value === null) return morph_throw_type_error(`${method} called on null or undefined`);
  return value;
}

/** The primitive inside a wrapper object, or `undefined` for any other value. */
export function unbox(value: unknown): unknown {
  return isObject(value) && hasOwn(value, primitiveSlot) ? getOwn(value, primitiveSlot) : undefined;
}

export function toObject(value: unknown): any {
  if (isObject(value)) return value;
  if (value === undefined || value === null)
    return morph_throw_type_error("Cannot convert undefined or null to object");
  if (typeof value === "string") return new String(value);
  if (typeof value === "number") return new Number(value);
  if (typeof value === "boolean") return new Boolean(value);
  const wrapper = createObject(getPrototype(value));
  define(wrapper, primitiveSlot, value, 0);
  return wrapper;
}

function throwNoPrimitive(): never {
  return morph_throw_type_error("Cannot convert object to primitive value");
}

export function ordinaryToPrimitive(object: any, hint: "default" | "number" | "string"): any {
  const preferred = hint === "string" ? object.toString : object.valueOf;
  if (typeof preferred === "function") {
    const result = call(preferred, object);
    if (!isObject(result)) return result;
  }
  const other = hint === "string" ? object.valueOf : object.toString;
  if (typeof other === "function") {
    const result = call(other, object);
    if (!isObject(result)) return result;
  }
  return throwNoPrimitive();
}

export function toPrimitive(value: any, hint: "default" | "number" | "string"): any {
  if (!isObject(value)) return value;
  const object: any = value;
  const exotic = object[toPrimitiveKey];
  if (exotic === undefined || exotic === null) return ordinaryToPrimitive(object, hint);
  const result = call(requireCallable(exotic), object, hint);
  return isObject(result) ? throwNoPrimitive() : result;
}
