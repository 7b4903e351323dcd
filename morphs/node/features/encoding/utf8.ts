import { codeUnit, isTypedArray } from "morph:intrinsics";
import { morph_utf8_complete_end, morph_utf8_decode, morph_utf8_encode, morph_utf8_length } from "morph:runtime";
import { isDataView } from "../../../core/features/data_view/data_view.ts";
import { toStringTag } from "../../../core/features/symbol/symbol.ts";
import { bytesSlot, isArrayBuffer } from "../../../core/features/typed_array/array_buffer.ts";
import { withCode, wrongType } from "../process/errors.ts";

const BYTE_ORDER_MARK = 0xfeff;

function encode(text: string): Uint8Array {
  const buffer: any = new ArrayBuffer(morph_utf8_length(text));
  morph_utf8_encode(text, buffer[bytesSlot]);
  return new Uint8Array(buffer);
}

export class TextEncoder {
  get encoding(): string {
    return "utf-8";
  }

  encode(text: unknown = ""): Uint8Array {
    return encode(`${text}`);
  }

  encodeInto(text: unknown, target: Uint8Array): { read: number; written: number } {
    if (typeof text !== "string") throw wrongType("src", "string", text);
    let read = 0;
    let written = 0;
    for (const character of text) {
      const size = morph_utf8_length(character);
      if (written + size > target.length) break;
      read += character.length;
      written += size;
    }
    target.set(encode(text.slice(0, read)));
    return { read, written };
  }

  /** @prototype */
  [toStringTag] = "TextEncoder";
}

function bytesOf(input: any): Uint8Array {
  if (input === undefined) return new Uint8Array(0);
  if (isArrayBuffer(input)) return new Uint8Array(input);
  if (isTypedArray(input) || isDataView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  throw wrongType("input", "ArrayBuffer or ArrayBufferView", input);
}

function concatenate(first: Uint8Array, second: Uint8Array): Uint8Array {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

export class TextDecoder {
  readonly encoding: string = "utf-8";
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  /** The start of a character that the previous chunk left unfinished. */
  #unfinished: Uint8Array | undefined;
  #isAtStart: boolean = true;

  constructor(label: unknown = "utf-8", options?: { fatal?: unknown; ignoreBOM?: unknown }) {
    const name = `${label}`.trim().toLowerCase();
    if (name !== "utf-8" && name !== "utf8") {
      const message = `The "${label}" encoding is not supported; Morph decodes only UTF-8`;
      throw withCode(new RangeError(message), "ERR_ENCODING_NOT_SUPPORTED");
    }
    this.fatal = !!options?.fatal;
    this.ignoreBOM = !!options?.ignoreBOM;
  }

  decode(input?: unknown, options?: { stream?: unknown }): string {
    const chunk = bytesOf(input);
    const view = this.#unfinished === undefined ? chunk : concatenate(this.#unfinished, chunk);
    const bytes = (view.buffer as any)[bytesSlot];
    const from = view.byteOffset;
    const continues = !!options?.stream;
    const to = continues ? morph_utf8_complete_end(bytes, from, from + view.length) : from + view.length;
    this.#unfinished = to - from < view.length ? view.slice(to - from) : undefined;
    const text = morph_utf8_decode(bytes, from, to, this.fatal);
    if (text === undefined) {
      const message = "The encoded data was not valid for encoding utf-8";
      throw withCode(new TypeError(message), "ERR_ENCODING_INVALID_ENCODED_DATA");
    }
    const hasMark = this.#isAtStart && text !== "" && codeUnit(text, 0) === BYTE_ORDER_MARK;
    this.#isAtStart = !continues || (this.#isAtStart && text === "");
    return hasMark && !this.ignoreBOM ? text.slice(1) : text;
  }

  /** @prototype */
  [toStringTag] = "TextDecoder";
}
