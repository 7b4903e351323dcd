import { isObject } from "morph:intrinsics";
import { asyncDispose, asyncIterator, iterator } from "../../../core/features/symbol/symbol.ts";
import { allocate, isView } from "../buffer/creation.ts";
import { UTF8 } from "../buffer/encodings.ts";
import { withCode } from "../errors/coded.ts";
import { Interface } from "../readline/readline.ts";
import { requireData, resultEncoding, settings } from "./arguments.ts";
import { READ_SIZE } from "./callbacks.ts";
import { checkSignal, promised } from "./completion.ts";
import { appendFileSync, readFileSync, writeFileSync } from "./contents.ts";
import {
  closeSync,
  fdatasyncSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readSync,
  readvSync,
  writeAll,
  writeSync,
  writevSync,
} from "./descriptors.ts";
import { fchmodSync, fchownSync, fstatSync, futimesSync } from "./status.ts";
import { ReadStream, WriteStream } from "./streams.ts";

const CLOSED = -1;

function descriptorOf(handle: FileHandle, syscall: string): number {
  if (handle.fd !== CLOSED) return handle.fd;
  throw Object.assign(withCode(new Error("file closed"), "EBADF"), { syscall });
}

export function readWhole(file: unknown, options?: unknown): Promise<unknown> {
  return promised((): unknown => {
    checkSignal(options);
    return readFileSync(file instanceof FileHandle ? descriptorOf(file, "readFile") : file, options);
  });
}

async function writeChunks(file: unknown, chunks: any, options: unknown, flag: string): Promise<void> {
  const encoding = resultEncoding(options, UTF8);
  checkSignal(options);
  const isOwn = !(file instanceof FileHandle);
  const chosen = settings(options);
  const descriptor = isOwn ? openSync(file, chosen?.flag || flag, chosen?.mode) : descriptorOf(file, "writeFile");
  try {
    for await (const chunk of chunks) {
      checkSignal(options);
      writeAll(descriptor, requireData(chunk, "data", encoding), -1);
    }
    if (chosen?.flush) fsyncSync(descriptor);
  } finally {
    if (isOwn) closeSync(descriptor);
  }
}

export function writeWhole(file: unknown, data: unknown, options: unknown, flag: "w" | "a"): Promise<void> {
  if (isObject(data) && !isView(data) && (iterator in data || asyncIterator in data)) {
    return writeChunks(file, data, options, flag);
  }
  return promised((): void => {
    checkSignal(options);
    const target = file instanceof FileHandle ? descriptorOf(file, "writeFile") : file;
    if (flag === "w") writeFileSync(target, data, options);
    else appendFileSync(target, data, options);
  });
}

export class FileHandle {
  #descriptor: number;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  get fd(): number {
    return this.#descriptor;
  }

  /** The buffer may be left out, or be among the options. */
  read(target?: unknown, offset?: unknown, length?: unknown, position?: unknown): Promise<object> {
    return promised((): object => {
      const buffer = isView(target) ? target : (settings(target)?.buffer ?? allocate(READ_SIZE));
      const range = isView(target) ? offset : settings(target);
      return {
        __proto__: null,
        bytesRead: readSync(descriptorOf(this, "read"), buffer, range, length, position),
        buffer,
      };
    });
  }

  write(buffer: unknown, offset?: unknown, length?: unknown, position?: unknown): Promise<object> {
    return promised((): object => {
      const bytesWritten = writeSync(descriptorOf(this, "write"), buffer, offset, length, position);
      return { __proto__: null, bytesWritten, buffer };
    });
  }

  readv(buffers: unknown, position?: unknown): Promise<object> {
    return promised((): object => {
      return { __proto__: null, bytesRead: readvSync(descriptorOf(this, "readv"), buffers, position), buffers };
    });
  }

  writev(buffers: unknown, position?: unknown): Promise<object> {
    return promised((): object => {
      return { __proto__: null, bytesWritten: writevSync(descriptorOf(this, "writev"), buffers, position), buffers };
    });
  }

  readFile(options?: unknown): Promise<unknown> {
    return readWhole(this, options);
  }

  writeFile(data: unknown, options?: unknown): Promise<void> {
    return writeWhole(this, data, options, "w");
  }

  appendFile(data: unknown, options?: unknown): Promise<void> {
    return writeWhole(this, data, options, "a");
  }

  createReadStream(options?: object): ReadStream {
    return new ReadStream(undefined, { ...options, fd: this });
  }

  createWriteStream(options?: object): WriteStream {
    return new WriteStream(undefined, { ...options, fd: this });
  }

  readLines(options?: object): Interface {
    return new Interface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }

  stat(options?: unknown): Promise<unknown> {
    return promised((): unknown => fstatSync(descriptorOf(this, "fstat"), options));
  }

  truncate(length?: unknown): Promise<void> {
    return promised((): void => ftruncateSync(descriptorOf(this, "ftruncate"), length));
  }

  chmod(mode: unknown): Promise<void> {
    return promised((): void => fchmodSync(descriptorOf(this, "fchmod"), mode));
  }

  chown(uid: unknown, gid: unknown): Promise<void> {
    return promised((): void => fchownSync(descriptorOf(this, "fchown"), uid, gid));
  }

  utimes(atime: unknown, mtime: unknown): Promise<void> {
    return promised((): void => futimesSync(descriptorOf(this, "futimes"), atime, mtime));
  }

  sync(): Promise<void> {
    return promised((): void => fsyncSync(descriptorOf(this, "fsync")));
  }

  datasync(): Promise<void> {
    return promised((): void => fdatasyncSync(descriptorOf(this, "fdatasync")));
  }

  close(): Promise<void> {
    const descriptor = this.#descriptor;
    this.#descriptor = CLOSED;
    return promised((): void => {
      if (descriptor !== CLOSED) closeSync(descriptor);
    });
  }

  [asyncDispose](): Promise<void> {
    return this.close();
  }
}
