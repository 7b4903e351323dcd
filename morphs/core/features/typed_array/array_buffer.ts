import { define, hasOwn, isObject, isTypedArray, max, wellKnownSymbol } from "morph:intrinsics";
import {
  morph_buffer_allocate,
  morph_buffer_copy,
  morph_buffer_detach,
  morph_buffer_is_detached,
  morph_buffer_length,
  morph_buffer_resize,
  morph_throw_range_error,
  morph_throw_type_error,
} from "morph:runtime";
import { isDataView } from "../data_view/data_view.ts";
import { relativeEnd, relativeIndex, throwIncompatibleReceiver, toIndex } from "../protocols/coercion.ts";
import { speciesOf } from "../protocols/construction.ts";
import { species, toStringTag } from "../symbol/symbol.ts";

export const bytesSlot = wellKnownSymbol("#bytes");
/** Only a buffer that can be resized has it. */
export const maxLengthSlot = wellKnownSymbol("#maxByteLength");
export const sharedSlot = wellKnownSymbol("#shared");

/** Stays `undefined` in a program that resizes and detaches nothing, which then has no tests for that. */
let anyChanged: true | undefined;

export function mayHaveChanged(): boolean {
  return anyChanged !== undefined;
}

/** Shared or not. */
export function isArrayBuffer(value: unknown): boolean {
  return isObject(value) && hasOwn(value, bytesSlot);
}

export function isDetached(buffer: any): boolean {
  return mayHaveChanged() && morph_buffer_is_detached(buffer[bytesSlot]);
}

export function requireAttached(buffer: unknown, method: string): void {
  if (isDetached(buffer)) morph_throw_type_error(`Cannot perform ${method} on a detached ArrayBuffer`);
}

export function thisBuffer(receiver: unknown, isShared: boolean, method: string): any {
  if (isArrayBuffer(receiver) && hasOwn(receiver, sharedSlot) === isShared) return receiver;
  return throwIncompatibleReceiver(method, receiver);
}

export function byteLengthOf(buffer: any): number {
  return morph_buffer_length(buffer[bytesSlot]);
}

export function toMaxLength(value: unknown, length: number): number {
  const most = toIndex(value, "Invalid array buffer max length");
  return length <= most ? most : morph_throw_range_error("Invalid array buffer max length");
}

/** The buffer starts with room for its greatest length. The system backs only the part that is used. */
export function makeResizable(buffer: any, length: number): void {
  define(buffer, maxLengthSlot, byteLengthOf(buffer), 1);
  morph_buffer_resize(buffer[bytesSlot], length);
}

export function resizeBuffer(buffer: any, length: unknown, mayShrink: boolean, method: string): void {
  if (!hasOwn(buffer, maxLengthSlot)) throwIncompatibleReceiver(method, buffer);
  const refusal = `${method}: Invalid length parameter`;
  const size = toIndex(length, refusal);
  requireAttached(buffer, method);
  if (size > buffer[maxLengthSlot] || (!mayShrink && size < byteLengthOf(buffer))) morph_throw_range_error(refusal);
  anyChanged = true;
  morph_buffer_resize(buffer[bytesSlot], size);
}

export function maxLengthOf(buffer: any): number {
  return hasOwn(buffer, maxLengthSlot) && !isDetached(buffer) ? buffer[maxLengthSlot] : byteLengthOf(buffer);
}

export function sliceBuffer(buffer: any, base: unknown, start: unknown, end: unknown, method: string): object {
  requireAttached(buffer, method);
  const length = byteLengthOf(buffer);
  const from = relativeIndex(start, length);
  const count = max(relativeEnd(end, length) - from, 0);
  const result = thisBuffer(new (speciesOf(buffer, base))(count), hasOwn(buffer, sharedSlot), method);
  requireAttached(result, method);
  if (result === buffer) morph_throw_type_error("ArrayBuffer subclass returned this from species constructor");
  if (byteLengthOf(result) < count) morph_throw_type_error("ArrayBuffer subclass returned too small a buffer");
  requireAttached(buffer, method);
  morph_buffer_copy(result[bytesSlot], buffer[bytesSlot], from, count);
  return result;
}

export function detach(buffer: any): void {
  anyChanged = true;
  morph_buffer_detach(buffer[bytesSlot]);
}

export function copyBuffer(buffer: any, length: number, staysResizable: boolean): object {
  const isResizable = staysResizable && hasOwn(buffer, maxLengthSlot);
  const copy: any = isResizable
    ? new ArrayBuffer(length, { maxByteLength: buffer[maxLengthSlot] })
    : new ArrayBuffer(length);
  morph_buffer_copy(copy[bytesSlot], buffer[bytesSlot], 0, length);
  return copy;
}

function transferBuffer(receiver: unknown, length: unknown, staysResizable: boolean, method: string): object {
  const buffer = thisBuffer(receiver, false, method);
  const size = length === undefined ? byteLengthOf(buffer) : toIndex(length, "Invalid array buffer length");
  requireAttached(buffer, method);
  const copy = copyBuffer(buffer, size, staysResizable);
  detach(buffer);
  return copy;
}

export class ArrayBuffer {
  constructor(length: unknown, options?: any) {
    const size = toIndex(length, "Invalid array buffer length");
    const most = isObject(options) ? (options as any).maxByteLength : undefined;
    define(this, bytesSlot, morph_buffer_allocate(most === undefined ? size : toMaxLength(most, size)), 1);
    if (most !== undefined) makeResizable(this, size);
  }

  static isView(value: unknown): boolean {
    return isTypedArray(value) || isDataView(value);
  }

  static get [species](): unknown {
    return this;
  }

  get byteLength(): number {
    return byteLengthOf(thisBuffer(this, false, "ArrayBuffer.prototype.byteLength"));
  }

  slice(start: unknown, end: unknown): object {
    const method = "ArrayBuffer.prototype.slice";
    return sliceBuffer(thisBuffer(this, false, method), ArrayBuffer, start, end, method);
  }

  get maxByteLength(): number {
    return maxLengthOf(thisBuffer(this, false, "ArrayBuffer.prototype.maxByteLength"));
  }

  get resizable(): boolean {
    return hasOwn(thisBuffer(this, false, "ArrayBuffer.prototype.resizable"), maxLengthSlot);
  }

  resize(length: unknown): void {
    const method = "ArrayBuffer.prototype.resize";
    resizeBuffer(thisBuffer(this, false, method), length, true, method);
  }

  transfer(length?: unknown): object {
    return transferBuffer(this, length, true, "ArrayBuffer.prototype.transfer");
  }

  transferToFixedLength(length?: unknown): object {
    return transferBuffer(this, length, false, "ArrayBuffer.prototype.transferToFixedLength");
  }

  get detached(): boolean {
    return isDetached(thisBuffer(this, false, "ArrayBuffer.prototype.detached"));
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "ArrayBuffer";
}
