import { isTypedArray, max, min } from "morph:intrinsics";
import { morph_bytes_needed, morph_view_element_size } from "morph:runtime";
import { relativeEnd, relativeIndex } from "../../../core/features/protocols/coercion.ts";
import { inheritFrom } from "../../../core/features/protocols/construction.ts";
import { isArrayBuffer } from "../../../core/features/typed_array/array_buffer.ts";
import { Uint8Array } from "../../../core/features/typed_array/element_types.ts";
import { requireInteger } from "../errors/arguments.ts";
import { wrongKind, wrongType } from "../errors/coded.ts";
import { allocate, concatenate, copyOf, fromAny, isView, partOf, requireBytes, requireSize } from "./creation.ts";
import { UNKNOWN, UTF8, findEncoding, requireEncoding } from "./encodings.ts";
import {
  read8,
  read16,
  read32,
  readBig,
  readFloat,
  readWide,
  requireWidth,
  thisBytes,
  write8,
  write16,
  write32,
  writeBig,
  writeFloat,
  writeWide,
} from "./numbers.ts";
import { compare, compareRanges, copy, decodeRange, fill, search, swap, write } from "./ranges.ts";

/** Its base without `from`, which means something else here. */
const ByteArray: new () => object = Uint8Array as any;

/** @callable @enumerableStatics */
export class Buffer extends ByteArray {
  static poolSize: number = 65536;

  // @ts-expect-error: no `super` call.
  constructor(source: unknown, encodingOrOffset: unknown, length: unknown) {
    const made = typeof source === "number" ? allocate(requireSize(source)) : fromAny(source, encodingOrOffset, length);
    if (new.target !== undefined && new.target !== Buffer) inheritFrom(made, new.target);
    return made;
  }

  static from(source: unknown, encodingOrOffset?: unknown, length?: unknown): any {
    return fromAny(source, encodingOrOffset, length);
  }

  static copyBytesFrom(source: any, offset?: unknown, length?: unknown): any {
    if (!isTypedArray(source)) throw wrongKind("view", "an instance of TypedArray", source);
    const size = morph_view_element_size(source);
    const from = offset === undefined ? 0 : min(requireInteger(offset, "offset", 0), source.length);
    const to = length === undefined ? source.length : min(from + requireInteger(length, "length", 0), source.length);
    return copyOf(source, from * size, to * size);
  }

  static of(...bytes: unknown[]): any {
    return fromAny(bytes, undefined, undefined);
  }

  static alloc(size: unknown, value?: unknown, encoding?: unknown): any {
    const made = allocate(requireSize(size));
    if (value !== undefined && value !== 0) fill(made, value, 0, made.length, encoding);
    return made;
  }

  static allocUnsafe(size: unknown): any {
    return allocate(requireSize(size));
  }

  static allocUnsafeSlow(size: unknown): any {
    return allocate(requireSize(size));
  }

  static isBuffer(value: unknown): boolean {
    return value instanceof Buffer;
  }

  static compare(left: unknown, right: unknown): number {
    return compare(requireBytes(left, "buf1"), requireBytes(right, "buf2"));
  }

  static isEncoding(name: unknown): boolean {
    return findEncoding(name) !== UNKNOWN;
  }

  static concat(list: unknown, totalLength?: unknown): any {
    return concatenate(list, totalLength);
  }

  static byteLength(value: any, name?: unknown): number {
    if (typeof value === "string") return morph_bytes_needed(value, max(findEncoding(name), UTF8));
    if (isView(value) || isArrayBuffer(value)) return value.byteLength;
    throw wrongType("string", "string or an instance of Buffer or ArrayBuffer", value);
  }

  toString(encoding?: unknown, start?: unknown, end?: unknown): string {
    return decodeRange(thisBytes(this), requireEncoding(encoding), start, end);
  }

  toJSON(): object {
    return { type: "Buffer", data: [...thisBytes(this)] };
  }

  write(text: unknown, offset?: unknown, length?: unknown, encoding?: unknown): number {
    return write(thisBytes(this), text, offset, length, encoding);
  }

  fill(value: unknown, start?: unknown, end?: unknown, encoding?: unknown): this {
    fill(thisBytes(this), value, start, end, encoding);
    return this;
  }

  copy(target: unknown, targetStart?: unknown, start?: unknown, end?: unknown): number {
    return copy(thisBytes(this), target, targetStart, start, end);
  }

