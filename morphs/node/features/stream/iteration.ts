/** Between readable streams and iterators. @sharedFile */

import { isTypedArray } from "morph:intrinsics";
import { asyncIterator, iterator } from "../../../core/features/symbol/symbol.ts";
import { abortError, wrongKind } from "../errors/coded.ts";
import { enqueueTick } from "../timers/loop.ts";
import { asBuffer } from "./chunks.ts";
import { type Done, nullValue } from "./errors.ts";
import { destroy, finished } from "./finished.ts";
import { Readable } from "./readable.ts";

export function isIterable(value: any): boolean {
  return typeof value?.[asyncIterator] === "function" || typeof value?.[iterator] === "function";
}

/** A stream that is left early is destroyed, unless `destroysOnReturn` is false. */
export async function* iterate(stream: any, destroysOnReturn: boolean): AsyncGenerator<any> {
  let wake: Done | undefined;
  /** `null` once the stream has ended well. */
  let outcome: unknown;
  const notify = (): void => {
    wake?.();
    wake = undefined;
  };
  const sleep = (resolve: Done): void => {
    wake = resolve;
  };
  stream.on("readable", notify);
  const stopWatching = finished(stream, { writable: false }, (error: unknown): void => {
    outcome = error ?? null;
    notify();
  });
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (outcome === undefined) await new Promise(sleep);
      else if (outcome === null) return;
      else throw outcome;
    }
  } finally {
    const isLeftEarly = outcome === undefined;
    if (isLeftEarly ? destroysOnReturn : stream._readableState.autoDestroy && (outcome !== null || destroysOnReturn)) {
      destroy(stream, isLeftEarly && stream.readable ? abortError(undefined) : undefined);
    } else {
      stream.removeListener("readable", notify);
      stopWatching();
    }
  }
}

function isThenable(value: any): boolean {
  return typeof value?.then === "function";
}

async function closeSource(source: any, error: unknown): Promise<void> {
  if (error !== null && typeof source.throw === "function") {
    const step = await source.throw(error);
    if (step.done) return;
  }
  if (typeof source.return === "function") await source.return();
}

export function readableFrom(iterable: any, options: any): Readable {
  if (typeof iterable === "string" || (isTypedArray(iterable) && asBuffer(iterable) === iterable)) {
    const read = (): void => {
      whole.push(iterable);
      whole.push(null);
    };
    const whole = new Readable({ objectMode: true, ...options, read });
    return whole;
  }
  if (!isIterable(iterable)) throw wrongKind("iterable", "an instance of Iterable", iterable);
  const isAsync = typeof iterable[asyncIterator] === "function";
  const source = isAsync ? iterable[asyncIterator]() : iterable[iterator]();
  const stream = new Readable({ objectMode: true, highWaterMark: 1, ...options });
  let isPulling = false;

  const pull = async (): Promise<void> => {
    isPulling = true;
    try {
      for (;;) {
        const step = isAsync ? await source.next() : source.next();
        if (step.done) return void stream.push(null);
        const value = !isAsync && isThenable(step.value) ? await step.value : step.value;
        if (value === null) throw nullValue();
        if (!stream.push(value)) break;
      }
      isPulling = false;
    } catch (error) {
      stream.destroy(error);
    }
  };
  stream._read = (): void => {
    if (!isPulling) pull();
  };
  stream._destroy = (error: unknown, done: Done): void => {
    const report = (failure: unknown): void => enqueueTick((): void => done(failure ?? error));
    closeSource(source, error).then(report, report);
  };
  return stream;
}

/** Feeds `stream` from one that only emits events. */
export function wrap(stream: any, source: any): void {
  let isPaused = false;
  source.on("data", (chunk: unknown): void => {
    if (stream.push(chunk) || typeof source.pause !== "function") return;
    isPaused = true;
    source.pause();
  });
  source.on("end", (): void => void stream.push(null));
  source.on("error", (error: unknown): void => void stream.destroy(error));
  source.on("close", (): void => {
    if (!stream._readableState.ended) stream.destroy();
  });
  stream._read = (): void => {
    if (!isPaused) return;
    isPaused = false;
    source.resume();
  };
}
