// The asynchronous forms. An operation is done at once, and its outcome waits for the event loop.

import { requireFunction } from "../errors/arguments.ts";
import { abortError } from "../errors/coded.ts";
import { completeLater } from "../timers/completions.ts";
import { settings } from "./arguments.ts";

export function checkSignal(options: unknown): void {
  const signal = settings(options)?.signal;
  if (signal?.aborted) throw abortError(signal.reason);
}

export function promised<T>(operation: () => T): Promise<T> {
  return new Promise((resolve: (result: T) => void, reject: (error: unknown) => void): void => {
    try {
      const result = operation();
      completeLater((): void => resolve(result));
    } catch (error) {
      completeLater((): void => reject(error));
    }
  });
}

/** A wrong argument is thrown, and only the system's errors go to the callback, as does `extra`. */
export function callBack(callback: unknown, operation: () => unknown, extra?: unknown): void {
  const finish = requireFunction(callback, "cb");
  try {
    const result = operation();
    completeLater((): void => {
      if (extra !== undefined) finish(null, result, extra);
      else if (result !== undefined) finish(null, result);
      else finish(null);
    });
  } catch (error) {
    if (error instanceof TypeError || error instanceof RangeError) throw error;
    completeLater((): void => void finish(error));
  }
}