  subarray(start?: unknown, end?: unknown): any {
    const view = thisBytes(this);
    const from = relativeIndex(start, view.length);
    return partOf(view, from, max(from, relativeEnd(end, view.length)));
  }

  equals(other: unknown): boolean {
    const view = thisBytes(this);
    const bytes = requireBytes(other, "otherBuffer");
    return view.length === bytes.length && compare(view, bytes) === 0;
  }

  compare(target: unknown, targetStart?: unknown, targetEnd?: unknown, start?: unknown, end?: unknown): number {
    return compareRanges(thisBytes(this), requireBytes(target, "target"), targetStart, targetEnd, start, end);
  }

  indexOf(value: unknown, offset?: unknown, end?: unknown, encoding?: unknown): number {
    return search(thisBytes(this), value, offset, end, encoding, false);
  }

  lastIndexOf(value: unknown, offset?: unknown, end?: unknown, encoding?: unknown): number {
    return search(thisBytes(this), value, offset, end, encoding, true);
  }

  includes(value: unknown, offset?: unknown, end?: unknown, encoding?: unknown): boolean {
    return search(thisBytes(this), value, offset, end, encoding, false) >= 0;
  }

  swap16(): object {
    return swap(thisBytes(this), 2);
  }

  swap32(): object {
    return swap(thisBytes(this), 4);
  }

  swap64(): object {
    return swap(thisBytes(this), 8);
  }

  readUInt8(offset: unknown = 0): number {
    return read8(this, offset);
  }

  readInt8(offset: unknown = 0): number {
    return (read8(this, offset) << 24) >> 24;
  }

  writeUInt8(value: unknown, offset: unknown = 0): number {
    return write8(this, value, offset, 0);
  }

  writeInt8(value: unknown, offset: unknown = 0): number {
    return write8(this, value, offset, -0x80);
  }

  readUInt16LE(offset: unknown = 0): number {
    return read16(this, offset, true);
  }

  readInt16LE(offset: unknown = 0): number {
    return (read16(this, offset, true) << 16) >> 16;
  }

  readUInt32LE(offset: unknown = 0): number {
    return read32(this, offset, true) >>> 0;
  }

  readInt32LE(offset: unknown = 0): number {
    return read32(this, offset, true);
  }

  readUIntLE(offset: unknown, byteLength: unknown): number {
    return readWide(this, offset, requireWidth(byteLength), false, true);
  }

  readBigUInt64LE(offset: unknown = 0): bigint {
    return readBig(this, offset, false, true);
  }

  readIntLE(offset: unknown, byteLength: unknown): number {
    return readWide(this, offset, requireWidth(byteLength), true, true);
  }

  readBigInt64LE(offset: unknown = 0): bigint {
    return readBig(this, offset, true, true);
  }

  readFloatLE(offset: unknown = 0): number {
    return readFloat(this, offset, 4, true);
  }

  readDoubleLE(offset: unknown = 0): number {
    return readFloat(this, offset, 8, true);
  }

  writeUInt16LE(value: unknown, offset: unknown = 0): number {
    return write16(this, value, offset, 0, true);
  }

  writeUInt32LE(value: unknown, offset: unknown = 0): number {
    return write32(this, value, offset, 0, true);
  }

  writeUIntLE(value: unknown, offset: unknown, byteLength: unknown): number {
    return writeWide(this, value, offset, requireWidth(byteLength), false, true);
  }

  writeBigUInt64LE(value: unknown, offset: unknown = 0): number {
    return writeBig(this, value, offset, false, true);
  }

  writeInt16LE(value: unknown, offset: unknown = 0): number {
    return write16(this, value, offset, -0x8000, true);
  }

  writeInt32LE(value: unknown, offset: unknown = 0): number {
    return write32(this, value, offset, -0x80000000, true);
  }

  writeIntLE(value: unknown, offset: unknown, byteLength: unknown): number {
    return writeWide(this, value, offset, requireWidth(byteLength), true, true);
  }

  writeBigInt64LE(value: unknown, offset: unknown = 0): number {
    return writeBig(this, value, offset, true, true);
  }

  writeFloatLE(value: unknown, offset: unknown = 0): number {
    return writeFloat(this, value, offset, 4, true);
  }

  writeDoubleLE(value: unknown, offset: unknown = 0): number {
    return writeFloat(this, value, offset, 8, true);
  }

