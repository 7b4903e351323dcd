/** The `crypto` global. @sharedFile */

import { isTypedArray } from "morph:intrinsics";
import { DOMException } from "../events/dom_exception.ts";
import { toBytes } from "./algorithms.ts";
import { hash } from "./hash.ts";
import { randomFillSync, randomUUID } from "./random.ts";

const MAX_RANDOM_BYTES = 65536;

export function getRandomValues(view: any): unknown {
  if (!isTypedArray(view) || view instanceof Float32Array || view instanceof Float64Array) {
    throw new DOMException("The data argument must be an integer-type TypedArray", "TypeMismatchError");
  }
  if (view.byteLength > MAX_RANDOM_BYTES) {
    throw new DOMException("The requested length exceeds 65,536 bytes", "QuotaExceededError");
  }
  return randomFillSync(view);
}

export const subtle = {
  async digest(algorithm: any, data: unknown): Promise<ArrayBuffer> {
    const name = `${algorithm?.name ?? algorithm}`.toUpperCase();
    if (!["SHA-1", "SHA-256", "SHA-384", "SHA-512", "SHA3-256", "SHA3-384", "SHA3-512"].includes(name)) {
      throw new DOMException("Unrecognized algorithm name", "NotSupportedError");
    }
    return hash(name, toBytes(data, "data"), "buffer").buffer;
  },
};

export const webcrypto = { getRandomValues, randomUUID, subtle };
