// Access to a typed array whose buffer may have shrunk, and whose elements may be BigInts. A program
// that has neither pays for neither.

import { elementAt, isTypedArray } from "morph:intrinsics";
import {
  morph_bigint_wrap,
  morph_throw_type_error,
  morph_view_element_type,
  morph_view_install_codec,
  morph_view_is_in_bounds,
} from "morph:runtime";
import { mayHaveChanged } from "./array_buffer.ts";

const FIRST_BIGINT_TYPE = 10;

let anyHoldsBigInts: true | undefined;

export function noteBigInts(): void {
  anyHoldsBigInts = true;
  morph_view_install_codec();
}

export function holdsBigInts(view: unknown): boolean {
  return anyHoldsBigInts !== undefined && morph_view_element_type(view) >= FIRST_BIGINT_TYPE;
}

export function requireSameContent(view: unknown, other: unknown): void {
  if (anyHoldsBigInts !== undefined && holdsBigInts(view) !== holdsBigInts(other)) {
    morph_throw_type_error("Cannot mix BigInt and other types, use explicit conversions");
  }
}

export function toElement(view: unknown, value: unknown): number | bigint {
  return holdsBigInts(view) ? morph_bigint_wrap(64, value, true) : +(value as number);
}

export function isOutOfBounds(view: unknown): boolean {
  return mayHaveChanged() && !morph_view_is_in_bounds(view);
}

export function requireInBounds(view: unknown): void {
  if (isOutOfBounds(view))
    morph_throw_type_error("Cannot perform this operation on a detached or out-of-bounds ArrayBuffer");
}

export function thisView(value: unknown): any {
  return isTypedArray(value) ? value : morph_throw_type_error("this is not a typed array.");
}

export function requireView(value: unknown): any {
  const view = thisView(value);
  requireInBounds(view);
  return view;
}

/** For an index that was in bounds before other code ran. */
export function isStillThere(view: any, index: number): boolean {
  return !mayHaveChanged() || index < view.length;
}

/** On the same condition. */
export function elementOf(view: any, index: number): any {
  return isStillThere(view, index) ? elementAt(view, index) : undefined;
}
