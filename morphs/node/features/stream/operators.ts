/** `map`, `filter` and the other array-like methods of a readable stream. @sharedFile */

import { append, floor } from "morph:intrinsics";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { requireFunction } from "../errors/arguments.ts";
import { abortError, codedTypeError, outOfRange } from "../errors/coded.ts";
import { AbortController } from "../events/abort.ts";
import { readableFrom } from "./iteration.ts";
import type { Readable } from "./readable.ts";

/** The result for a chunk that is left out. */
function skipped(): void {}

function throwIfAborted(options: any): void {
  if (options?.signal?.aborted) throw abortError(options.signal.reason);
}

function atLeast(least: number, value: number, name: string): number {
  if (value >= least) return value;
  throw outOfRange(name, `>= ${least}`, value);
}

/** Up to `concurrency` calls run at once, and their results keep the order of the chunks. */
async function* mapped(source: any, transform: Callback, concurrency: number, options: any): AsyncGenerator<any> {
  const context = { signal: options?.signal ?? new AbortController().signal };
  const running: Promise<unknown>[] = [];
  const apply = async (chunk: unknown): Promise<unknown> => transform(chunk, context);
  throwIfAborted(options);
  for await (const chunk of source) {
    throwIfAborted(options);
    const pending = concurrency === 1 ? transform(chunk, context) : apply(chunk);
    // A rejection is reported when its turn comes.
    if (concurrency > 1) pending.catch(skipped);
    append(running, pending);
    if (running.length < concurrency) continue;
    const result = await running.shift();
    if (result !== skipped) yield result;
  }
  for (const pending of running) {
    const result = await pending;
    if (result !== skipped) yield result;
  }
}

function mapping(source: unknown, transform: unknown, options: any): AsyncGenerator<any> {
  const concurrency = atLeast(1, floor(+(options?.concurrency ?? 1)), "options.concurrency");
  return mapped(source, requireFunction(transform, "fn"), concurrency, options);
}

function keeping(source: unknown, test: unknown, options: unknown, wanted: boolean): AsyncGenerator<any> {
  const check = requireFunction(test, "fn");
  const keep = async (chunk: unknown, context: unknown): Promise<unknown> =>
    !!(await check(chunk, context)) === wanted ? chunk : skipped;
  return mapping(source, keep, options);
}

export function map(source: unknown, transform: unknown, options: unknown): Readable {
  return readableFrom(mapping(source, transform, options), undefined);
}

export function filter(source: unknown, test: unknown, options: unknown): Readable {
  return readableFrom(keeping(source, test, options, true), undefined);
}

async function* flattened(lists: AsyncGenerator<any>): AsyncGenerator<any> {
  for await (const list of lists) for await (const item of list) yield item;
}

export function flatMap(source: unknown, transform: unknown, options: unknown): Readable {
  return readableFrom(flattened(mapping(source, transform, options)), undefined);
}

async function* sliced(source: any, from: number, to: number, options: unknown): AsyncGenerator<any> {
  throwIfAborted(options);
  let position = 0;
  for await (const chunk of source) {
    throwIfAborted(options);
    if (position >= from && position < to) yield chunk;
    if (++position >= to) return;
  }
}

export function drop(source: unknown, count: any, options: unknown): Readable {
  return readableFrom(sliced(source, atLeast(0, +count || 0, "number"), Infinity, options), undefined);
}

export function take(source: unknown, count: any, options: unknown): Readable {
  return readableFrom(sliced(source, 0, atLeast(0, +count || 0, "number"), options), undefined);
}

export async function forEach(source: unknown, action: unknown, options: unknown): Promise<void> {
  for await (const _ of mapping(source, action, options));
}

export async function toArray(source: any, options: unknown): Promise<unknown[]> {
  const chunks: unknown[] = [];
  for await (const chunk of source) {
    throwIfAborted(options);
    append(chunks, chunk);
  }
  return chunks;
}

/** Whether the test gives `wanted` for any chunk. */
export async function some(source: unknown, test: unknown, options: unknown, wanted: boolean): Promise<boolean> {
  for await (const _ of keeping(source, test, options, wanted)) return true;
  return false;
}

export async function find(source: unknown, test: unknown, options: unknown): Promise<unknown> {
  for await (const chunk of keeping(source, test, options, true)) return chunk;
  return undefined;
}

export async function reduce(
  source: any,
  combine: unknown,
  hasInitial: boolean,
  initial: unknown,
  options: any,
): Promise<unknown> {
  const step = requireFunction(combine, "reducer");
  const context = { signal: options?.signal ?? new AbortController().signal };
  let hasTotal = hasInitial;
  let total = initial;
  for await (const chunk of source) {
    throwIfAborted(options);
    total = hasTotal ? await step(total, chunk, context) : chunk;
    hasTotal = true;
  }
  if (!hasTotal) throw codedTypeError("ERR_MISSING_ARGS", "Reduce of an empty stream requires an initial value");
  return total;
}
