/** `pipeline`: joins streams, iterables and functions, and destroys them all if one fails. @sharedFile */

import { append, elementAt, isArray } from "morph:intrinsics";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { queueMicrotask } from "../../../core/features/promise/jobs.ts";
import { asyncIterator } from "../../../core/features/symbol/symbol.ts";
import { requireFunction } from "../errors/arguments.ts";
import { abortError, codedError, codedTypeError, wrongType } from "../errors/coded.ts";
import { AbortController } from "../events/abort.ts";
import { enqueueTick } from "../timers/loop.ts";
import { duplexFromWeb, writableFromWeb } from "../web_streams/adapters.ts";
import { type Done, alreadyDestroyed, prematureClose } from "./errors.ts";
import { destroy, finished, hasReadableSide, isStream } from "./finished.ts";
import { isIterable, readableFrom } from "./iteration.ts";
import { isStandardOutput } from "./piping.ts";
import { Readable } from "./readable.ts";

/** One pipeline's progress. It is complete when every task that was added has reported. */
class Run {
  readonly controller: AbortController = new AbortController();
  /** Each destroys one stream, unless that is already done. */
  readonly stoppers: Done[] = [];
  /** Each removes listeners from a stream that the caller may go on using. */
  readonly releases: (() => void)[] = [];
  readonly callback: Callback;
  tasks: number = 0;
  error: any = undefined;
  value: unknown = undefined;

  constructor(callback: Callback) {
    this.callback = callback;
  }

  /** A premature close or an abortion is usually the echo of another error, which says more. */
  fail(error: any): void {
    const isEcho = this.error?.code === "ERR_STREAM_PREMATURE_CLOSE" || this.error?.name === "AbortError";
    if (this.error === undefined || (isEcho && error?.code !== "ERR_STREAM_PREMATURE_CLOSE")) this.error = error;
    while (this.stoppers.length > 0) this.stoppers.shift()!(this.error);
    this.controller.abort();
  }

  addTask(): Done {
    this.tasks++;
    let hasReported = false;
    return (error: unknown): void => {
      if (error) this.fail(error);
      if (hasReported) return;
      hasReported = true;
      if (--this.tasks > 0) return;
      if (this.error === undefined) for (const release of this.releases) release();
      enqueueTick((): void => void this.callback(this.error, this.value));
    };
  }

  /** Destroys the stream if the pipeline fails, and fails the pipeline if the stream does. */
  supervise(stream: any, isRead: boolean, isWritten: boolean, isOwned: boolean): void {
    const onError = (error: any): void => {
      if (error?.name !== "AbortError" && error?.code !== "ERR_STREAM_PREMATURE_CLOSE") this.fail(error);
    };
    stream.on("error", onError);
    if (!isRead) append(this.releases, (): void => void stream.removeListener("error", onError));
    if (!isOwned) return;
    let isDone = false;
    const release = finished(stream, { readable: isRead, writable: isWritten }, (error: unknown): void => {
      isDone = !error;
    });
    if (!isRead) append(this.releases, release);
    append(this.stoppers, (error: unknown): void => {
      if (!isDone) destroy(stream, error ?? alreadyDestroyed("pipe"));
    });
  }
}

function connect(run: Run, source: any, target: any, ends: boolean): void {
  const sourceDone = run.addTask();
  source.pipe(target, { end: false });
  finished(source, { readable: true, writable: false }, sourceDone);
  let hasEnded = false;
  const onEnd = (): void => {
    hasEnded = true;
    if (ends) target.end();
  };
  if (source.readableEnded) enqueueTick(onEnd);
  else source.once("end", onEnd);
  const onClose = (): void => {
    if (!hasEnded) run.fail(prematureClose());
  };
  target.on("close", onClose);
  append(run.releases, (): void => void target.removeListener("close", onClose));
  if (ends) append(run.releases, finished(target, { readable: false, writable: true }, run.addTask()));
}

