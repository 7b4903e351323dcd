/** Duplex streams that are made of other things: `compose`, `Duplex.from` and `duplexPair`. @sharedFile */

import { abortError, codedTypeError, wrongType } from "../errors/coded.ts";
import { AbortController } from "../events/abort.ts";
import { enqueueTick } from "../timers/loop.ts";
import { Duplex } from "./duplex.ts";
import { type Done } from "./errors.ts";
import { destroy, finished, hasReadableSide, hasWritableSide, isStream } from "./finished.ts";
import { isIterable, readableFrom } from "./iteration.ts";
import { runPipeline } from "./pipeline.ts";
import { PassThrough } from "./transform.ts";

/** What is written goes to `input`, and what is read comes from `output`. Either may be missing. */
function join(input: any, output: any, completion?: Promise<unknown>): Duplex {
  const joined: any = new Duplex({
    writable: input !== undefined,
    readable: output !== undefined,
    writableObjectMode: !!input?.writableObjectMode,
    readableObjectMode: !!output?.readableObjectMode,
  });
  const destroyOnError = (error: unknown): void => {
    if (error) joined.destroy(error);
  };
  completion?.catch(destroyOnError);
  if (input !== undefined) {
    finished(input, { readable: false }, destroyOnError);
    joined._write = (chunk: unknown, encoding: string, done: Done): void => {
      if (input.write(chunk, encoding)) done();
      else input.once("drain", done);
    };
    joined._final = (done: Done): void => {
      const conclude = (error: unknown): void => {
        if (error || completion === undefined || output !== undefined) done(error);
        else completion.then((): void => done(), done);
      };
      finished(input.end(), { readable: false }, conclude);
    };
  }
  if (output !== undefined) {
    finished(output, { writable: false }, destroyOnError);
    output.pause();
    output.on("data", (chunk: unknown): void => {
      if (!joined.push(chunk)) output.pause();
    });
    output.on("end", (): void => void joined.push(null));
    joined._read = (): void => void output.resume();
  }
  joined._destroy = (error: unknown, done: Done): void => {
    const isComplete = joined.writableFinished && joined.readableEnded;
    const cause = error ?? (isComplete ? undefined : abortError(undefined));
    destroy(input, cause);
    destroy(output, cause);
    done(error);
  };
  return joined;
}

async function* resolved(promise: unknown): AsyncGenerator<unknown> {
  const value = await promise;
  if (value !== undefined && value !== null) yield value;
}

export function duplexFrom(source: any): Duplex {
  if (isStream(source)) {
    const input = hasWritableSide(source) ? source : undefined;
    const output = hasReadableSide(source) ? source : undefined;
    return input === output ? source : join(input, output);
  }
  if (typeof source === "function") {
    const input = new PassThrough({ objectMode: true });
    const result = source(input, { signal: new AbortController().signal });
    if (isIterable(result)) return join(input, readableFrom(result, undefined));
    if (typeof result?.then === "function") return join(input, undefined, Promise.resolve(result));
    throw codedTypeError(
      "ERR_INVALID_RETURN_VALUE",
      "Expected Iterable, AsyncIterable or AsyncFunction to be returned",
    );
  }
  if (isIterable(source)) return join(undefined, readableFrom(source, undefined));
  if (typeof source?.then === "function") return join(undefined, readableFrom(resolved(source), undefined));
  if (!source?.readable && !source?.writable) throw wrongType("body", "Stream, Iterable, function or Promise", source);
  return join(source.writable && duplexFrom(source.writable), source.readable && duplexFrom(source.readable));
}

export function compose(...stages: unknown[]): Duplex {
  if (stages.length === 0) throw codedTypeError("ERR_MISSING_ARGS", 'The "streams" argument must be specified');
  if (stages.length === 1) return duplexFrom(stages[0]);
  const streams = stages.map((stage: unknown): unknown => (isStream(stage) ? stage : duplexFrom(stage)));
  const [first, last] = [streams[0], streams.at(-1)];
  const completion = new Promise((resolve: Done, reject: Done): void => {
    runPipeline(streams, undefined, (error: unknown): void => (error ? reject(error) : resolve()));
  });
  return join(hasWritableSide(first) ? first : undefined, hasReadableSide(last) ? last : undefined, completion);
}

function feed(writer: any, reader: any): void {
  let held: Done | undefined;
  writer._write = (chunk: unknown, _encoding: string, done: Done): void => {
    if (reader.push(chunk)) enqueueTick(done);
    else held = done;
  };
  writer._final = (done: Done): void => {
    reader.on("end", done);
    reader.push(null);
  };
  reader._read = (): void => {
    const done = held;
    held = undefined;
    done?.();
  };
}

export function duplexPair(options?: unknown): Duplex[] {
  const first = new Duplex(options);
  const second = new Duplex(options);
  feed(first, second);
  feed(second, first);
  return [first, second];
}
