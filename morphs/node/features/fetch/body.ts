/** What a request and a response have in common: headers, and a body to read once. @sharedFile */

import { append, define, wellKnownSymbol } from "morph:intrinsics";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { asyncIterator } from "../../../core/features/symbol/symbol.ts";
import { isArrayBuffer } from "../../../core/features/typed_array/array_buffer.ts";
import { concatenate, isView } from "../buffer/creation.ts";
import { TextDecoder } from "../encoding/text.ts";
import { finished } from "../stream/finished.ts";
import { URLSearchParams } from "../url/search_params.ts";
import { readableToWeb } from "../web_streams/adapters.ts";
import { ReadableStream, sourceOf } from "../web_streams/readable.ts";
import { Blob, streamOf, toBytes } from "./blob.ts";
import { FormData, fromMultipart, toMultipart } from "./form_data.ts";
import type { Headers } from "./headers.ts";

const contentSlot: any = wellKnownSymbol("#bodyContent");

/** It is bytes, a Node stream or a web stream. The first two become the third only when asked to. */
export class Content {
  bytes: Uint8Array | undefined = undefined;
  wire: any = undefined;
  /** Words a failure of `wire`. */
  translate: ((error: unknown) => unknown) | undefined = undefined;
  stream: ReadableStream | undefined = undefined;
  isTaken: boolean = false;

  get isUsed(): boolean {
    return this.isTaken || (this.stream !== undefined && sourceOf(this.stream).isDisturbed);
  }

  get isUnusable(): boolean {
    return this.isUsed || this.stream?.locked === true;
  }

  toStream(): ReadableStream {
    if (this.stream !== undefined) return this.stream;
    const isWire = this.wire !== undefined && !this.isTaken;
    this.stream = isWire ? readableToWeb(this.wire, this.translate) : streamOf(this.bytes ?? new Uint8Array(0));
    if (this.isTaken) this.stream.getReader();
    return this.stream;
  }

  /** Gives a Buffer. */
  async take(): Promise<any> {
    if (this.isUnusable) throw new TypeError("Body is unusable: Body has already been read");
    this.isTaken = true;
    const chunks: unknown[] = [];
    if (this.stream !== undefined) {
      const reader = this.stream.getReader();
      for (let step = await reader.read(); !step.done; step = await reader.read()) append(chunks, step.value);
    } else if (this.wire !== undefined) {
      await new Promise((resolve: Callback, reject: Callback): void => {
        this.wire.on("data", (chunk: unknown): void => append(chunks, chunk));
        const conclude = (error: unknown): void => (error ? reject(this.translate?.(error) ?? error) : resolve());
        finished(this.wire, { writable: false }, conclude);
      });
    } else {
      append(chunks, this.bytes);
    }
    return concatenate(chunks);
  }

  copy(): Content {
    const copy = new Content();
    copy.bytes = this.bytes;
    if (this.bytes === undefined) [this.stream, copy.stream] = this.toStream().tee();
    return copy;
  }
}

async function* asBytes(chunks: any): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) yield toBytes(chunk);
}

function typeOf(source: any): string {
  if (source instanceof Blob) return source.type;
  if (source instanceof URLSearchParams) return "application/x-www-form-urlencoded;charset=UTF-8";
  return isView(source) || isArrayBuffer(source) ? "" : "text/plain;charset=UTF-8";
}

/** It also gives `headers` the body's type, unless they have one. */
export function toContent(given: any, headers: Headers): Content | null {
  if (given === undefined || given === null) return null;
  const content = new Content();
  if (typeof given[asyncIterator] === "function") {
    content.stream = given instanceof ReadableStream ? given : ReadableStream.from(asBytes(given));
    return content;
  }
  const source = given instanceof FormData ? toMultipart(given) : given;
  const type = typeOf(source);
  content.bytes = type === "" ? new Uint8Array(toBytes(source)) : toBytes(source);
  if (type !== "" && !headers.has("content-type")) headers.append("content-type", type);
  return content;
}

export function contentOf(message: any): Content | null {
  return message[contentSlot];
}

export function setContent(message: any, content: Content | null): void {
  message[contentSlot] = content;
}

function readAll(message: Message): Promise<any> {
  return contentOf(message)?.take() ?? Promise.resolve(concatenate([]));
}

export abstract class Message {
  constructor() {
    define(this, contentSlot, null, 1);
  }

  abstract get headers(): Headers;

  get body(): ReadableStream | null {
    return contentOf(this)?.toStream() ?? null;
  }

  get bodyUsed(): boolean {
    return contentOf(this)?.isUsed ?? false;
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return (await readAll(this)).buffer;
  }

  async bytes(): Promise<Uint8Array> {
    return new Uint8Array((await readAll(this)).buffer);
  }

  async text(): Promise<string> {
    return new TextDecoder().decode(await readAll(this));
  }

  async json(): Promise<any> {
    return JSON.parse(await this.text());
  }

  async blob(): Promise<Blob> {
    return new Blob([await readAll(this)], { type: this.headers.get("content-type")?.replaceAll("; ", ";") });
  }

  async formData(): Promise<FormData> {
    const type = this.headers.get("content-type") ?? "";
    const kind = type.split(";")[0].trim().toLowerCase();
    if (kind === "multipart/form-data") {
      const parsed = fromMultipart(await readAll(this), type);
      if (parsed === undefined) throw new TypeError("Failed to parse body as FormData.");
      return parsed;
    }
    if (kind !== "application/x-www-form-urlencoded") {
      throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
    }
    const form = new FormData();
    new URLSearchParams(await this.text()).forEach((value: string, name: string): void => form.append(name, value));
    return form;
  }
}
