// Inspection that runs the program's code.
//
// It costs every logged object its facts. So it is switched on, and compiled, only where the program
// takes hold of the symbol that names such a method, or of the default options.

import { call, isObject } from "morph:intrinsics";
import { morph_console_text, morph_inspect_calling } from "morph:runtime";
import { inspectCustom } from "../symbol/symbol.ts";
import { formatValues } from "./format.ts";
import { type Options, flagsOf, inspect } from "./inspect.ts";
import { stylizeWithColor } from "./styles.ts";

export let customLog: ((stream: number, values: unknown[]) => void) | undefined;
export let customShow: ((value: unknown, options: Options) => string) | undefined;

function stylizeNoColor(text: string): string {
  return text;
}

/** Gives the object itself unless it has a method that shows it otherwise. */
function substitute(value: any, level: number, options: Options): unknown {
  const method = value[inspectCustom];
  if (typeof method !== "function" || method === inspect || value.constructor?.prototype === value) return value;
  const depth = options.depth === null ? null : options.depth - level;
  const stylize = options.colors ? stylizeWithColor : stylizeNoColor;
  const result = call(method, value, depth, { stylize, ...options }, inspect);
  return isObject(result) && typeof result !== "function" ? result : `${result}`;
}

/** @shared */
export function showCalling(value: unknown, options: Options): string {
  const { depth, maxArrayLength, maxStringLength, breakLength, compact, sorted } = options;
  return morph_inspect_calling(
    value,
    +(depth ?? Infinity),
    +(maxArrayLength ?? Infinity),
    +(maxStringLength ?? Infinity),
    +breakLength,
    +compact,
    flagsOf(options),
    (object: object, level: number): unknown => substitute(object, level, options),
    typeof sorted === "function" ? sorted : undefined,
  );
}

function log(stream: number, values: unknown[]): void {
  morph_console_text(stream, formatValues(values, undefined));
}

export function enableCustomInspection(): void {
  customLog = log;
  customShow = showCalling;
}
