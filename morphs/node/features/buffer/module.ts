import { isTypedArray } from "morph:intrinsics";
import { morph_bytes_are_ascii, morph_bytes_are_utf8 } from "morph:runtime";
import { MAX_SAFE_INTEGER } from "../../../core/features/protocols/coercion.ts";
import { isArrayBuffer } from "../../../core/features/typed_array/array_buffer.ts";
import { atob, btoa } from "../encoding/base64.ts";
import { withCode, wrongKind } from "../errors/coded.ts";
import { Blob, File } from "../fetch/blob.ts";
import { Buffer } from "./buffer.ts";
import { fromString, requireBytes } from "./creation.ts";
import { ASCII, LATIN1, UNKNOWN, UTF16, decode, findEncoding } from "./encodings.ts";

const MAX_STRING_LENGTH = 536870888;

function requireInput(input: any): unknown {
  if (isTypedArray(input)) return input;
  if (isArrayBuffer(input)) return new Uint8Array(input);
  throw wrongKind("input", "an instance of ArrayBuffer, Buffer, or TypedArray", input);
}

function characterEncoding(name: unknown): number {
  const encoding = findEncoding(name);
  if (encoding !== UNKNOWN && encoding <= UTF16) return encoding;
  throw withCode(new Error("Unable to transcode Buffer [U_ILLEGAL_ARGUMENT_ERROR]"), "U_ILLEGAL_ARGUMENT_ERROR");
}

function transcode(source: unknown, from: unknown, to: unknown): object {
  const text = decode(requireBytes(source, "source"), characterEncoding(from));
  const target = characterEncoding(to);
  if (target !== ASCII && target !== LATIN1) return fromString(text, target);
  const highest = target === ASCII ? "\x7f" : "\xff";
  let narrowed = "";
  for (const character of text) narrowed += character > highest ? "?" : character;
  return fromString(narrowed, target);
}

/** @enumerable */
const constants = { MAX_LENGTH: MAX_SAFE_INTEGER, MAX_STRING_LENGTH };

/** @enumerable */
const buffer = {
  Buffer,
  transcode,

  isUtf8(input: unknown): boolean {
    return morph_bytes_are_utf8(requireInput(input));
  },

  isAscii(input: unknown): boolean {
    return morph_bytes_are_ascii(requireInput(input));
  },

  kMaxLength: MAX_SAFE_INTEGER,
  kStringMaxLength: MAX_STRING_LENGTH,
  btoa,
  atob,
  constants,
  INSPECT_MAX_BYTES: 50,

  get Blob(): unknown {
    return Blob;
  },

  get File(): unknown {
    return File;
  },
};

export default buffer;
