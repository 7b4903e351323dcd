import { wellKnownSymbol } from "morph:intrinsics";
import {
  morph_symbol_description,
  morph_symbol_for,
  morph_symbol_is_registered,
  morph_symbol_new,
  morph_throw_type_error,
} from "morph:runtime";
import { enableCustomInspection } from "../console/custom.ts";
import { describe, unbox } from "../protocols/coercion.ts";

export const asyncDispose = wellKnownSymbol("Symbol.asyncDispose");
export const asyncIterator = wellKnownSymbol("Symbol.asyncIterator");
export const dispose = wellKnownSymbol("Symbol.dispose");
export const hasInstance = wellKnownSymbol("Symbol.hasInstance");
export const isConcatSpreadable = wellKnownSymbol("Symbol.isConcatSpreadable");
export const iterator = wellKnownSymbol("Symbol.iterator");
export const match = wellKnownSymbol("Symbol.match");
export const matchAll = wellKnownSymbol("Symbol.matchAll");
export const replace = wellKnownSymbol("Symbol.replace");
export const search = wellKnownSymbol("Symbol.search");
export const species = wellKnownSymbol("Symbol.species");
export const split = wellKnownSymbol("Symbol.split");
export const toPrimitive = wellKnownSymbol("Symbol.toPrimitive");
export const toStringTag = wellKnownSymbol("Symbol.toStringTag");
export const unscopables = wellKnownSymbol("Symbol.unscopables");

/** A registered symbol that the console must know at compile time. */
export const inspectCustom = wellKnownSymbol("nodejs.util.inspect.custom");
const INSPECT_KEY = "nodejs.util.inspect.custom";

function thisSymbol(receiver: unknown, method: string): symbol {
  if (typeof receiver === "symbol") return receiver;
  const primitive = unbox(receiver);
  if (typeof primitive === "symbol") return primitive;
  return morph_throw_type_error(`Symbol.prototype.${method} requires that 'this' be a Symbol`);
}

export function symbolToString(value: symbol): string {
  return `Symbol(${morph_symbol_description(value) ?? ""})`;
}

/** @callable */
export class Symbol {
  static readonly asyncDispose = asyncDispose;
  static readonly asyncIterator = asyncIterator;
  static readonly dispose = dispose;
  static readonly hasInstance = hasInstance;
  static readonly isConcatSpreadable = isConcatSpreadable;
  static readonly iterator = iterator;
  static readonly match = match;
  static readonly matchAll = matchAll;
  static readonly replace = replace;
  static readonly search = search;
  static readonly species = species;
  static readonly split = split;
  static readonly toPrimitive = toPrimitive;
  static readonly toStringTag = toStringTag;
  static readonly unscopables = unscopables;

  /** @prototype @attributes 4 */
  [toStringTag] = "Symbol";

  constructor(description?: unknown) {
    if (new.target !== undefined) morph_throw_type_error("Symbol is not a constructor");
    return morph_symbol_new(description === undefined ? undefined : `${description}`) as any;
  }

  static for(key: unknown): symbol {
    const text = typeof key === "string" ? key : `${key}`;
    if (text !== INSPECT_KEY) return morph_symbol_for(text);
    enableCustomInspection();
    return inspectCustom;
  }

  static keyFor(value: unknown): string | undefined {
    if (typeof value !== "symbol") return morph_throw_type_error(`${describe(value)} is not a symbol`);
    return value === inspectCustom || morph_symbol_is_registered(value) ? morph_symbol_description(value) : undefined;
  }

  get description(): string | undefined {
    return morph_symbol_description(thisSymbol(this, "description"));
  }

  toString(): string {
    return symbolToString(thisSymbol(this, "toString"));
  }

  valueOf(): symbol {
    return thisSymbol(this, "valueOf");
  }

  /** @attributes 4 */
  [toPrimitive](_hint: unknown): symbol {
    return thisSymbol(this, "[Symbol.toPrimitive]");
  }
}
