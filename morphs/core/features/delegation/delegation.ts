import { define, elementAt } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import { Array } from "../array/array.ts";
import { CONFIGURABLE, WRITABLE } from "../object/properties.ts";
import { describe } from "../protocols/coercion.ts";
import { Reflect } from "../reflect/reflect.ts";
import { iterator } from "../symbol/symbol.ts";

// The original functions, whatever a program assigns to these properties later.
const arrayValues = Array.prototype.values;
const setWithReceiver = Reflect.set;

export function setSuper(parent: unknown, key: unknown, value: unknown, receiver: unknown): void {
  if (setWithReceiver(parent, key, value, receiver)) return;
  morph_throw_type_error(`Cannot assign to read only property ${describe(key)} of object`);
}

export function argumentsObject(values: unknown[]): object {
  const list: Record<number, unknown> = {};
  for (let index = 0; index < values.length; index++) list[index] = elementAt(values, index);
  define(list, "length", values.length, WRITABLE | CONFIGURABLE);
  define(list, iterator, arrayValues, WRITABLE | CONFIGURABLE);
  return list;
}
