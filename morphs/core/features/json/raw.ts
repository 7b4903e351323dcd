// The objects of `JSON.rawJSON`, which `stringify` writes as the text that they hold.

import { codeUnit, createObject, define, hasOwn, isObject, wellKnownSymbol } from "morph:intrinsics";
import { morph_json_parse, morph_restrict } from "morph:runtime";
import { FROZEN } from "../object/properties.ts";

const SPACE = 0x20;
const rawSlot = wellKnownSymbol("#raw");

let anyExists: true | undefined;

export function mayBeRaw(): boolean {
  return anyExists !== undefined;
}

export function isRaw(value: unknown): boolean {
  return mayBeRaw() && isObject(value) && hasOwn(value, rawSlot);
}

export function createRaw(text: string): object {
  if (isObject(morph_json_parse(text)) || codeUnit(text, 0) <= SPACE || codeUnit(text, text.length - 1) <= SPACE) {
    throw new SyntaxError("Invalid value for JSON.rawJSON");
  }
  anyExists = true;
  const raw = createObject(null);
  define(raw, "rawJSON", text, 7);
  define(raw, rawSlot, true, 0);
  morph_restrict(raw, FROZEN);
  return raw;
}
