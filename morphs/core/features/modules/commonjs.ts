import { createObject, define, getOwn, isObject } from "morph:intrinsics";
import { morph_own_keys } from "morph:runtime";
import { isEnumerable } from "../object/properties.ts";
import { toStringTag } from "../symbol/symbol.ts";

export function codedError(message: string, code: string): Error {
  const error = new Error(message);
  define(error, "code", code, 7);
  return error;
}

export function throwNotFound(specifier: string, code: string): never {
  throw codedError(`Cannot find module '${specifier}'`, code);
}

export function throwUnavailable(message: string): never {
  throw new Error(message);
}

export function throwSyntaxError(message: string): never {
  throw new SyntaxError(message);
}

export function requireFunction(main: object | undefined): object {
  const require = (specifier: unknown): never => {
    const message = `Cannot find module '${specifier}': Morph compiles only direct calls of require with a literal`;
    throw codedError(message, "MODULE_NOT_FOUND");
  };
  define(require, "main", main, 7);
  return require;
}

export function namespaceOf(exported: unknown, hasNames: boolean): object {
  const names = ["default"];
  if (hasNames) names.push("module.exports");
  if (hasNames && isObject(exported)) {
    for (const name of morph_own_keys(exported)) {
      if (!names.includes(name) && (name === "__esModule" || isEnumerable(exported, name))) names.push(name);
    }
  }
  const namespace = createObject(null);
  for (const name of names.sort()) {
    const isWhole = name === "default" || name === "module.exports";
    define(namespace, name, isWhole ? exported : getOwn(exported, name), 2);
  }
  define(namespace, toStringTag, "Module", 0);
  return namespace;
}
