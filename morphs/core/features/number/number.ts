import { abs, argumentCount, define, toNumeric, trunc } from "morph:intrinsics";
import {
  morph_number_format,
  morph_number_format_new,
  morph_number_to_exponential,
  morph_number_to_fixed,
  morph_number_to_precision,
  morph_number_to_radix,
  morph_parse_float,
  morph_parse_int,
  morph_throw_range_error,
  morph_throw_type_error,
} from "morph:runtime";
import { MAX_SAFE_INTEGER, primitiveSlot, toIntegerOrInfinity, unbox } from "../protocols/coercion.ts";

const MAX_VALUE = 1.7976931348623157e308;

function isFiniteNumber(value: number): boolean {
  return abs(value) <= MAX_VALUE;
}

function thisNumber(receiver: unknown, method: string): number {
  if (typeof receiver === "number") return receiver;
  const primitive = unbox(receiver);
  if (typeof primitive === "number") return primitive;
  return morph_throw_type_error(`Number.prototype.${method} requires that 'this' be a Number`);
}

function convert(value: unknown): number {
  const numeric = toNumeric(value);
  return typeof numeric === "number" ? numeric : +`${numeric}`;
}

export function isFinite(value: unknown): boolean {
  return isFiniteNumber(+(value as number));
}

export function isNaN(value: unknown): boolean {
  const number = +(value as number);
  return number !== number;
}

export function parseFloat(text: unknown): number {
  return morph_parse_float(`${text}`);
}

export function parseInt(text: unknown, radix: unknown): number {
  return morph_parse_int(`${text}`, +(radix as number) | 0);
}

/** @callable */
export class Number {
  static readonly MAX_VALUE = MAX_VALUE;
  static readonly MIN_VALUE = 5e-324;
  static readonly NaN = NaN;
  static readonly NEGATIVE_INFINITY = -Infinity;
  static readonly POSITIVE_INFINITY = Infinity;
  static readonly MAX_SAFE_INTEGER = MAX_SAFE_INTEGER;
  static readonly MIN_SAFE_INTEGER = -9007199254740991;
  static readonly EPSILON = 2.220446049250313e-16;
  static parseFloat = parseFloat;
  static parseInt = parseInt;

  /** @prototype */
  [primitiveSlot] = 0;

  constructor(value: unknown) {
    const number = argumentCount() === 0 ? 0 : convert(value);
    if (new.target === undefined) return number as any;
    define(this, primitiveSlot, number, 0);
  }

  static isFinite(value: unknown): boolean {
    return typeof value === "number" && isFiniteNumber(value);
  }

  static isInteger(value: unknown): boolean {
    return typeof value === "number" && isFiniteNumber(value) && trunc(value) === value;
  }

  static isNaN(value: unknown): boolean {
    return typeof value === "number" && value !== value;
  }

  static isSafeInteger(value: unknown): boolean {
    return typeof value === "number" && abs(value) <= MAX_SAFE_INTEGER && trunc(value) === value;
  }

  toExponential(fractionDigits: unknown): string {
    const value = thisNumber(this, "toExponential");
    const digits = toIntegerOrInfinity(fractionDigits);
    if (!isFiniteNumber(value)) return `${value}`;
    if (digits < 0 || digits > 100) {
      return morph_throw_range_error("toExponential() argument must be between 0 and 100");
    }
    return morph_number_to_exponential(value, fractionDigits === undefined ? -1 : digits);
  }

  toFixed(fractionDigits: unknown): string {
    const value = thisNumber(this, "toFixed");
    const digits = toIntegerOrInfinity(fractionDigits);
    if (digits < 0 || digits > 100) {
      return morph_throw_range_error("toFixed() digits argument must be between 0 and 100");
    }
    return morph_number_to_fixed(value, digits);
  }

  toPrecision(precision: unknown): string {
    const value = thisNumber(this, "toPrecision");
    if (precision === undefined) return `${value}`;
    const digits = toIntegerOrInfinity(precision);
    if (!isFiniteNumber(value)) return `${value}`;
    if (digits < 1 || digits > 100) return morph_throw_range_error("toPrecision() argument must be between 1 and 100");
    return morph_number_to_precision(value, digits);
  }

  toString(radix: unknown): string {
    const value = thisNumber(this, "toString");
    if (radix === undefined) return `${value}`;
    const base = toIntegerOrInfinity(radix);
    if (base < 2 || base > 36) return morph_throw_range_error("toString() radix argument must be between 2 and 36");
    return morph_number_to_radix(value, base);
  }

  valueOf(): number {
    return thisNumber(this, "valueOf");
  }

  toLocaleString(locales?: unknown, options?: unknown): string {
    const value = thisNumber(this, "toLocaleString");
    return morph_number_format(morph_number_format_new(locales, options), value);
  }
}
