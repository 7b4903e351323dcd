import { isArray, isObject, min } from "morph:intrinsics";
import { morph_json_parse, morph_json_stringify, morph_text_repeat, morph_text_slice } from "morph:runtime";
import { type Callback, toIntegerOrInfinity } from "../protocols/coercion.ts";
import { isArrayProxy } from "../proxy/detection.ts";
import { toStringTag } from "../symbol/symbol.ts";
import { createRaw, isRaw, mayBeRaw } from "./raw.ts";
import { allowedKeys, stringifyReplaced, unwrap } from "./replacer.ts";
import { reviveAll } from "./reviver.ts";

const MAX_INDENT = 10;

function indentation(space: unknown): string {
  const plain = isObject(space) ? unwrap(space) : space;
  if (typeof plain === "string") return morph_text_slice(plain, 0, min(plain.length, MAX_INDENT));
  if (typeof plain === "number" && plain >= 1) {
    return morph_text_repeat(" ", min(toIntegerOrInfinity(plain), MAX_INDENT));
  }
  return "";
}

export const JSON = {
  /** @attributes 4 */
  [toStringTag]: "JSON",

  parse(text: unknown, reviver: unknown): unknown {
    const source = `${text}`;
    const value = morph_json_parse(source);
    return typeof reviver === "function" ? reviveAll(value, source, reviver as Callback) : value;
  },

  stringify(value: unknown, replacer: unknown, space: unknown): string | undefined {
    if (typeof replacer === "function") {
      return stringifyReplaced(value, replacer as Callback, undefined, indentation(space));
    }
    if (isObject(replacer) && (isArray(replacer) || isArrayProxy(replacer))) {
      return stringifyReplaced(value, undefined, allowedKeys(replacer as unknown[]), indentation(space));
    }
    if (mayBeRaw()) return stringifyReplaced(value, undefined, undefined, indentation(space));
    return morph_json_stringify(value, indentation(space));
  },

  rawJSON(text: unknown): object {
    return createRaw(`${text}`);
  },

  isRawJSON(value: unknown): boolean {
    return isRaw(value);
  },
};
