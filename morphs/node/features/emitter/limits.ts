/** The warning about an event with suspiciously many listeners. @sharedFile */

import { outOfRange, wrongType } from "../errors/coded.ts";
import { emitWarning } from "../process/warnings.ts";

let defaultLimit = 10;

export function getDefaultLimit(): number {
  return defaultLimit;
}

export function setDefaultLimit(limit: number): void {
  defaultLimit = limit;
}

export function checkLimit(limit: unknown, name: string): number {
  if (typeof limit !== "number") throw wrongType(name, "number", limit);
  if (limit >= 0) return limit;
  throw outOfRange(name, ">= 0", limit);
}

/** Warns as the count passes the limit. */
export function warnIfOverLimit(emitter: any, type: unknown, count: number): void {
  const limit = emitter._maxListeners ?? defaultLimit;
  if (limit === 0 || count !== limit + 1) return;
  const message =
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added. ` +
    `MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`;
  emitWarning(message, "MaxListenersExceededWarning");
}
