// The element types. Each constructor returns a view in place of `this`, so none calls `super`.

import { createTypedArray } from "morph:intrinsics";
import { morph_view_install_codec } from "morph:runtime";
import { constructView } from "./construction.ts";
import { fromBase64, fromHex, setFromBase64, setFromHex, toBase64, toHex } from "./encodings.ts";
import { TypedArray } from "./typed_array.ts";
import { noteBigInts } from "./views.ts";

export class Int8Array extends TypedArray {
  static readonly BYTES_PER_ELEMENT: number = 1;
  /** @prototype @attributes 0 */
  readonly BYTES_PER_ELEMENT: number = 1;

  // @ts-expect-error: no `super` call.
  constructor(source: unknown, byteOffset: unknown, length: unknown) {
    return constructView(new.target, Int8Array, viewInt8, 1, source, byteOffset, length);
  }
}

const int8Prototype = Int8Array.prototype;

function viewInt8(buffer: object, bytes: unknown, byteOffset: number, length: number): any {
  return createTypedArray(0, int8Prototype, buffer, bytes, byteOffset, length);
}

export class Uint8Array extends TypedArray {
  static readonly BYTES_PER_ELEMENT: number = 1;
  /** @prototype @attributes 0 */
  readonly BYTES_PER_ELEMENT: number = 1;

  // @ts-expect-error: no `super` call.
  constructor(source: unknown, byteOffset: unknown, length: unknown) {
    return constructView(new.target, Uint8Array, viewUint8, 1, source, byteOffset, length);
  }

  static fromBase64(text: unknown, options?: unknown): object {
    return fromBase64(text, options);
  }

  static fromHex(text: unknown): object {
    return fromHex(text);
  }

  toBase64(options?: unknown): string {
    return toBase64(this, options);
  }

  setFromBase64(text: unknown, options?: unknown): object {
    return setFromBase64(this, text, options);
  }

  toHex(): string {
    return toHex(this);
  }

  setFromHex(text: unknown): object {
    return setFromHex(this, text);
  }
}

const uint8Prototype = Uint8Array.prototype;

function viewUint8(buffer: object, bytes: unknown, byteOffset: number, length: number): any {
  return createTypedArray(1, uint8Prototype, buffer, bytes, byteOffset, length);
}

export class Uint8ClampedArray extends TypedArray {
  static readonly BYTES_PER_ELEMENT: number = 1;
  /** @prototype @attributes 0 */
  readonly BYTES_PER_ELEMENT: number = 1;

  // @ts-expect-error: no `super` call.
  constructor(source: unknown, byteOffset: unknown, length: unknown) {
    return constructView(new.target, Uint8ClampedArray, viewUint8Clamped, 1, source, byteOffset, length);
  }
}

const uint8ClampedPrototype = Uint8ClampedArray.prototype;

function viewUint8Clamped(buffer: object, bytes: unknown, byteOffset: number, length: number): any {
  return createTypedArray(2, uint8ClampedPrototype, buffer, bytes, byteOffset, length);
}

export class Int16Array extends TypedArray {
  static readonly BYTES_PER_ELEMENT: number = 2;
  /** @prototype @attributes 0 */
  readonly BYTES_PER_ELEMENT: number = 2;

  // @ts-expect-error: no `super` call.
  constructor(source: unknown, byteOffset: unknown, length: unknown) {
    return constructView(new.target, Int16Array, viewInt16, 2, source, byteOffset, length);
  }
}

const int16Prototype = Int16Array.prototype;

function viewInt16(buffer: object, bytes: unknown, byteOffset: number, length: number): any {
  return createTypedArray(3, int16Prototype, buffer, bytes, byteOffset, length);
}

export class Uint16Array extends TypedArray {
  static readonly BYTES_PER_ELEMENT: number = 2;
  /** @prototype @attributes 0 */
  readonly BYTES_PER_ELEMENT: number = 2;

  // @ts-expect-error: no `super` call.
  constructor(source: unknown, byteOffset: unknown, length: unknown) {
    return constructView(new.target, Uint16Array, viewUint16, 2, source, byteOffset, length);
  }
}

const uint16Prototype = Uint16Array.prototype;

function viewUint16(buffer: object, bytes: unknown, byteOffset: number, length: number): any {
  return createTypedArray(4, uint16Prototype, buffer, bytes, byteOffset, length);
}

export class Int32Array extends TypedArray {
  static readonly BYTES_PER_ELEMENT: number = 4;
  /** @prototype @attributes 0 */
  readonly BYTES_PER_ELEMENT: number = 4;