  readUInt16BE(offset: unknown = 0): number {
    return read16(this, offset, false);
  }

  readInt16BE(offset: unknown = 0): number {
    return (read16(this, offset, false) << 16) >> 16;
  }

  readUInt32BE(offset: unknown = 0): number {
    return read32(this, offset, false) >>> 0;
  }

  readInt32BE(offset: unknown = 0): number {
    return read32(this, offset, false);
  }

  readUIntBE(offset: unknown, byteLength: unknown): number {
    return readWide(this, offset, requireWidth(byteLength), false, false);
  }

  readBigUInt64BE(offset: unknown = 0): bigint {
    return readBig(this, offset, false, false);
  }

  readIntBE(offset: unknown, byteLength: unknown): number {
    return readWide(this, offset, requireWidth(byteLength), true, false);
  }

  readBigInt64BE(offset: unknown = 0): bigint {
    return readBig(this, offset, true, false);
  }

  readFloatBE(offset: unknown = 0): number {
    return readFloat(this, offset, 4, false);
  }

  readDoubleBE(offset: unknown = 0): number {
    return readFloat(this, offset, 8, false);
  }

  writeUInt16BE(value: unknown, offset: unknown = 0): number {
    return write16(this, value, offset, 0, false);
  }

  writeUInt32BE(value: unknown, offset: unknown = 0): number {
    return write32(this, value, offset, 0, false);
  }

  writeUIntBE(value: unknown, offset: unknown, byteLength: unknown): number {
    return writeWide(this, value, offset, requireWidth(byteLength), false, false);
  }

  writeBigUInt64BE(value: unknown, offset: unknown = 0): number {
    return writeBig(this, value, offset, false, false);
  }

  writeInt16BE(value: unknown, offset: unknown = 0): number {
    return write16(this, value, offset, -0x8000, false);
  }

  writeInt32BE(value: unknown, offset: unknown = 0): number {
    return write32(this, value, offset, -0x80000000, false);
  }

  writeIntBE(value: unknown, offset: unknown, byteLength: unknown): number {
    return writeWide(this, value, offset, requireWidth(byteLength), true, false);
  }

  writeBigInt64BE(value: unknown, offset: unknown = 0): number {
    return writeBig(this, value, offset, true, false);
  }

  writeFloatBE(value: unknown, offset: unknown = 0): number {
    return writeFloat(this, value, offset, 4, false);
  }

  writeDoubleBE(value: unknown, offset: unknown = 0): number {
    return writeFloat(this, value, offset, 8, false);
  }

  /** @prototype */
  slice = Buffer.prototype.subarray;
  /** @prototype */
  toLocaleString = Buffer.prototype.toString;
  /** @prototype */
  readUint8 = Buffer.prototype.readUInt8;
  /** @prototype */
  writeUint8 = Buffer.prototype.writeUInt8;
  /** @prototype */
  readUint16LE = Buffer.prototype.readUInt16LE;
  /** @prototype */
  readUint32LE = Buffer.prototype.readUInt32LE;
  /** @prototype */
  readUintLE = Buffer.prototype.readUIntLE;
  /** @prototype */
  readBigUint64LE = Buffer.prototype.readBigUInt64LE;
  /** @prototype */
  writeUint16LE = Buffer.prototype.writeUInt16LE;
  /** @prototype */
  writeUint32LE = Buffer.prototype.writeUInt32LE;
  /** @prototype */
  writeUintLE = Buffer.prototype.writeUIntLE;
  /** @prototype */
  writeBigUint64LE = Buffer.prototype.writeBigUInt64LE;
  /** @prototype */
  readUint16BE = Buffer.prototype.readUInt16BE;
  /** @prototype */
  readUint32BE = Buffer.prototype.readUInt32BE;
  /** @prototype */
  readUintBE = Buffer.prototype.readUIntBE;
  /** @prototype */
  readBigUint64BE = Buffer.prototype.readBigUInt64BE;
  /** @prototype */
  writeUint16BE = Buffer.prototype.writeUInt16BE;
  /** @prototype */
  writeUint32BE = Buffer.prototype.writeUInt32BE;
  /** @prototype */
  writeUintBE = Buffer.prototype.writeUIntBE;
  /** @prototype */
  writeBigUint64BE = Buffer.prototype.writeBigUInt64BE;
}
