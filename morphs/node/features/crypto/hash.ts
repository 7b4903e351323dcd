/** Digests and HMAC. @sharedFile */

import {
  morph_hash_copy,
  morph_hash_finish,
  morph_hash_new,
  morph_hash_new_keyed,
  morph_hash_size,
  morph_hash_update,
} from "morph:runtime";
import { allocate, bytesOf, isView } from "../buffer/creation.ts";
import { requireString } from "../errors/arguments.ts";
import { codedError, wrongType } from "../errors/coded.ts";
import type { Done } from "../stream/errors.ts";
import { Transform } from "../stream/transform.ts";
import { encode, findAlgorithm, requireAlgorithm, toBytes } from "./algorithms.ts";

function absorb(state: unknown, data: unknown, encoding: unknown): void {
  if (typeof data === "string")
    morph_hash_update(state, encoding === undefined ? data : toBytes(data, "data", encoding));
  else if (isView(data)) morph_hash_update(state, bytesOf(data));
  else throw wrongType("data", "string or an instance of Buffer, TypedArray, or DataView", data);
}

function digestOf(state: unknown, algorithm: number): Uint8Array {
  const digest = allocate(morph_hash_size(algorithm >>> 0));
  morph_hash_finish(state, digest);
  return digest;
}

function requireDigest(name: unknown): number {
  const algorithm = findAlgorithm(requireString(name, "algorithm"));
  if (algorithm < 0) throw new Error("Digest method not supported");
  return algorithm;
}

/** As a stream, it gives its digest when its input ends. */
class Digester extends Transform {
  readonly _algorithm: number;
  readonly _state: unknown;
  _isFinal: boolean = false;

  constructor(algorithm: number, state: unknown, options: unknown) {
    super(options);
    this._algorithm = algorithm;
    this._state = state;
  }

  _requireOpen(): void {
    if (this._isFinal) throw codedError("ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
  }

  update(data: unknown, encoding?: unknown): this {
    this._requireOpen();
    absorb(this._state, data, encoding);
    return this;
  }

  digest(encoding?: unknown): any {
    this._requireOpen();
    this._isFinal = true;
    return encode(digestOf(this._state, this._algorithm), encoding);
  }

  _transform(chunk: unknown, encoding: string, done: Done): void {
    absorb(this._state, chunk, encoding);
    done();
  }

  _flush(done: Done): void {
    this.push(digestOf(this._state, this._algorithm));
    done();
  }
}

export class Hash extends Digester {
  copy(options?: unknown): Hash {
    this._requireOpen();
    return new Hash(this._algorithm, morph_hash_copy(this._state), options);
  }
}

export class Hmac extends Digester {}

export function createHash(name: unknown, options?: unknown): Hash {
  const algorithm = requireDigest(name);
  return new Hash(algorithm, morph_hash_new(algorithm >>> 0), options);
}

export function createHmac(name: unknown, key: unknown, options?: any): Hmac {
  const algorithm = requireAlgorithm(name, "hmac");
  return new Hmac(algorithm, morph_hash_new_keyed(algorithm >>> 0, toBytes(key, "key", options?.encoding)), options);
}

export function hash(name: unknown, data: unknown, output: any = "hex"): any {
  const algorithm = requireDigest(name);
  const state = morph_hash_new(algorithm >>> 0);
  absorb(state, data, undefined);
  return encode(digestOf(state, algorithm), typeof output === "string" ? output : (output.outputEncoding ?? "hex"));
}
