/** Between Node's streams and the web's. @sharedFile */

import { isBytes } from "../buffer/creation.ts";
import { Duplex } from "../stream/duplex.ts";
import type { Done } from "../stream/errors.ts";
import { destroy, finished } from "../stream/finished.ts";
import { Readable } from "../stream/readable.ts";
import { Writable } from "../stream/writable.ts";
import { ReadableStream, sourceOf } from "./readable.ts";
import { WritableStream, sinkOf } from "./writable.ts";

/** `translate` words the stream's failure. It is read only as the result is. */
export function readableToWeb(stream: any, translate?: (error: unknown) => unknown): ReadableStream {
  const web = new ReadableStream(
    { pull: (): void => void stream.resume(), cancel: (reason: unknown): void => destroy(stream, reason) },
    { highWaterMark: 0 },
  );
  const source = sourceOf(web);
  stream.pause().on("data", (chunk: unknown): void => {
    if (source.state !== "readable") return;
    const isBuffer = isBytes(chunk) && !stream.readableObjectMode;
    source.enqueue(isBuffer ? new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.length) : chunk);
    if (source.reads.length === 0) stream.pause();
  });
  finished(stream, { writable: false }, (error: unknown): void => {
    if (error) source.fail(translate?.(error) ?? error);
    else if (source.state === "readable") source.close();
  });
  return web;
}

export function writableToWeb(stream: any): WritableStream {
  const until = (start: (done: Done) => void): Promise<void> =>
    new Promise((resolve: Done, reject: Done): void =>
      start((error: unknown): void => (error ? reject(error) : resolve())),
    );
  const web = new WritableStream({
    write: (chunk: unknown): Promise<void> => until((done: Done): void => stream.write(chunk, done)),
    close: (): Promise<void> => until((done: Done): void => stream.end(done)),
    abort: (reason: unknown): void => destroy(stream, reason),
  });
  finished(stream, { readable: false }, (error: unknown): void => (error ? sinkOf(web).fail(error) : undefined));
  return web;
}

function readFrom(stream: any, web: any): (error: unknown) => Promise<void> {
  const reader = web.getReader();
  const fail = (error: unknown): void => void stream.destroy(error);
  stream._read = (): void =>
    reader.read().then((step: any): void => void stream.push(step.done ? null : step.value), fail);
  return (error: unknown): Promise<void> => reader.cancel(error);
}

function writeTo(stream: any, web: any): (error: unknown) => Promise<void> {
  const writer = web.getWriter();
  stream._write = (chunk: unknown, _encoding: string, done: Done): void =>
    writer.write(chunk).then((): void => done(), done);
  stream._final = (done: Done): void => writer.close().then((): void => done(), done);
  return (error: unknown): Promise<void> => writer.abort(error);
}

function stopping<T>(stream: any, ...stoppers: ((error: unknown) => Promise<void>)[]): T {
  stream._destroy = (error: unknown, done: Done): void => {
    Promise.allSettled(stoppers.map((stop: Done): unknown => stop(error))).then((): void => done(error));
  };
  return stream;
}

export function readableFromWeb(web: unknown, options?: unknown): Readable {
  const stream = new Readable(options);
  return stopping(stream, readFrom(stream, web));
}

export function writableFromWeb(web: unknown, options?: unknown): Writable {
  const stream = new Writable(options);
  return stopping(stream, writeTo(stream, web));
}

export function duplexFromWeb({ readable, writable }: any, options?: unknown): Duplex {
  const stream = new Duplex(options);
  return stopping(stream, readFrom(stream, readable), writeTo(stream, writable));
}
