// Functions that wrap functions.

import { apply, define, getOwn, hasOwn, isObject } from "morph:intrinsics";
import { morph_console_text } from "morph:runtime";
import { formatValues } from "../../../core/features/console/format.ts";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { requireFunction, requireObject } from "../errors/arguments.ts";
import { codedError } from "../errors/coded.ts";
import { exists, read, readv, write, writev } from "../fs/callbacks.ts";
import { process } from "../process/process.ts";
import { promisifySlot } from "../process/promisified.ts";
import { emitWarning } from "../process/warnings.ts";
import { setImmediate } from "../timers/immediates.ts";
import { promises as timers } from "../timers/promises.ts";
import { setTimeout } from "../timers/timeouts.ts";

const STDERR = 2;
const CUSTOM = "nodejs.util.promisify.custom";

/** The codes of the deprecations that have been reported. */
let reported: string[] | undefined;

/** What the promise gives for the callback's results, where that is more than the first. */
function outcomeOf(original: unknown, first: unknown, second: unknown): unknown {
  if (original === read) return { bytesRead: first, buffer: second };
  if (original === readv) return { bytesRead: first, buffers: second };
  if (original === write || original === writev) return { bytesWritten: first, buffer: second };
  return first;
}

/** @callable */
export class promisify {
  constructor(value: unknown) {
    const original: any = requireFunction(value, "original");
    if (original === setTimeout) return timers.setTimeout;
    if (original === setImmediate) return timers.setImmediate;
    if (original === exists) return (path: unknown) => new Promise((resolve: Callback): void => exists(path, resolve));
    if (hasOwn(original, promisifySlot)) return getOwn(original, promisifySlot);
    const custom = original[Symbol.for(CUSTOM)];
    if (custom) return requireFunction(custom, "util.promisify.custom");
    const { promised } = {
      promised(this: unknown, ...values: unknown[]): Promise<unknown> {
        return new Promise((resolve: Callback, reject: Callback): void => {
          const finish = (error: unknown, first: unknown, second: unknown): void => {
            if (error) reject(error);
            else resolve(outcomeOf(original, first, second));
          };
          apply(original, this, [...values, finish]);
        });
      },
    };
    define(promised, "name", original.name, 4);
    define(promised, Symbol.for(CUSTOM), promised, 4);
    return promised;
  }

  static get custom(): symbol {
    return Symbol.for(CUSTOM);
  }
}

export function callbackify(value: unknown): Callback {
  const original = requireFunction(value, "original");
  return function (this: unknown, ...values: unknown[]): void {
    const callback = requireFunction(values.pop(), "last argument");
    const finish = (...outcome: unknown[]): void => process.nextTick((): void => apply(callback, this, outcome));
    const fail = (reason: unknown): void => {
      if (reason) return finish(reason);
      finish(
        Object.assign(codedError("ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value"), { reason }),
      );
    };
    apply(original, this, values).then((result: unknown): void => finish(null, result), fail);
  };
}

export function deprecate(value: unknown, message: unknown, code?: string): Callback {
  const original: any = requireFunction(value, "fn");
  let hasWarned = false;
  const deprecated = function (this: unknown, ...values: unknown[]): unknown {
    if (!hasWarned && (code === undefined || !reported?.includes(code))) {
      emitWarning(message, "DeprecationWarning", code);
      if (code !== undefined) (reported ??= []).push(code);
    }
    hasWarned = true;
    return new.target === undefined ? apply(original, this, values) : Reflect.construct(original, values, new.target);
  };
  if (isObject(original.prototype)) deprecated.prototype = original.prototype;
  return deprecated;
}

export function inherits(child: unknown, parent: unknown): void {
  const derived = requireFunction(child, "ctor");
  const base = requireFunction(parent, "superCtor");
  define(derived, "super_", base, 5);
  Object.setPrototypeOf(
    derived.prototype,
    isObject(base.prototype) ? base.prototype : requireObject(base.prototype, "superCtor.prototype"),
  );
}

/** Whether `NODE_DEBUG` names the section. A star in it stands for any text. @shared */
function isDebugged(section: string): boolean {
  return (process.env.NODE_DEBUG ?? "")
    .toUpperCase()
    .split(",")
    .some((pattern: string): boolean => {
      const [first, ...parts] = pattern.split("*");
      const last = parts.pop();
      if (last === undefined) return section === first;
      let position = section.startsWith(first) ? first.length : Infinity;
      for (const part of parts) {
        const found = position === Infinity ? -1 : section.indexOf(part, position);
        position = found < 0 ? Infinity : found + part.length;
      }
      return section.endsWith(last) && position <= section.length - last.length;
    });
}

export function debuglog(name: unknown, onFirstUse?: unknown): Callback {
  const section = `${name}`.toUpperCase();
  const isEnabled = isDebugged(section);
  let pending = onFirstUse;
  const log = (...values: unknown[]): void => {
    const notify = pending;
    pending = undefined;
    if (typeof notify === "function") notify(log);
    if (isEnabled) morph_console_text(STDERR, `${section} ${process.pid}: ${formatValues(values, undefined)}`);
  };
  define(log, "enabled", isEnabled, 7);
  return log;
}
