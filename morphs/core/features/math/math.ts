import {
  abs,
  argumentCount,
  ceil,
  clz32,
  elementAt,
  floor,
  fround,
  imul,
  max,
  min,
  restArguments,
  sqrt,
  storeElement,
  trunc,
} from "morph:intrinsics";
import {
  morph_math_acos,
  morph_math_acosh,
  morph_math_asin,
  morph_math_asinh,
  morph_math_atan,
  morph_math_atan2,
  morph_math_atanh,
  morph_math_cbrt,
  morph_math_cos,
  morph_math_cosh,
  morph_math_exp,
  morph_math_expm1,
  morph_math_f16round,
  morph_math_log,
  morph_math_log10,
  morph_math_log1p,
  morph_math_log2,
  morph_math_random,
  morph_math_sin,
  morph_math_sinh,
  morph_math_tan,
  morph_math_tanh,
} from "morph:runtime";
import { toStringTag } from "../symbol/symbol.ts";

/** Scales by the largest magnitude so that no square overflows, and compensates the sum's rounding. */
function hypotenuse(values: number[]): number {
  let largest = 0;
  let hasNaN = false;
  for (let i = 0; i < values.length; i++) {
    const magnitude = abs(+elementAt(values, i));
    storeElement(values, i, magnitude);
    if (magnitude !== magnitude) hasNaN = true;
    else largest = max(largest, magnitude);
  }
  if (largest === Infinity) return Infinity;
  if (hasNaN) return NaN;
  if (largest === 0) return 0;

  let sum = 0;
  let lost = 0;
  for (let i = 0; i < values.length; i++) {
    const ratio = elementAt(values, i) / largest;
    const term = ratio * ratio - lost;
    const next = sum + term;
    lost = next - sum - term;
    sum = next;
  }
  return sqrt(sum) * largest;
}

function hypotenuseOfTwo(x: number, y: number): number {
  if (x === Infinity || y === Infinity) return Infinity;
  const largest = max(x, y);
  if (largest === 0) return 0;
  const first = x / largest;
  const second = y / largest;
  return sqrt(first * first + second * second) * largest;
}

export const Math = {
  /** @attributes 0 */
  E: 2.718281828459045,
  /** @attributes 0 */
  LN10: 2.302585092994046,
  /** @attributes 0 */
  LN2: 0.6931471805599453,
  /** @attributes 0 */
  LOG10E: 0.4342944819032518,
  /** @attributes 0 */
  LOG2E: 1.4426950408889634,
  /** @attributes 0 */
  PI: 3.141592653589793,
  /** @attributes 0 */
  SQRT1_2: 0.7071067811865476,
  /** @attributes 0 */
  SQRT2: 1.4142135623730951,
  /** @attributes 4 */
  [toStringTag]: "Math",

  abs(x: number): number {
    return abs(+x);
  },

  ceil(x: number): number {
    return ceil(+x);
  },

  clz32(x: number): number {
    return clz32(+x);
  },

  floor(x: number): number {
    return floor(+x);
  },

  fround(x: number): number {
    return fround(+x);
  },

  sqrt(x: number): number {
    return sqrt(+x);
  },

  trunc(x: number): number {
    return trunc(+x);
  },

  imul(x: number, y: number): number {
    return imul(+x, +y);
  },

  pow(base: number, exponent: number): number {
    return (+base) ** +exponent;
  },

  round(x: number): number {
    const value = +x;
    // Starting from the ceiling keeps the sign of a zero, and adds nothing that could round up.
    const above = ceil(value);
    return above - 0.5 > value ? above - 1 : above;
  },

  sign(x: number): number {
    const value = +x;
    if (value > 0) return 1;
    return value < 0 ? -1 : value;
  },

  max(a: number, b: number, c?: number, d?: number): number {
    if (argumentCount() === 0) return -Infinity;
    let result = +a;
    if (argumentCount() > 1) result = max(result, +b);
    if (argumentCount() > 2) result = max(result, +c!);
    if (argumentCount() > 3) result = max(result, +d!);
    if (argumentCount() > 4) {
      const others = restArguments<number>(4);
      for (let i = 0; i < others.length; i++) result = max(result, +elementAt(others, i));
    }
    return result;
  },

  min(a: number, b: number, c?: number, d?: number): number {
    if (argumentCount() === 0) return Infinity;
    let result = +a;
    if (argumentCount() > 1) result = min(result, +b);
    if (argumentCount() > 2) result = min(result, +c!);
    if (argumentCount() > 3) result = min(result, +d!);
    if (argumentCount() > 4) {
      const others = restArguments<number>(4);
      for (let i = 0; i < others.length; i++) result = min(result, +elementAt(others, i));
    }
    return result;
  },

  hypot(x: number, y: number): number {
    return argumentCount() === 2 ? hypotenuseOfTwo(abs(+x), abs(+y)) : hypotenuse(restArguments<number>(0));
  },

  random(): number {
    return morph_math_random();
  },

  atan2(y: number, x: number): number {
    return morph_math_atan2(+y, +x);
  },

  acos(x: number): number {
    return morph_math_acos(+x);
  },

  acosh(x: number): number {
    return morph_math_acosh(+x);
  },

  asin(x: number): number {
    return morph_math_asin(+x);
  },

  asinh(x: number): number {
    return morph_math_asinh(+x);
  },

  atan(x: number): number {
    return morph_math_atan(+x);
  },

  atanh(x: number): number {
    return morph_math_atanh(+x);
  },

  cbrt(x: number): number {
    return morph_math_cbrt(+x);
  },

  cos(x: number): number {
    return morph_math_cos(+x);
  },

  cosh(x: number): number {
    return morph_math_cosh(+x);
  },

  exp(x: number): number {
    return morph_math_exp(+x);
  },

  expm1(x: number): number {
    return morph_math_expm1(+x);
  },

  f16round(x: number): number {
    return morph_math_f16round(+x);
  },

  log(x: number): number {
    return morph_math_log(+x);
  },

  log10(x: number): number {
    return morph_math_log10(+x);
  },

  log1p(x: number): number {
    return morph_math_log1p(+x);
  },

  log2(x: number): number {
    return morph_math_log2(+x);
  },

  sin(x: number): number {
    return morph_math_sin(+x);
  },

  sinh(x: number): number {
    return morph_math_sinh(+x);
  },

  tan(x: number): number {
    return morph_math_tan(+x);
  },

  tanh(x: number): number {
    return morph_math_tanh(+x);
  },
};
