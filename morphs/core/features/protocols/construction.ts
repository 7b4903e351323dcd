// How built-ins make instances of their subclasses.

import { isObject, setPrototype } from "morph:intrinsics";
import { morph_is_constructor, morph_throw_type_error } from "morph:runtime";
import { species } from "../symbol/symbol.ts";
import { describe } from "./coercion.ts";

/** The class of the objects that `instance`'s methods derive from it. */
export function speciesOf(instance: any, base: unknown): any {
  return speciesFrom(instance.constructor, base);
}

export function requireConstructor(value: unknown): any {
  return morph_is_constructor(value) ? value : morph_throw_type_error(`${describe(value)} is not a constructor`);
}

/** The same, from an instance's `constructor`. */
export function speciesFrom(owner: unknown, base: unknown): any {
  if (owner === undefined) return base;
  if (!isObject(owner)) return morph_throw_type_error("The .constructor property is not an object");
  const chosen = (owner as any)[species];
  if (chosen === base || chosen === undefined || chosen === null) return base;
  if (morph_is_constructor(chosen)) return chosen;
  return morph_throw_type_error("object.constructor[Symbol.species] is not a constructor");
}

/** For a constructor that returns an exotic object in place of `this`. */
export function inheritFrom(instance: object, subclass: any): void {
  const prototype = subclass.prototype;
  if (isObject(prototype)) setPrototype(instance, prototype);
}