  // @ts-expect-error: no `super` call.
  constructor(source: unknown, byteOffset: unknown, length: unknown) {
    return constructView(new.target, Int32Array, viewInt32, 4, source, byteOffset, length);
  }
}

const int32Prototype = Int32Array.prototype;

function viewInt32(buffer: object, bytes: unknown, byteOffset: number, length: number): any {
  return createTypedArray(5, int32Prototype, buffer, bytes, byteOffset, length);
}

export class Uint32Array extends TypedArray {
  static readonly BYTES_PER_ELEMENT: number = 4;
  /** @prototype @attributes 0 */
  readonly BYTES_PER_ELEMENT: number = 4;

  // @ts-expect-error: no `super` call.
  constructor(source: unknown, byteOffset: unknown, length: unknown) {
    return constructView(new.target, Uint32Array, viewUint32, 4, source, byteOffset, length);
  }
}

const uint32Prototype = Uint32Array.prototype;

function viewUint32(buffer: object, bytes: unknown, byteOffset: number, length: number): any {
  return createTypedArray(6, uint32Prototype, buffer, bytes, byteOffset, length);
}

export class Float32Array extends TypedArray {
  static readonly BYTES_PER_ELEMENT: number = 4;
  /** @prototype @attributes 0 */
  readonly BYTES_PER_ELEMENT: number = 4;

  // @ts-expect-error: no `super` call.
  constructor(source: unknown, byteOffset: unknown, length: unknown) {
    return constructView(new.target, Float32Array, viewFloat32, 4, source, byteOffset, length);
  }
}

const float32Prototype = Float32Array.prototype;

function viewFloat32(buffer: object, bytes: unknown, byteOffset: number, length: number): any {
  return createTypedArray(7, float32Prototype, buffer, bytes, byteOffset, length);
}

export class Float64Array extends TypedArray {
  static readonly BYTES_PER_ELEMENT: number = 8;
  /** @prototype @attributes 0 */
  readonly BYTES_PER_ELEMENT: number = 8;

  // @ts-expect-error: no `super` call.
  constructor(source: unknown, byteOffset: unknown, length: unknown) {
    return constructView(new.target, Float64Array, viewFloat64, 8, source, byteOffset, length);
  }
}

const float64Prototype = Float64Array.prototype;

function viewFloat64(buffer: object, bytes: unknown, byteOffset: number, length: number): any {
  return createTypedArray(8, float64Prototype, buffer, bytes, byteOffset, length);
}

export class Float16Array extends TypedArray {
  static readonly BYTES_PER_ELEMENT: number = 2;
  /** @prototype @attributes 0 */
  readonly BYTES_PER_ELEMENT: number = 2;

  // @ts-expect-error: no `super` call.
  constructor(source: unknown, byteOffset: unknown, length: unknown) {
    return constructView(new.target, Float16Array, viewFloat16, 2, source, byteOffset, length);
  }
}

const float16Prototype = Float16Array.prototype;

function viewFloat16(buffer: object, bytes: unknown, byteOffset: number, length: number): any {
  morph_view_install_codec();
  return createTypedArray(9, float16Prototype, buffer, bytes, byteOffset, length);
}

export class BigInt64Array extends TypedArray {
  static readonly BYTES_PER_ELEMENT: number = 8;
  /** @prototype @attributes 0 */
  readonly BYTES_PER_ELEMENT: number = 8;

  // @ts-expect-error: no `super` call.
  constructor(source: unknown, byteOffset: unknown, length: unknown) {
    return constructView(new.target, BigInt64Array, viewBigInt64, 8, source, byteOffset, length);
  }
}

const bigInt64Prototype = BigInt64Array.prototype;

function viewBigInt64(buffer: object, bytes: unknown, byteOffset: number, length: number): any {
  noteBigInts();
  return createTypedArray(10, bigInt64Prototype, buffer, bytes, byteOffset, length);
}

export class BigUint64Array extends TypedArray {
  static readonly BYTES_PER_ELEMENT: number = 8;
  /** @prototype @attributes 0 */
  readonly BYTES_PER_ELEMENT: number = 8;

  // @ts-expect-error: no `super` call.
  constructor(source: unknown, byteOffset: unknown, length: unknown) {
    return constructView(new.target, BigUint64Array, viewBigUint64, 8, source, byteOffset, length);
  }
}

const bigUint64Prototype = BigUint64Array.prototype;

function viewBigUint64(buffer: object, bytes: unknown, byteOffset: number, length: number): any {
  noteBigInts();
  return createTypedArray(11, bigUint64Prototype, buffer, bytes, byteOffset, length);
}
