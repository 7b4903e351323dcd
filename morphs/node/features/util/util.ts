import { morph_errno_name } from "morph:runtime";
import { formatValues } from "../../../core/features/console/format.ts";
import { inspect } from "../../../core/features/console/inspect.ts";
import { MAX_SAFE_INTEGER } from "../../../core/features/protocols/coercion.ts";
import { TextDecoder, TextEncoder } from "../encoding/text.ts";
import { requireArray, requireNumber, requireObject, requireSignal, requireString } from "../errors/arguments.ts";
import { outOfRange } from "../errors/coded.ts";
import { errnoMessage, errnoName } from "../errors/system.ts";
import { type Edit, diff } from "./diff.ts";
import { STRICT, STRICT_WITHOUT_PROTOTYPES, isDeepEqual } from "./equality.ts";
import { callbackify, debuglog, deprecate, inherits, promisify } from "./functions.ts";
import { parseArgs } from "./parse_args.ts";
import { parseEnv, stripVTControlCharacters, styleText } from "./text.ts";
import { types } from "./types.ts";

const LOWEST_ERRNO = -4095;

function requireErrno(value: unknown): number {
  const errno = requireNumber(value, "err");
  if (errno < 0 && errno >= -MAX_SAFE_INTEGER && errno % 1 === 0) return errno;
  throw outOfRange("err", "a negative integer", errno);
}

function linesOf(value: unknown, name: string): string[] {
  if (typeof value === "string") return value.split("");
  return requireArray(value, name).map((line: unknown, index: number): string =>
    requireString(line, `${name}[${index}]`),
  );
}

/** @enumerable */
const util = {
  callbackify,
  debug: debuglog,
  debuglog,
  deprecate,
  format: (...values: unknown[]): string => formatValues(values, undefined),

  formatWithOptions(options: unknown, ...values: unknown[]): string {
    return formatValues(values, requireObject(options, "inspectOptions"));
  },

  styleText,

  getSystemErrorMap(): Map<number, string[]> {
    const errors = new Map<number, string[]>();
    for (let errno = -1; errno >= LOWEST_ERRNO; errno--) {
      if (morph_errno_name(errno) !== undefined) errors.set(errno, [errnoName(errno), errnoMessage(errno)]);
    }
    return errors;
  },

  getSystemErrorName: (errno: unknown): string => errnoName(requireErrno(errno)),
  getSystemErrorMessage: (errno: unknown): string => errnoMessage(requireErrno(errno)),
  inherits,
  inspect,
  isArray: (value: unknown): boolean => Array.isArray(value),

  isDeepStrictEqual(left: unknown, right: unknown, skipsPrototypes?: unknown): boolean {
    return isDeepEqual(left, right, skipsPrototypes ? STRICT_WITHOUT_PROTOTYPES : STRICT);
  },

  promisify,
  stripVTControlCharacters,
  toUSVString: (value: unknown): string => `${value}`.toWellFormed(),

  async aborted(value: unknown, _resource: unknown): Promise<unknown> {
    const signal = requireSignal(value ?? null, "signal");
    if (signal.aborted) return undefined;
    return new Promise((resolve: (event: unknown) => void): void =>
      signal.addEventListener("abort", resolve, { once: true }),
    );
  },

  types,
  parseEnv,
  parseArgs,
  TextDecoder,
  TextEncoder,

  diff(actual: unknown, expected: unknown): Edit[] {
    return actual === expected ? [] : diff(linesOf(actual, "actual"), linesOf(expected, "expected"));
  },

  _extend: (target: object, source: unknown): object => Object.assign(target, source),
};

export default util;
