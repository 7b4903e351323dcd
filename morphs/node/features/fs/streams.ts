/** Files as streams. @sharedFile */

import { min } from "morph:intrinsics";
import { morph_file_read } from "morph:runtime";
import { allocate, concatenate, copyOf } from "../buffer/creation.ts";
import { UTF8 } from "../buffer/encodings.ts";
import { requireInteger } from "../errors/arguments.ts";
import { outOfRange } from "../errors/coded.ts";
import type { Done } from "../stream/errors.ts";
import { finished } from "../stream/finished.ts";
import { Readable } from "../stream/readable.ts";
import { Writable } from "../stream/writable.ts";
import { completeLater } from "../timers/completions.ts";
import { checked, requireDescriptor, requirePath, resultEncoding, settings } from "./arguments.ts";
import { callBack } from "./completion.ts";
import { closeSync, fsyncSync, openSync, writeAll } from "./descriptors.ts";
import { FileHandle } from "./file_handle.ts";

const CHUNK_SIZE = 65536;

/** What a file's stream knows besides its public fields. */
interface Source {
  readonly handle: FileHandle | undefined;
  readonly flushes: boolean;
}

function streamOptions(options: unknown): any {
  resultEncoding(options, UTF8);
  const given = settings(options);
  return {
    encoding: typeof options === "string" ? options : given?.encoding,
    highWaterMark: given?.highWaterMark ?? CHUNK_SIZE,
    autoDestroy: given?.autoClose ?? true,
    emitClose: given?.emitClose,
    signal: given?.signal,
  };
}

function describe(stream: any, path: unknown, options: any, standardFlags: string): Source {
  const given = options?.fd ?? undefined;
  const handle = given instanceof FileHandle ? given : undefined;
  stream.fd = given === undefined ? null : requireDescriptor(handle?.fd ?? given);
  if (given === undefined) {
    stream.path = requirePath(path);
    stream.flags = options?.flags ?? standardFlags;
    stream.mode = options?.mode ?? 0o666;
  }
  stream.start = options?.start === undefined ? undefined : requireInteger(options.start, "start", 0);
  stream.pos = stream.start;
  return { handle, flushes: !!options?.flush };
}

/** Reports what the operation throws or gives, a turn later. */
function later<T>(operation: () => T, fail: Done, succeed: (result: T) => void): void {
  try {
    const result = operation();
    completeLater((): void => succeed(result));
  } catch (error) {
    completeLater((): void => fail(error));
  }
}

function open(stream: any, done: Done): void {
  if (stream.fd !== null) return done();
  const announce = (descriptor: number): void => {
    stream.fd = descriptor;
    done();
    stream.emit("open", descriptor);
    stream.emit("ready");
  };
  later((): number => openSync(stream.path, stream.flags, stream.mode), done, announce);
}

function shut(stream: any, { handle, flushes }: Source, error: unknown, done: Done): void {
  const descriptor = stream.fd;
  if (descriptor === null) return done(error);
  stream.fd = null;
  const finish = (failure: unknown): void => done(failure ?? error);
  if (handle !== undefined) return void handle.close().then(finish, finish);
  callBack(finish, (): void => {
    try {
      if (flushes) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
}

export class ReadStream extends Readable {
  fd: number | null = null;
  path: unknown;
  flags: unknown;
  mode: unknown;
  start: number | undefined;
  end: number;
  pos: number | undefined;
  bytesRead: number = 0;
  readonly #source: Source;

  constructor(path: unknown, options?: any) {
    super(streamOptions(options));
    const end = settings(options)?.end ?? Infinity;
    this.end = end === Infinity ? end : requireInteger(end, "end", 0);
    this.#source = describe(this, path, settings(options), "r");
    if ((this.start ?? 0) > this.end) throw outOfRange("start", `<= "end" (here: ${end})`, this.start);
  }

  get pending(): boolean {
    return this.fd === null;
  }

  _construct(done: Done): void {
    open(this, done);
  }

  #readChunk(size: number): Uint8Array {
    const room = allocate(size);
    const count = checked(morph_file_read(requireDescriptor(this.fd), room, 0, size, this.pos ?? -1), "read");
    return count === size ? room : copyOf(room, 0, count);
  }

  _read(size: number = CHUNK_SIZE): void {
    const wanted = min(size, this.end - (this.pos ?? this.bytesRead) + 1);
    if (wanted <= 0) return void this.push(null);
    const deliver = (chunk: Uint8Array): void => {
      if (this.destroyed) return;
      this.bytesRead += chunk.length;
      if (this.pos !== undefined) this.pos += chunk.length;
      this.push(chunk.length === 0 ? null : chunk);
    };
    later(
      (): Uint8Array => this.#readChunk(wanted),
      (error: unknown): void => void this.destroy(error),
      deliver,
    );
  }

  _destroy(error: unknown, done: Done): void {
    shut(this, this.#source, error, done);
  }

  close(callback?: unknown): void {
    if (typeof callback === "function") finished(this, callback);
    this.destroy();
  }
}

export class WriteStream extends Writable {
  fd: number | null = null;
  path: unknown;
  flags: unknown;
  mode: unknown;
  start: number | undefined;
  pos: number | undefined;
  bytesWritten: number = 0;
  readonly #source: Source;

  constructor(path: unknown, options?: any) {
    const chosen = streamOptions(options);
    super(chosen);
    this.#source = describe(this, path, settings(options), "w");
    if (chosen.encoding) this.setDefaultEncoding(chosen.encoding);
  }

  get pending(): boolean {
    return this.fd === null;
  }

  _construct(done: Done): void {
    open(this, done);
  }

  _write(chunk: any, _encoding: string, done: Done): void {
    const count = (): void => {
      this.bytesWritten += chunk.length;
      if (this.pos !== undefined) this.pos += chunk.length;
      done();
    };
    later((): void => writeAll(requireDescriptor(this.fd), chunk, this.pos ?? -1), done, count);
  }

  _writev(entries: { chunk: Uint8Array }[], done: Done): void {
    this._write(concatenate(entries.map((entry): Uint8Array => entry.chunk)), "buffer", done);
  }

  _destroy(error: unknown, done: Done): void {
    shut(this, this.#source, error, done);
  }

  close(callback?: unknown): void {
    if (typeof callback === "function") {
      if (this.closed) return completeLater((): void => void callback());
      this.on("close", callback);
    }
    this.on("finish", (): void => void this.destroy());
    this.end();
  }
}
