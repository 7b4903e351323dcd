import { isArray, trunc } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";

const HALF = 9223372036854775808;
const WHOLE = 18446744073709551616;

export function toInt64(value: number): number {
  // Adding zero turns -0 into 0.
  if (value >= -HALF && value < HALF) return trunc(value) + 0;
  const rest = value % WHOLE;
  if (rest !== rest) return 0;
  if (rest >= HALF) return rest - WHOLE;
  return rest < -HALF ? rest + WHOLE : rest + 0;
}

export function throwMismatch(value: unknown, annotation: string): never {
  const found = value === null ? "null" : isArray(value) ? "array" : typeof value;
  return morph_throw_type_error(`Expected ${annotation}, but found ${found}`);
}
