import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { requireBoolean, requireNumber, requireObject, requireSignal } from "../errors/arguments.ts";
import { abortError } from "../errors/coded.ts";
import { clearImmediate, setImmediate } from "./immediates.ts";
import { clearTimeout, setInterval, setTimeout } from "./timeouts.ts";

/** Gives the signal, if there is one and it has not fired. */
function liveSignal(options: unknown): any {
  if (options === undefined) return undefined;
  const signal = requireSignal(requireObject(options, "options").signal, "options.signal");
  if (signal?.aborted) throw abortError(signal.reason);
  return signal;
}

function keepsRunning(options: any): boolean {
  return requireBoolean(options?.ref ?? true, "options.ref");
}

function wait(value: unknown, options: unknown, start: (fire: () => void) => any, clear: Callback): Promise<unknown> {
  return new Promise((resolve: Callback, reject: Callback): void => {
    const signal = liveSignal(options);
    const isKept = keepsRunning(options);
    const abort = (): void => {
      clear(handle);
      reject(abortError(signal.reason));
    };
    const handle = start((): void => {
      signal?.removeEventListener("abort", abort);
      resolve(value);
    });
    if (!isKept) handle.unref();
    signal?.addEventListener("abort", abort, { once: true });
  });
}

/** @name setTimeout */
function sleep(delay?: unknown, value?: unknown, options?: unknown): Promise<unknown> {
  const start = (fire: () => void): object => setTimeout(fire, requireNumber(delay ?? 1, "delay"));
  return wait(value, options, start, clearTimeout);
}

/** @name setImmediate */
function nextTurn(value?: unknown, options?: unknown): Promise<unknown> {
  return wait(value, options, setImmediate, clearImmediate);
}

/** Ticks that come while the consumer is busy are counted, and given afterwards. @name setInterval */
async function* ticks(delay?: unknown, value?: unknown, options?: unknown): AsyncGenerator<unknown> {
  const signal = liveSignal(options);
  let owed = 0;
  let wake: Callback | undefined;
  const notify = (): void => wake?.();
  const tick = (): void => {
    owed++;
    notify();
  };
  const handle: any = setInterval(tick, requireNumber(delay ?? 1, "delay"));
  try {
    if (!keepsRunning(options)) handle.unref();
    signal?.addEventListener("abort", notify, { once: true });
    while (!signal?.aborted) {
      if (owed === 0) await new Promise((resolve: Callback): void => void (wake = resolve));
      for (; owed > 0; owed--) yield value;
    }
    throw abortError(signal.reason);
  } finally {
    clearTimeout(handle);
    signal?.removeEventListener("abort", notify);
  }
}

const scheduler = {
  wait: (delay?: unknown, options?: unknown): Promise<unknown> => sleep(delay, undefined, options),
  yield: (): Promise<unknown> => nextTurn(),
};

/** @enumerable */
export const promises = { setTimeout: sleep, setImmediate: nextTurn, setInterval: ticks, scheduler };

export default promises;
