/** Keys from passwords and from other keys. @sharedFile */

import { morph_derive_hkdf, morph_derive_pbkdf2, morph_derive_scrypt } from "morph:runtime";
import { allocate } from "../buffer/creation.ts";
import { requireFunction, requireInteger } from "../errors/arguments.ts";
import { codedRangeError } from "../errors/coded.ts";
import { setImmediate } from "../timers/immediates.ts";
import { requireAlgorithm, toBytes } from "./algorithms.ts";

const MAX_INT32 = 2147483647;
const DEFAULT_MAX_MEMORY = 33554432;
const SCRYPT_BLOCK = 128;

/** The work is done by now. Only its result waits. */
export function answerLater(callback: unknown, result: unknown): void {
  const action = requireFunction(callback, "callback");
  setImmediate((): void => action(null, result));
}

function emptyKey(length: unknown, argument: string): Uint8Array {
  return allocate(requireInteger(length, argument, 0, MAX_INT32));
}

export function pbkdf2Sync(
  password: unknown,
  salt: unknown,
  rounds: unknown,
  length: unknown,
  digest: unknown,
): Uint8Array {
  const algorithm = requireAlgorithm(digest, "digest");
  const count = requireInteger(rounds, "iterations", 1, MAX_INT32);
  const key = emptyKey(length, "keylen");
  morph_derive_pbkdf2(algorithm >>> 0, toBytes(password, "password"), toBytes(salt, "salt"), count >>> 0, key);
  return key;
}

export function pbkdf2(
  password: unknown,
  salt: unknown,
  rounds: unknown,
  length: unknown,
  digest: unknown,
  callback: unknown,
): void {
  answerLater(callback, pbkdf2Sync(password, salt, rounds, length, digest));
}

export function hkdfSync(
  digest: unknown,
  secret: unknown,
  salt: unknown,
  info: unknown,
  length: unknown,
): ArrayBufferLike {
  const algorithm = requireAlgorithm(digest, "digest") >>> 0;
  const key = emptyKey(length, "length");
  if (morph_derive_hkdf(algorithm, toBytes(secret, "ikm"), toBytes(salt, "salt"), toBytes(info, "info"), key)) {
    return key.buffer;
  }
  throw codedRangeError("ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
}

export function hkdf(
  digest: unknown,
  secret: unknown,
  salt: unknown,
  info: unknown,
  length: unknown,
  callback: unknown,
): void {
  answerLater(callback, hkdfSync(digest, secret, salt, info, length));
}

export function scryptSync(password: unknown, salt: unknown, length: unknown, options?: any): Uint8Array {
  const cost = requireInteger((options?.N ?? options?.cost) || 16384, "N", 0, MAX_INT32) >>> 0;
  const blockSize = requireInteger((options?.r ?? options?.blockSize) || 8, "r", 0, MAX_INT32) >>> 0;
  const lanes = requireInteger((options?.p ?? options?.parallelization) || 1, "p", 0, MAX_INT32) >>> 0;
  const fits = SCRYPT_BLOCK * blockSize * (cost + lanes + 2) <= (options?.maxmem || DEFAULT_MAX_MEMORY);
  const isSound = fits && cost > 1 && (cost & (cost - 1)) === 0;
  const key = emptyKey(length, "keylen");
  if (
    isSound &&
    morph_derive_scrypt(toBytes(password, "password"), toBytes(salt, "salt"), cost, blockSize, lanes, key)
  ) {
    return key;
  }
  throw codedRangeError(
    "ERR_CRYPTO_INVALID_SCRYPT_PARAMS",
    `Invalid scrypt params${fits ? "" : ": memory limit exceeded"}`,
  );
}

export function scrypt(password: unknown, salt: unknown, length: unknown, options: unknown, callback?: unknown): void {
  if (typeof options === "function") answerLater(options, scryptSync(password, salt, length));
  else answerLater(callback, scryptSync(password, salt, length, options));
}
