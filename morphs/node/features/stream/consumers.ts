/** `node:stream/consumers`. @sharedFile */

import { append } from "morph:intrinsics";
import { Buffer } from "../buffer/buffer.ts";
import { TextDecoder } from "../encoding/text.ts";
import { Blob } from "../fetch/blob.ts";
import { asBuffer } from "./chunks.ts";

export async function buffer(source: any): Promise<any> {
  const chunks: unknown[] = [];
  for await (const chunk of source) {
    append(chunks, asBuffer(chunk) ?? Buffer.from(chunk instanceof ArrayBuffer ? chunk : `${chunk}`));
  }
  return Buffer.concat(chunks);
}

export async function bytes(source: unknown): Promise<Uint8Array> {
  return new Uint8Array(await buffer(source));
}

export async function arrayBuffer(source: unknown): Promise<ArrayBufferLike> {
  return (await bytes(source)).buffer;
}

export async function blob(source: unknown): Promise<Blob> {
  return new Blob([await buffer(source)]);
}

export async function text(source: unknown): Promise<string> {
  return new TextDecoder().decode(await buffer(source));
}

export async function json(source: unknown): Promise<unknown> {
  return JSON.parse(await text(source));
}

/** @enumerable */
const consumers = { arrayBuffer, blob, buffer, bytes, json, text };

export default consumers;