/** Writes what an iterable yields, and waits whenever the stream is full. */
async function pump(source: any, target: any, ends: boolean, done: Done): Promise<void> {
  let failure: unknown;
  let isOver = false;
  let wake: Done | undefined;
  const notify = (): void => wake?.();
  const wait = async (): Promise<void> => {
    if (!isOver) await new Promise((resolve: Done): void => void (wake = resolve));
    if (failure) throw failure;
  };
  target.on("drain", notify);
  const release = finished(target, { readable: false }, (error: unknown): void => {
    failure = error;
    isOver = true;
    notify();
  });
  try {
    if (target.writableNeedDrain) await wait();
    for await (const chunk of source) if (!target.write(chunk)) await wait();
    if (ends) {
      target.end();
      while (!isOver) await wait();
    }
    done(failure);
  } catch (error) {
    done(error);
  } finally {
    release();
    target.removeListener("drain", notify);
  }
}

function toIterable(source: any): unknown {
  return isIterable(source) ? source : Readable.wrap(source);
}

/** A web stream that is only read is an iterable already. */
function toStage(stage: any): any {
  if (typeof stage?.getWriter === "function") return writableFromWeb(stage, { objectMode: true });
  return typeof stage?.writable?.getWriter === "function" ? duplexFromWeb(stage, { objectMode: true }) : stage;
}

function wrongResult(position: number, expected: string): Error {
  const name = position === 0 ? "source" : `transform[${position - 1}]`;
  return codedTypeError("ERR_INVALID_RETURN_VALUE", `Expected ${expected} to be returned from the "${name}" function`);
}

/** What the last function returned: a promise of the pipeline's value, or an iterable to exhaust. */
function conclude(run: Run, result: any, position: number): void {
  const done = run.addTask();
  if (typeof result?.then === "function") {
    const succeed = (value: unknown): void => {
      run.value = value;
      done();
    };
    result.then(succeed, (error: unknown): void => done(error || prematureClose()));
  } else if (typeof result?.[asyncIterator] === "function") {
    finished(readableFrom(result, undefined).resume(), done);
  } else {
    throw wrongResult(position, "AsyncIterable or Promise");
  }
}

function watchSignal(run: Run, signal: any): void {
  const abort = (): void => run.fail(abortError(signal.reason));
  if (signal.aborted) return queueMicrotask(abort);
  signal.addEventListener("abort", abort, { once: true });
  append(run.releases, (): void => signal.removeEventListener("abort", abort));
}

/** Gives the last stream. */
export function runPipeline(given: any[], options: any, callback: Callback): unknown {
  const stages: any[] = given.length === 1 && isArray(given[0]) ? given[0] : given;
  if (stages.length < 2) throw codedTypeError("ERR_MISSING_ARGS", 'The "streams" argument must be specified');
  const run = new Run(callback);
  const context = { signal: run.controller.signal };
  let flow: any;
  for (let position = 0; position < stages.length; position++) {
    const stage = toStage(elementAt(stages, position));
    const isLast = position === stages.length - 1;
    const ends = !isLast || (options?.end !== false && !isStandardOutput(stage));
    if (isStream(stage)) {
      if (position > 0 && (stage.closed || stage.destroyed)) {
        throw codedError("ERR_STREAM_UNABLE_TO_PIPE", "Cannot pipe to a closed or destroyed stream");
      }
      run.supervise(stage, !isLast, position > 0, ends);
      if (position > 0 && hasReadableSide(flow)) connect(run, flow, stage, ends);
      else if (position > 0) pump(flow, stage, ends, run.addTask());
      flow = stage;
    } else if (typeof stage === "function") {
      flow = position === 0 ? stage(context) : stage(toIterable(flow), context);
      if (isLast) conclude(run, flow, position);
      else if (!isIterable(flow)) throw wrongResult(position, position === 0 ? "Iterable" : "AsyncIterable");
    } else if (position === 0 && isIterable(stage)) {
      flow = typeof stage === "string" ? [stage] : stage;
    } else {
      throw wrongType("streams", "Stream, Iterable, AsyncIterable or function", stage);
    }
  }
  if (options?.signal) watchSignal(run, options.signal);
  return flow;
}

export function pipeline(...values: any[]): unknown {
  const callback = requireFunction(values.pop(), "streams[stream.length - 1]");
  return runPipeline(values, undefined, callback);
}
