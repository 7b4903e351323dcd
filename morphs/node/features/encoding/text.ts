import { codeUnit } from "morph:intrinsics";
import {
  morph_bytes_are_utf8,
  morph_bytes_complete_end,
  morph_bytes_encode,
  morph_bytes_fill_utf8,
  morph_bytes_needed,
  morph_decoder_decode,
  morph_decoder_name,
  morph_decoder_new,
} from "morph:runtime";
import { toStringTag } from "../../../core/features/symbol/symbol.ts";
import { isArrayBuffer } from "../../../core/features/typed_array/array_buffer.ts";
import { bytesOf, isBytes, isView } from "../buffer/creation.ts";
import { UTF8, decode } from "../buffer/encodings.ts";
import { requireString } from "../errors/arguments.ts";
import { codedRangeError, withCode, wrongKind } from "../errors/coded.ts";
import { joined } from "../string_decoder/string_decoder.ts";

const BYTE_ORDER_MARK = 0xfeff;

export class TextEncoder {
  get encoding(): string {
    return "utf-8";
  }

  encode(value: unknown = ""): Uint8Array {
    const text = `${value}`;
    const bytes = new Uint8Array(morph_bytes_needed(text, UTF8));
    morph_bytes_fill_utf8(bytes, text);
    return bytes;
  }

  encodeInto(text: unknown, target: unknown): { read: number; written: number } {
    const source = requireString(text, "src");
    if (!isBytes(target)) throw wrongKind("dest", "an instance of Uint8Array", target);
    const written = morph_bytes_encode(target, 0, target.length, source, UTF8);
    return { read: decode(target.subarray(0, written), UTF8).length, written };
  }

  /** @prototype */
  [toStringTag] = "TextEncoder";
}

function inputBytes(input: any): Uint8Array {
  if (input === undefined) return new Uint8Array(0);
  if (isView(input)) return bytesOf(input);
  if (isArrayBuffer(input)) return new Uint8Array(input);
  throw wrongKind("input", "an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView", input);
}

/** Gives `undefined` for malformed input that is not to be replaced. */
type Decode = (bytes: Uint8Array, isLast: boolean) => string | undefined;

function utf8Decoder(isStrict: boolean): Decode {
  /** The start of a character that the previous chunk left unfinished. */
  let unfinished: Uint8Array | undefined;
  return (chunk: Uint8Array, isLast: boolean): string | undefined => {
    const bytes = unfinished === undefined ? chunk : joined(unfinished, chunk);
    const end = isLast ? bytes.length : morph_bytes_complete_end(bytes, UTF8);
    unfinished = end < bytes.length ? new Uint8Array(bytes.subarray(end)) : undefined;
    const whole = end < bytes.length ? bytes.subarray(0, end) : bytes;
    return isStrict && !morph_bytes_are_utf8(whole) ? undefined : decode(whole, UTF8);
  };
}

function generalDecoder(encoding: string, isStrict: boolean): Decode {
  const decoder = morph_decoder_new(encoding);
  return (bytes: Uint8Array, isLast: boolean): string | undefined =>
    morph_decoder_decode(decoder, bytes, isLast, isStrict);
}

function nameOf(label: unknown): string {
  const name = morph_decoder_name(`${label}`);
  if (name === undefined)
    throw codedRangeError("ERR_ENCODING_NOT_SUPPORTED", `The "${label}" encoding is not supported`);
  return name;
}

export class TextDecoder {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  readonly #decode: Decode;
  #isAtStart: boolean = true;

  constructor(label?: unknown, options?: { fatal?: unknown; ignoreBOM?: unknown }) {
    // Where analysis settles this, the tables of the other encodings are not linked.
    const isUtf8 = label === undefined || label === "utf-8" || label === "utf8" || label === "UTF-8";
    const encoding = isUtf8 ? "utf-8" : nameOf(label);
    const isStrict = !!options?.fatal;
    this.encoding = encoding;
    this.fatal = isStrict;
    this.ignoreBOM = !!options?.ignoreBOM;
    this.#decode = isUtf8 ? utf8Decoder(isStrict) : generalDecoder(encoding, isStrict);
  }

  decode(input?: unknown, options?: { stream?: unknown }): string {
    const continues = !!options?.stream;
    const text = this.#decode(inputBytes(input), !continues);
    if (text === undefined) {
      const message = `The encoded data was not valid for encoding ${this.encoding}`;
      throw withCode(new TypeError(message), "ERR_ENCODING_INVALID_ENCODED_DATA");
    }
    const hasMark = this.#isAtStart && text !== "" && codeUnit(text, 0) === BYTE_ORDER_MARK;
    this.#isAtStart = !continues || (this.#isAtStart && text === "");
    return hasMark && !this.ignoreBOM ? text.slice(1) : text;
  }

  /** @prototype */
  [toStringTag] = "TextDecoder";
}
