import {
  morph_bigint_from,
  morph_bigint_to_string,
  morph_bigint_wrap,
  morph_number_format,
  morph_number_format_new,
  morph_throw_range_error,
  morph_throw_type_error,
} from "morph:runtime";
import { MAX_SAFE_INTEGER, toIntegerOrInfinity, unbox } from "../protocols/coercion.ts";
import { toStringTag } from "../symbol/symbol.ts";

function thisBigInt(receiver: unknown, method: string): bigint {
  if (typeof receiver === "bigint") return receiver;
  const primitive = unbox(receiver);
  if (typeof primitive === "bigint") return primitive;
  return morph_throw_type_error(`BigInt.prototype.${method} requires that 'this' be a BigInt`);
}

function toBitCount(value: unknown): number {
  const bits = toIntegerOrInfinity(value);
  if (bits < 0 || bits > MAX_SAFE_INTEGER)
    morph_throw_range_error("Invalid value: not (convertible to) a safe integer");
  return bits;
}

/** @callable */
export class BigInt {
  /** @prototype @attributes 4 */
  [toStringTag] = "BigInt";

  constructor(value: unknown) {
    if (new.target !== undefined) morph_throw_type_error("BigInt is not a constructor");
    return morph_bigint_from(value) as any;
  }

  static asUintN(bits: unknown, value: unknown): bigint {
    return morph_bigint_wrap(toBitCount(bits), value, false);
  }

  static asIntN(bits: unknown, value: unknown): bigint {
    return morph_bigint_wrap(toBitCount(bits), value, true);
  }

  toString(radix: unknown = 10): string {
    const value = thisBigInt(this, "toString");
    const base = toIntegerOrInfinity(radix);
    if (base < 2 || base > 36) morph_throw_range_error("toString() radix argument must be between 2 and 36");
    return morph_bigint_to_string(value, base);
  }

  toLocaleString(locales?: unknown, options?: unknown): string {
    const value = thisBigInt(this, "toLocaleString");
    return morph_number_format(morph_number_format_new(locales, options), value);
  }

  valueOf(): bigint {
    return thisBigInt(this, "valueOf");
  }
}
