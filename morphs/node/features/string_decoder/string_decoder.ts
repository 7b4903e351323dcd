import { morph_bytes_complete_end, morph_bytes_copy, morph_bytes_decode } from "morph:runtime";
import { bytesOf, isView } from "../buffer/creation.ts";
import { decode, encodingName, requireEncoding } from "../buffer/encodings.ts";
import { wrongKind } from "../errors/coded.ts";

export function joined(first: Uint8Array, second: Uint8Array): Uint8Array {
  const both = new Uint8Array(first.length + second.length);
  morph_bytes_copy(both, 0, first, 0, first.length);
  morph_bytes_copy(both, first.length, second, 0, second.length);
  return both;
}

export class StringDecoder {
  readonly encoding: string;
  readonly #encoding: number;
  /** The start of a character that the previous chunk left unfinished. */
  #unfinished: Uint8Array | undefined;

  constructor(name?: unknown) {
    this.#encoding = requireEncoding(name);
    this.encoding = encodingName(this.#encoding);
  }

  write(chunk: unknown): string {
    if (typeof chunk === "string") return chunk;
    if (!isView(chunk)) throw wrongKind("buf", "an instance of Buffer, TypedArray, or DataView", chunk);
    const bytes = this.#unfinished === undefined ? bytesOf(chunk) : joined(this.#unfinished, bytesOf(chunk));
    const end = morph_bytes_complete_end(bytes, this.#encoding);
    this.#unfinished = undefined;
    if (end < bytes.length) {
      this.#unfinished = new Uint8Array(bytes.length - end);
      morph_bytes_copy(this.#unfinished, 0, bytes, end, bytes.length);
    }
    return morph_bytes_decode(bytes, 0, end, this.#encoding);
  }

  end(chunk?: unknown): string {
    const text = chunk === undefined ? "" : this.write(chunk);
    const rest = this.#unfinished;
    this.#unfinished = undefined;
    return rest === undefined ? text : text + decode(rest, this.#encoding);
  }
}

/** @enumerable */
const stringDecoder = { StringDecoder };

export default stringDecoder;
