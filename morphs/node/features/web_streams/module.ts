import { CompressionStream, DecompressionStream, TextDecoderStream, TextEncoderStream } from "./codecs.ts";
import { ByteLengthQueuingStrategy, CountQueuingStrategy } from "./queue.ts";
import { ReadableStream, ReadableStreamDefaultController, ReadableStreamDefaultReader } from "./readable.ts";
import { TransformStream, TransformStreamDefaultController } from "./transform.ts";
import { WritableStream, WritableStreamDefaultController, WritableStreamDefaultWriter } from "./writable.ts";

/** @enumerable */
const web = {
  ByteLengthQueuingStrategy,
  CompressionStream,
  CountQueuingStrategy,
  DecompressionStream,
  ReadableStream,
  ReadableStreamDefaultController,
  ReadableStreamDefaultReader,
  TextDecoderStream,
  TextEncoderStream,
  TransformStream,
  TransformStreamDefaultController,
  WritableStream,
  WritableStreamDefaultController,
  WritableStreamDefaultWriter,
};

export default web;
