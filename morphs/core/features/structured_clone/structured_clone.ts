import { argumentCount, define, getOwn, hasOwn, isArray, isObject, isTypedArray } from "morph:intrinsics";
import { morph_own_keys, morph_throw_type_error } from "morph:runtime";
import { Map, mapTable } from "../collections/map.ts";
import { Set, setTable } from "../collections/set.ts";
import { timeSlot } from "../date/date.ts";
import {
  Error,
  EvalError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
  isError,
} from "../error/error.ts";
import { Generator } from "../generator/generator.ts";
import { isPromise } from "../promise/settlement.ts";
import { describe, toObject, unbox } from "../protocols/coercion.ts";
import { isProxy } from "../proxy/detection.ts";
import {
  byteLengthOf,
  bytesSlot,
  copyBuffer,
  detach,
  isArrayBuffer,
  isDetached,
  sharedSlot,
} from "../typed_array/array_buffer.ts";
import { bufferOf } from "../typed_array/construction.ts";

const DATA_CLONE_ERROR_CODE = 25;

function refuse(subject: string): never {
  const error = new Error(`${subject} could not be cloned.`);
  define(error, "name", "DataCloneError", 5);
  define(error, "code", DATA_CLONE_ERROR_CODE, 5);
  throw error;
}

/** Subclasses become the standard error of the same `name`, or a plain one. */
function emptyError(source: any): Error {
  const message = getOwn(source, "message");
  switch (source.name) {
    case "EvalError":
      return new EvalError(message);
    case "RangeError":
      return new RangeError(message);
    case "ReferenceError":
      return new ReferenceError(message);
    case "SyntaxError":
      return new SyntaxError(message);
    case "TypeError":
      return new TypeError(message);
    case "URIError":
      return new URIError(message);
    default:
      return new Error(message);
  }
}

/** A copy of an object that holds no other objects, or `undefined` for any other. */
function cloneLeaf(source: any): object | undefined {
  if (source instanceof RegExp) return new RegExp(source.source, source.flags);
  if (hasOwn(source, timeSlot)) return new Date(source[timeSlot]);
  if (hasOwn(source, bytesSlot)) {
    if (hasOwn(source, sharedSlot)) return source;
    return isDetached(source)
      ? refuse("An ArrayBuffer is detached and")
      : copyBuffer(source, byteLengthOf(source), true);
  }
  const primitive = unbox(source);
  if (typeof primitive === "symbol") return refuse(describe(source));
  return primitive === undefined ? undefined : toObject(primitive);
}

function cloneProperties(copy: object, source: object, copies: Map): void {
  for (const key of morph_own_keys(source)) {
    if (hasOwn(source, key)) define(copy, key, clone(getOwn(source, key), copies), 7);
  }
}

function remember(source: object, copy: any, copies: Map): any {
  copies.set(source, copy);
  return copy;
}

function clone(value: unknown, copies: Map): unknown {
  if (typeof value === "symbol" || typeof value === "function" || isProxy(value)) return refuse(describe(value));
  if (!isObject(value)) return value;
  const source: any = value;
  const known = copies.get(source);
  if (known !== undefined) return known;

  if (isArray(source)) {
    const copy = remember(source, [], copies);
    copy.length = source.length;
    cloneProperties(copy, source, copies);
    return copy;
  }
  if (isTypedArray(source)) {
    const buffer = clone(bufferOf(source), copies);
    return remember(source, new source.constructor(buffer, source.byteOffset, source.length), copies);
  }
  if (hasOwn(source, mapTable)) {
    const copy = remember(source, new Map(), copies);
    for (const [key, item] of [...source]) copy.set(clone(key, copies), clone(item, copies));
    return copy;
  }
  if (hasOwn(source, setTable)) {
    const copy = remember(source, new Set(), copies);
    for (const key of [...source]) copy.add(clone(key, copies));
    return copy;
  }
  if (isError(source)) {
    const copy = remember(source, emptyError(source), copies);
    copy.stack = `${source.stack}`;
    if (hasOwn(source, "cause")) define(copy, "cause", clone(source.cause, copies), 5);
    return copy;
  }
  if (isPromise(source)) return refuse("#<Promise>");
  if (source instanceof Generator) return refuse("[object Generator]");
  const leaf = cloneLeaf(source);
  if (leaf !== undefined) return remember(source, leaf, copies);
  const copy = remember(source, {}, copies);
  cloneProperties(copy, source, copies);
  return copy;
}

export function structuredClone(value: unknown, options?: any): unknown {
  if (argumentCount() === 0) morph_throw_type_error('The "value" argument must be specified');
  const transferred = options?.transfer;
  if (transferred === undefined) return clone(value, new Map());
  const buffers = [...transferred];
  for (const buffer of buffers) {
    if (!isArrayBuffer(buffer) || hasOwn(buffer, sharedSlot) || isDetached(buffer)) refuse(describe(buffer));
  }
  const copy = clone(value, new Map());
  for (const buffer of buffers) detach(buffer);
  return copy;
}
