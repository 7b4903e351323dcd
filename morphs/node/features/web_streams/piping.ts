/** Carrying a web stream's chunks into one other, or two. @sharedFile */

import { Deferred, ignore } from "./queue.ts";
import { ReadableStream, sourceOf } from "./readable.ts";

export async function pipe(source: ReadableStream, target: any, options: any): Promise<void> {
  const reader = source.getReader();
  const writer = target.getWriter();
  const signal = options?.signal;
  const outcome = new Deferred(false);
  let lastWrite: Promise<unknown> = Promise.resolve();
  let isStopped = false;

  const conclude = async (error: unknown, aborts: boolean, cancels: boolean): Promise<void> => {
    await lastWrite;
    const abortion = aborts && !options?.preventAbort ? writer.abort(error) : undefined;
    await Promise.all([abortion, cancels && !options?.preventCancel ? reader.cancel(error) : undefined]);
    throw error;
  };
  const stop = (error: unknown, aborts: boolean, cancels: boolean): void => {
    if (!isStopped) outcome.resolve(conclude(error, aborts, cancels));
    isStopped = true;
  };
  const onAbort = (): void => stop(signal.reason, true, true);
  const carry = async (): Promise<void> => {
    for (;;) {
      await writer.ready;
      const step = isStopped ? undefined : await reader.read();
      if (isStopped) return;
      if (step.done) break;
      lastWrite = writer.write(step.value).catch(ignore);
    }
    await (options?.preventClose ? lastWrite : writer.close());
    outcome.resolve();
  };

  if (signal?.aborted) onAbort();
  signal?.addEventListener("abort", onAbort);
  reader.closed.catch((error: unknown): void => stop(error, true, false));
  writer.closed.catch((error: unknown): void => stop(error, false, true));
  carry().catch((error: unknown): void => stop(error, false, true));
  try {
    await outcome.promise;
  } finally {
    isStopped = true;
    signal?.removeEventListener("abort", onAbort);
    writer.releaseLock();
    reader.releaseLock();
  }
}

/** The source is cancelled once both branches are. */
export function tee(source: ReadableStream): ReadableStream[] {
  const reader = source.getReader();
  const cancelled = new Deferred(true);
  const reasons: unknown[] = [];
  let reading: Promise<void> | undefined;

  const distribute = (step: any): void => {
    reading = undefined;
    for (const branch of branches.map(sourceOf)) {
      if (branch.state !== "readable" || branch.isClosing) continue;
      if (step.done) branch.close();
      else branch.enqueue(step.value);
    }
  };
  const pull = (): Promise<void> => (reading ??= reader.read().then(distribute));
  const cancel = (reason: unknown): Promise<void> => {
    if (reasons.push(reason) === branches.length) cancelled.resolve(reader.cancel(reasons));
    return cancelled.promise;
  };
  const fail = (error: unknown): void => {
    for (const branch of branches) sourceOf(branch).fail(error);
    cancelled.resolve();
  };
  const branches: ReadableStream[] = [new ReadableStream({ pull, cancel }), new ReadableStream({ pull, cancel })];
  reader.closed.then((): void => (reasons.length < branches.length ? cancelled.resolve() : undefined), fail);
  return branches;
}
