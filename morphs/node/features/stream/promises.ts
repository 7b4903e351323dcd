/** `node:stream/promises`. @sharedFile */

import { isObject } from "morph:intrinsics";
import type { Done } from "./errors.ts";
import { finished as whenFinished, isStream } from "./finished.ts";
import { isIterable } from "./iteration.ts";
import { runPipeline } from "./pipeline.ts";

export function pipeline(...values: any[]): Promise<unknown> {
  const last = values.at(-1);
  const isStage =
    typeof last === "function" || isStream(last) || isIterable(last) || (last?.writable ?? last)?.getWriter;
  const hasOptions = isObject(last) && !isStage;
  const options = hasOptions ? values.pop() : undefined;
  return new Promise((resolve: Done, reject: Done): void => {
    runPipeline(values, options, (error: unknown, value: unknown): void => (error ? reject(error) : resolve(value)));
  });
}

export function finished(stream: unknown, options?: any): Promise<void> {
  return new Promise((resolve: Done, reject: Done): void => {
    const release = whenFinished(stream, options, (error: unknown): void => {
      if (options?.cleanup) release();
      if (error) reject(error);
      else resolve();
    });
  });
}

/** @enumerable */
const promises = { finished, pipeline };

export default promises;
