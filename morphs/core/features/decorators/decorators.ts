import { call, createObject, define, isObject } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import type { Callback } from "../protocols/coercion.ts";

interface Member {
  kind: "method" | "getter" | "setter" | "field" | "accessor";
  name: PropertyKey;
  /** For a private member, the private name that its owners have. */
  key: PropertyKey;
  isStatic: boolean;
  isPrivate: boolean;
  decorators: any[];
}

interface Field {
  /** Each turns the initial value into another. */
  converters: Callback[];
  added: Callback[];
}

interface Decoration {
  metadata: object;
  fields: Field[];
  addedToInstance: Callback[];
  addedToStatics: Callback[];
  addedToClass: Callback[];
}

/** Node has no `Symbol.metadata`, so programs supply it, or agree on a registered symbol. */
function metadataKey(): symbol {
  return (Symbol as any).metadata ?? Symbol.for("Symbol.metadata");
}

export function start(parent: any): Decoration {
  const inherited = parent[metadataKey()];
  const metadata = createObject(isObject(inherited) ? inherited : null);
  return { metadata, fields: [], addedToInstance: [], addedToStatics: [], addedToClass: [] };
}

function requireFunction(value: unknown): Callback {
  return typeof value === "function" ? (value as Callback) : morph_throw_type_error("Function expected");
}

/** Calls the last decorator first. `take` gets each result that is not `undefined`. */
function applyAll(
  decorators: any[],
  added: Callback[],
  describe: () => object,
  current: () => unknown,
  take: (result: any) => void,
): void {
  for (let index = decorators.length - 2; index >= 0; index -= 2) {
    let isOver = false;
    const addInitializer = (initializer: unknown): void => {
      if (isOver) morph_throw_type_error("Cannot add initializers after decoration has completed");
      added.push(requireFunction(initializer));
    };
    const context = { ...describe(), addInitializer };
    const result = call(decorators[index], decorators[index + 1], current(), context);
    isOver = true;
    if (result !== undefined) take(result);
  }
}

function contextOf(decoration: Decoration, member: Member, current: () => any): object {
  const { kind, key, isPrivate } = member;
  const isBranded = isPrivate && kind !== "field";
  const get = (owner: any): unknown => {
    const value = owner[key];
    if (!isBranded) return value;
    return kind === "getter" ? call(current(), owner) : current();
  };
  const set = (owner: any, value: unknown): void => {
    if (!isBranded) owner[key] = value;
    else if (owner[key]) call(current(), owner, value);
  };
  const access: Record<string, unknown> = { has: (owner: any): boolean => key in owner };
  if (kind !== "setter") access.get = get;
  if (kind !== "method" && kind !== "getter") access.set = set;
  const name = typeof member.name === "symbol" ? member.name : `${member.name}`;
  return { kind, name, static: member.isStatic, private: isPrivate, access, metadata: decoration.metadata };
}

export function decorateMethod(decoration: Decoration, member: Member, method: Callback): Callback {
  const added = member.isStatic ? decoration.addedToStatics : decoration.addedToInstance;
  const current = (): Callback => method;
  const describe = (): object => contextOf(decoration, member, current);
  applyAll(member.decorators, added, describe, current, (result) => {
    method = requireFunction(result);
  });
  return method;
}

function newField(decoration: Decoration, index: number): Field {
  return (decoration.fields[index] = { converters: [], added: [] });
}

export function decorateField(decoration: Decoration, member: Member, index: number): void {
  const field = newField(decoration, index);
  const current = (): undefined => undefined;
  const describe = (): object => contextOf(decoration, member, current);
  applyAll(member.decorators, field.added, describe, current, (result) => {
    field.converters.unshift(requireFunction(result));
  });
}

export function decorateAccessor(
  decoration: Decoration,
  member: Member,
  index: number,
  get: Callback,
  set: Callback,
): object {
  const field = newField(decoration, index);
  const current = (): object => ({ get, set });
  const describe = (): object => contextOf(decoration, member, current);
  applyAll(member.decorators, field.added, describe, current, (result) => {
    if (typeof result !== "object" || result === null) morph_throw_type_error("Object expected");
    if (result.get !== undefined) get = requireFunction(result.get);
    if (result.set !== undefined) set = requireFunction(result.set);
    if (result.init !== undefined) field.converters.unshift(requireFunction(result.init));
  });
  return current();
}

export function decorateClass(decoration: Decoration, decorators: any[], name: unknown, subject: any): unknown {
  const describe = (): object => ({ kind: "class", name, metadata: decoration.metadata });
  const current = (): unknown => subject;
  applyAll(decorators, decoration.addedToClass, describe, current, (result) => {
    // Compiled code relies on what a class declaration binds having a prototype.
    if (!isObject(requireFunction(result).prototype)) morph_throw_type_error("Constructor expected");
    subject = result;
  });
  define(subject, metadataKey(), decoration.metadata, 7);
  return subject;
}

export function initialValue(decoration: Decoration, index: number, owner: object, value: unknown): unknown {
  for (const convert of decoration.fields[index].converters) value = call(convert, owner, value);
  return value;
}

function runAll(initializers: Callback[], owner: object): void {
  for (const initializer of initializers) call(initializer, owner);
}

export function finishField(decoration: Decoration, index: number, owner: object): void {
  runAll(decoration.fields[index].added, owner);
}

export function finishMethods(decoration: Decoration, isStatic: boolean, owner: object): void {
  runAll(isStatic ? decoration.addedToStatics : decoration.addedToInstance, owner);
}

export function finishClass(decoration: Decoration, subject: object): void {
  runAll(decoration.addedToClass, subject);
}
