/** `Blob` and `File`, held in memory. @sharedFile */

import { define, wellKnownSymbol } from "morph:intrinsics";
import { toStringTag } from "../../../core/features/symbol/symbol.ts";
import { isArrayBuffer } from "../../../core/features/typed_array/array_buffer.ts";
import { bytesOf, concatenate, fromString, isView } from "../buffer/creation.ts";
import { UTF8 } from "../buffer/encodings.ts";
import { TextDecoder } from "../encoding/text.ts";
import { ReadableStream, type ReadableStreamDefaultController } from "../web_streams/readable.ts";

const contentSlot: any = wellKnownSymbol("#content");

/** The bytes of a blob, a buffer or a view, not copied. Anything else is taken as text. */
export function toBytes(part: any): Uint8Array {
  if (part instanceof Blob) return (part as any)[contentSlot];
  if (isView(part)) return bytesOf(part);
  return isArrayBuffer(part) ? new Uint8Array(part) : fromString(`${part}`, UTF8);
}

export function streamOf(bytes: Uint8Array): ReadableStream {
  const start = (controller: ReadableStreamDefaultController): void => {
    if (bytes.length > 0) controller.enqueue(new Uint8Array(bytes));
    controller.close();
  };
  return new ReadableStream({ start });
}

export class Blob {
  readonly #type: string;

  constructor(parts: Iterable<unknown> = [], options?: any) {
    define(this, contentSlot, concatenate([...parts].map(toBytes)), 1);
    const type = `${options?.type ?? ""}`;
    const isPrintable = [...type].every((character: string): boolean => character >= " " && character <= "~");
    this.#type = isPrintable ? type.toLowerCase() : "";
  }

  get size(): number {
    return toBytes(this).length;
  }

  get type(): string {
    return this.#type;
  }

  slice(start?: number, end?: number, type?: unknown): Blob {
    return new Blob([toBytes(this).subarray(start, end)], { type });
  }

  async bytes(): Promise<Uint8Array> {
    return new Uint8Array(toBytes(this));
  }

  async arrayBuffer(): Promise<ArrayBufferLike> {
    return new Uint8Array(toBytes(this)).buffer;
  }

  async text(): Promise<string> {
    return new TextDecoder().decode(toBytes(this));
  }

  stream(): ReadableStream {
    return streamOf(toBytes(this));
  }

  /** @prototype */
  [toStringTag]: string = "Blob";
}

export class File extends Blob {
  readonly name: string;
  readonly lastModified: number;

  constructor(parts: Iterable<unknown>, name: unknown, options?: any) {
    super(parts, options);
    this.name = `${name}`;
    this.lastModified = +(options?.lastModified ?? Date.now()) || 0;
  }

  /** @prototype */
  [toStringTag]: string = "File";
}
