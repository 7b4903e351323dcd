/** `node:crypto`. @sharedFile */

import { morph_secrets_equal } from "morph:runtime";
import { codedRangeError, wrongKind } from "../errors/coded.ts";
import { getHashes, toBytes } from "./algorithms.ts";
import { hkdf, hkdfSync, pbkdf2, pbkdf2Sync, scrypt, scryptSync } from "./derivation.ts";
import { Hash, Hmac, createHash, createHmac, hash } from "./hash.ts";
import { randomBytes, randomFill, randomFillSync, randomInt, randomUUID } from "./random.ts";
import { getRandomValues, subtle, webcrypto } from "./web.ts";

function requireSecret(value: unknown, name: string): Uint8Array {
  if (typeof value !== "string") return toBytes(value, name);
  throw wrongKind(name, "an instance of ArrayBuffer, Buffer, TypedArray, or DataView", value);
}

function timingSafeEqual(left: unknown, right: unknown): boolean {
  const [first, second] = [requireSecret(left, "buf1"), requireSecret(right, "buf2")];
  if (first.length === second.length) return morph_secrets_equal(first, second);
  throw codedRangeError("ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
}

/** @enumerable */
const crypto = {
  Hash,
  Hmac,
  createHash,
  createHmac,
  getHashes,
  getRandomValues,
  hash,
  hkdf,
  hkdfSync,
  pbkdf2,
  pbkdf2Sync,
  randomBytes,
  randomFill,
  randomFillSync,
  randomInt,
  randomUUID,
  scrypt,
  scryptSync,
  subtle,
  timingSafeEqual,
  webcrypto,
};

export default crypto;
