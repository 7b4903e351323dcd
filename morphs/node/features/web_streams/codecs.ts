/** The transforms that the platform supplies. @sharedFile */

import { TextDecoder, TextEncoder } from "../encoding/text.ts";
import { wrongValue } from "../errors/coded.ts";
import { constants } from "../zlib/constants.ts";
import { Zlib } from "../zlib/zlib.ts";
import { readableToWeb, writableToWeb } from "./adapters.ts";
import type { ReadableStream } from "./readable.ts";
import { TransformStream, type TransformStreamDefaultController as Controller } from "./transform.ts";
import type { WritableStream } from "./writable.ts";

function pass(controller: Controller, output: { length: number }): void {
  if (output.length > 0) controller.enqueue(output);
}

export class TextDecoderStream extends TransformStream {
  readonly encoding: string;

  constructor(label?: unknown, options?: any) {
    const decoder = new TextDecoder(label, options);
    super({
      transform: (chunk: unknown, controller: Controller): void =>
        pass(controller, decoder.decode(chunk, { stream: true })),
      flush: (controller: Controller): void => pass(controller, decoder.decode()),
    });
    this.encoding = decoder.encoding;
  }
}

export class TextEncoderStream extends TransformStream {
  readonly encoding: string = "utf-8";

  constructor() {
    const encoder = new TextEncoder();
    /** The first half of a surrogate pair that the previous chunk ended with. */
    let held = "";
    const transform = (chunk: unknown, controller: Controller): void => {
      const text = `${held}${chunk}`;
      held = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.slice(-1) : "";
      pass(controller, encoder.encode(text.slice(0, text.length - held.length)));
    };
    super({ transform, flush: (controller: Controller): void => pass(controller, encoder.encode(held)) });
  }
}

class ZlibPair {
  readonly readable: ReadableStream;
  readonly writable: WritableStream;

  /** `modes` are those for `deflate`, `deflate-raw` and `gzip`. */
  constructor(format: any, modes: number[]) {
    const mode = modes[["deflate", "deflate-raw", "gzip"].indexOf(format)];
    if (mode === undefined) throw wrongValue("format", format);
    const stream = new Zlib(mode, undefined);
    this.readable = readableToWeb(stream);
    this.writable = writableToWeb(stream);
  }
}

export class CompressionStream extends ZlibPair {
  constructor(format: unknown) {
    super(format, [constants.DEFLATE, constants.DEFLATERAW, constants.GZIP]);
  }
}

export class DecompressionStream extends ZlibPair {
  constructor(format: unknown) {
    super(format, [constants.INFLATE, constants.INFLATERAW, constants.GUNZIP]);
  }
}
