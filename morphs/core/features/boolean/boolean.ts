import { define } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import { primitiveSlot, unbox } from "../protocols/coercion.ts";

function thisBoolean(receiver: unknown, method: string): boolean {
  if (typeof receiver === "boolean") return receiver;
  const primitive = unbox(receiver);
  if (typeof primitive === "boolean") return primitive;
  return morph_throw_type_error(`Boolean.prototype.${method} requires that 'this' be a Boolean`);
}

/** @callable */
export class Boolean {
  /** @prototype */
  [primitiveSlot] = false;

  constructor(value: unknown) {
    if (new.target === undefined) return !!value as any;
    define(this, primitiveSlot, !!value, 0);
  }

  toString(): string {
    return thisBoolean(this, "toString") ? "true" : "false";
  }

  valueOf(): boolean {
    return thisBoolean(this, "valueOf");
  }
}
