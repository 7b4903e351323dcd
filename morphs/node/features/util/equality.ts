// Deep equality, for `util` and `assert`.

import { append, hasOwn, isArray, isObject, isTypedArray, removeLast } from "morph:intrinsics";
import { morph_inspect_kind, morph_inspect_names, morph_own_symbol_count } from "morph:runtime";
import { isError } from "../../../core/features/error/error.ts";
import { enumerableNames, isEnumerable, ownSymbols } from "../../../core/features/object/properties.ts";
import { sameValue, unbox } from "../../../core/features/protocols/coercion.ts";
import { prototypeOf } from "../../../core/features/proxy/detection.ts";
import { isArrayBuffer } from "../../../core/features/typed_array/array_buffer.ts";
import { bytesOf, isView } from "../buffer/creation.ts";
import { compare } from "../buffer/ranges.ts";

/** Primitives are compared with `==`, and prototypes and symbols not at all. */
export const LOOSE = 0;
export const STRICT = 1;
export const STRICT_WITHOUT_PROTOTYPES = 2;
/** Strict, but the first value may have more than the second. */
export const PARTIAL = 3;

const tagOf = Object.prototype.toString;

function isComposite(value: unknown): boolean {
  return isObject(value) && typeof value !== "function";
}

function primitivesMatch(actual: unknown, expected: unknown, mode: number): boolean {
  if (mode !== LOOSE) return sameValue(actual, expected);
  if (isComposite(actual) || isComposite(expected)) return false;
  return actual == expected || (actual !== actual && expected !== expected);
}

/** @sharedFile */
class Comparison {
  readonly mode: number;
  /** The pairs that are being compared, outermost first. */
  readonly openActual: unknown[] = [];
  readonly openExpected: unknown[] = [];

  constructor(mode: number) {
    this.mode = mode;
  }

  matches(actual: any, expected: any): boolean {
    if (!isComposite(actual) || !isComposite(expected)) return primitivesMatch(actual, expected, this.mode);
    if (actual === expected) return true;
    const prototype = prototypeOf(actual);
    const areKin = prototype === prototypeOf(expected);
    if (this.mode === STRICT && !areKin) return false;
    const areLists = Array.isArray(actual) && Array.isArray(expected);
    const arePlain = areKin && prototype === Object.prototype;
    const cycle = this.openActual.lastIndexOf(actual);
    if (cycle >= 0 && this.openExpected.includes(expected)) return this.openExpected[cycle] === expected;
    append(this.openActual, actual);
    append(this.openExpected, expected);
    const haveSameContents = areLists
      ? this.listsMatch(actual, expected)
      : arePlain || this.contentsMatch(actual, expected);
    const isEqual = haveSameContents && this.propertiesMatch(actual, expected);
    removeLast(this.openActual);
    removeLast(this.openExpected);
    return isEqual;
  }

  sizesMatch(actual: number, expected: number): boolean {
    return this.mode === PARTIAL ? actual >= expected : actual === expected;
  }

  contentsMatch(actual: any, expected: any): boolean {
    const kind = morph_inspect_kind(actual);
    if (kind !== morph_inspect_kind(expected) || tagOf.call(actual) !== tagOf.call(expected)) return false;
    if (isView(actual)) {
      const comparesBytes = this.mode !== PARTIAL && (this.mode !== LOOSE || !kind.startsWith("Float"));
      return comparesBytes ? compare(bytesOf(actual), bytesOf(expected)) === 0 : this.listsMatch(actual, expected);
    }
    if (isArrayBuffer(actual)) return this.matches(new Uint8Array(actual), new Uint8Array(expected));
    if (kind === "Map" || kind === "Set") return this.tablesMatch(actual, expected, kind === "Map");
    if (kind === "Date") return sameValue(actual.getTime(), expected.getTime());
    if (kind === "RegExp") return `${actual}` === `${expected}` && actual.lastIndex === expected.lastIndex;
    if (isError(actual)) return this.errorsMatch(actual, expected);
    if (tagOf.call(actual) === "[object URL]") return actual.href === expected.href;
    const isOpaque = kind === "Promise" || actual instanceof WeakMap || actual instanceof WeakSet;
    return !isOpaque && sameValue(unbox(actual), unbox(expected));
  }

  errorsMatch(actual: any, expected: any): boolean {
    const partMatches = (left: unknown, right: unknown): boolean =>
      (this.mode === PARTIAL && (right === undefined || right === "")) || this.matches(left, right);
    return (
      partMatches(actual.message, expected.message) &&
      partMatches(actual.name, expected.name) &&
      partMatches(actual.cause, expected.cause) &&
      partMatches(actual.errors, expected.errors) &&
      (this.mode === PARTIAL || hasOwn(actual, "cause") === hasOwn(expected, "cause"))
    );
  }

  listsMatch(actual: any, expected: any): boolean {
    if (!this.sizesMatch(actual.length, expected.length)) return false;
    let matched = 0;
    for (let index = 0; index < actual.length && matched < expected.length; index++) {
      const left = actual[index];
      const holesAgree = left !== undefined || index in actual === matched in expected;
      if (holesAgree && this.matches(left, expected[matched])) matched++;
      else if (this.mode !== PARTIAL) return false;
    }
    return matched === expected.length;
  }

  /** Each item of `expected` must match a different item of `actual`. */
  tablesMatch(actual: any, expected: any, isMap: boolean): boolean {
    if (!this.sizesMatch(actual.size, expected.size)) return false;
    const valuesMatch = (left: unknown, right: unknown): boolean =>
      !isMap || this.matches(actual.get(left), expected.get(right));
    const isPaired = (key: unknown): boolean => actual.has(key) && expected.has(key) && valuesMatch(key, key);
    const unpaired: unknown[] = [];
    const wanted: unknown[] = [];
    for (const key of actual.keys()) {
      if (!isPaired(key)) append(unpaired, key);
    }
    const doubted = new Set(unpaired);
    for (const key of expected.keys()) {
      if (!actual.has(key) || doubted.has(key)) append(wanted, key);
    }
    return wanted.every((right: unknown): boolean => {
      const found = unpaired.findIndex(
        (left: unknown): boolean => this.matches(left, right) && valuesMatch(left, right),
      );
      if (found >= 0) unpaired.splice(found, 1);
      return found >= 0;
    });
  }

  /** Without the indices of a list, whose elements are compared already. */
  keysOf(value: any): PropertyKey[] {
    const names = isArray(value) || isTypedArray(value) ? morph_inspect_names(value) : enumerableNames(value);
    if (this.mode === LOOSE || morph_own_symbol_count(value) === 0) return names;
    const keys: PropertyKey[] = [...names];
    for (const symbol of ownSymbols(value)) {
      if (isEnumerable(value, symbol)) append(keys, symbol);
    }
    return keys;
  }

  propertiesMatch(actual: any, expected: any): boolean {
    const keys = this.keysOf(expected);
    if (!this.sizesMatch(this.keysOf(actual).length, keys.length)) return false;
    for (const key of keys) {
      if (!isEnumerable(actual, key) || !this.matches(actual[key], expected[key])) return false;
    }
    return true;
  }
}

export function isDeepEqual(actual: unknown, expected: unknown, mode: number): boolean {
  return new Comparison(mode).matches(actual, expected);
}
