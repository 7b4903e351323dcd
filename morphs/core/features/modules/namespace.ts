// A module's namespace is an ordinary object, with getters for the exports that may change. Reflection
// shows each export as the writable property that the language says it is.

import { define, hasOwn, isObject, wellKnownSymbol } from "morph:intrinsics";
import { morph_restrict } from "morph:runtime";
import { INEXTENSIBLE } from "../object/properties.ts";

const namespaceSlot = wellKnownSymbol("#namespace");

let anyExists: true | undefined;

export function finishNamespace(namespace: object): void {
  anyExists = true;
  define(namespace, namespaceSlot, true, 1);
  morph_restrict(namespace, INEXTENSIBLE);
}

export function isNamespace(value: unknown): boolean {
  return anyExists !== undefined && isObject(value) && hasOwn(value, namespaceSlot);
}
