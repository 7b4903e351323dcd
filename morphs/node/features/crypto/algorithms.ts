/** The digests' names, and the forms that their input and output take. @sharedFile */

import { isArrayBuffer } from "../../../core/features/typed_array/array_buffer.ts";
import { bytesOf, fromString, isView } from "../buffer/creation.ts";
import { UNKNOWN, UTF8, decode, findEncoding } from "../buffer/encodings.ts";
import { requireString } from "../errors/arguments.ts";
import { codedTypeError, wrongType } from "../errors/coded.ts";

/** `runtime/crypto/src/algorithms.rs` numbers them by their position. */
const NAMES = "md5 ripemd160 sha1 sha224 sha256 sha3-224 sha3-256 sha3-384 sha3-512 sha384 sha512 sha512-256";

let positions: Map<string, number> | undefined;

export function getHashes(): string[] {
  return NAMES.split(" ");
}

/** -1 for an unknown one. */
export function findAlgorithm(name: string): number {
  const known = (positions ??= new Map(
    getHashes().map((each: string, index: number): [string, number] => [each, index]),
  ));
  const plain = (): string => name.toLowerCase().replace("rsa-", "").replace("sha-", "sha").replace("/", "-");
  return known.get(name) ?? known.get(plain()) ?? -1;
}

export function requireAlgorithm(name: unknown, argument: string): number {
  const algorithm = findAlgorithm(requireString(name, argument));
  if (algorithm < 0) throw codedTypeError("ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${name}`);
  return algorithm;
}

export function toBytes(value: any, argument: string, encoding?: unknown): Uint8Array {
  if (typeof value === "string")
    return fromString(value, findEncoding(encoding) === UNKNOWN ? UTF8 : findEncoding(encoding));
  if (isView(value)) return bytesOf(value);
  if (isArrayBuffer(value)) return new Uint8Array(value);
  throw wrongType(argument, "string or an instance of ArrayBuffer, Buffer, TypedArray, or DataView", value);
}

/** Without a known encoding, the bytes stay as they are. */
export function encode(bytes: Uint8Array, encoding: unknown): any {
  const code = findEncoding(encoding);
  return code === UNKNOWN ? bytes : decode(bytes, code);
}
