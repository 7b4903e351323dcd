import { hasOwn, isTypedArray } from "morph:intrinsics";
import { morph_inspect_kind } from "morph:runtime";
import { isDataView } from "../../../core/features/data_view/data_view.ts";
import { isDate } from "../../../core/features/date/date.ts";
import { isError } from "../../../core/features/error/error.ts";
import { isPromise } from "../../../core/features/promise/settlement.ts";
import { unbox } from "../../../core/features/protocols/coercion.ts";
import { isProxy } from "../../../core/features/proxy/detection.ts";
import { hasPattern } from "../../../core/features/regexp/regexp.ts";
import { isArrayBuffer, sharedSlot } from "../../../core/features/typed_array/array_buffer.ts";
import { isView } from "../buffer/creation.ts";

function hasTag(value: unknown, tag: string): boolean {
  return Object.prototype.toString.call(value) === `[object ${tag}]`;
}

/** For what no compiled program can have. */
function never(_value: unknown): boolean {
  return false;
}

/** @enumerable */
export const types = {
  isArgumentsObject: (value: unknown): boolean => hasTag(value, "Arguments"),
  isArrayBuffer: (value: any): boolean => isArrayBuffer(value) && !hasOwn(value, sharedSlot),
  isAnyArrayBuffer: isArrayBuffer,
  isArrayBufferView: isView,
  isDataView,
  isDate,
  isNativeError: isError,
  isPromise,
  isProxy,
  isRegExp: hasPattern,
  isAsyncFunction: (value: unknown): boolean => morph_inspect_kind(value).startsWith("Async"),
  isGeneratorFunction: (value: unknown): boolean => morph_inspect_kind(value).endsWith("GeneratorFunction"),
  isGeneratorObject: (value: unknown): boolean => hasTag(value, "Generator") || hasTag(value, "AsyncGenerator"),
  isBoxedPrimitive: (value: unknown): boolean => unbox(value) !== undefined,
  isBigIntObject: (value: unknown): boolean => typeof unbox(value) === "bigint",
  isBooleanObject: (value: unknown): boolean => typeof unbox(value) === "boolean",
  isNumberObject: (value: unknown): boolean => typeof unbox(value) === "number",
  isStringObject: (value: unknown): boolean => typeof unbox(value) === "string",
  isSymbolObject: (value: unknown): boolean => typeof unbox(value) === "symbol",
  isMap: (value: unknown): boolean => morph_inspect_kind(value) === "Map",
  isMapIterator: (value: unknown): boolean => hasTag(value, "Map Iterator"),
  isWeakMap: (value: unknown): boolean => value instanceof WeakMap,
  isSet: (value: unknown): boolean => morph_inspect_kind(value) === "Set",
  isSetIterator: (value: unknown): boolean => hasTag(value, "Set Iterator"),
  isWeakSet: (value: unknown): boolean => value instanceof WeakSet,
  isModuleNamespaceObject: (value: unknown): boolean => hasTag(value, "Module"),
  isTypedArray: (value: unknown): boolean => isTypedArray(value),
  isInt8Array: (value: unknown): boolean => morph_inspect_kind(value) === "Int8Array",
  isUint8Array: (value: unknown): boolean => morph_inspect_kind(value) === "Uint8Array",
  isUint8ClampedArray: (value: unknown): boolean => morph_inspect_kind(value) === "Uint8ClampedArray",
  isInt16Array: (value: unknown): boolean => morph_inspect_kind(value) === "Int16Array",
  isUint16Array: (value: unknown): boolean => morph_inspect_kind(value) === "Uint16Array",
  isInt32Array: (value: unknown): boolean => morph_inspect_kind(value) === "Int32Array",
  isUint32Array: (value: unknown): boolean => morph_inspect_kind(value) === "Uint32Array",
  isFloat16Array: (value: unknown): boolean => morph_inspect_kind(value) === "Float16Array",
  isFloat32Array: (value: unknown): boolean => morph_inspect_kind(value) === "Float32Array",
  isFloat64Array: (value: unknown): boolean => morph_inspect_kind(value) === "Float64Array",
  isBigInt64Array: (value: unknown): boolean => morph_inspect_kind(value) === "BigInt64Array",
  isBigUint64Array: (value: unknown): boolean => morph_inspect_kind(value) === "BigUint64Array",
  isSharedArrayBuffer: (value: unknown): boolean => hasTag(value, "SharedArrayBuffer"),
  isKeyObject: (value: unknown): boolean => hasTag(value, "KeyObject"),
  isCryptoKey: (value: unknown): boolean => hasTag(value, "CryptoKey"),
  isExternal: never,
};

export default types;
