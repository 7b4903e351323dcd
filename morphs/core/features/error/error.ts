import { define, hasOwn, isObject } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import { describe, throwIncompatibleReceiver } from "../protocols/coercion.ts";
import { getPrepare, prepareStack, setPrepare } from "./call_sites.ts";

function headline(name: unknown, message: unknown): string {
  const nameText = name === undefined ? "Error" : `${name}`;
  const messageText = message === undefined ? "" : `${message}`;
  if (nameText === "") return messageText;
  return messageText === "" ? nameText : `${nameText}: ${messageText}`;
}

/** The runtime makes errors too, so the mark of one is the `stack` that it has from birth. */
export function isError(value: unknown): boolean {
  return value instanceof Error && hasOwn(value, "stack");
}

/** @callable */
export class Error {
  static stackTraceLimit: number = 10;

  /** @prototype */
  name: string = "Error";
  /** @prototype */
  message: string = "";

  constructor(message: unknown, options?: any) {
    if (new.target === undefined) return new Error(message, options);
    const text = message === undefined ? undefined : `${message}`;
    const prototype = new.target.prototype;
    define(this, "stack", headline(prototype.name, text ?? prototype.message), 5);
    if (text !== undefined) define(this, "message", text, 5);
    if (isObject(options) && "cause" in options) define(this, "cause", options.cause, 5);
    if (prepareStack !== undefined) prepareStack(this);
  }

  /** @ifNamed */
  static get prepareStackTrace(): unknown {
    return getPrepare();
  }

  /** @ifNamed */
  static set prepareStackTrace(value: unknown) {
    setPrepare(value);
  }

  static captureStackTrace(target: any, _above: unknown): void {
    if (!isObject(target)) morph_throw_type_error(`Invalid argument ${describe(target)}`);
    const error: any = target;
    define(error, "stack", headline(error.name, error.message), 5);
    if (prepareStack !== undefined) prepareStack(error);
  }

  static isError(value: unknown): boolean {
    return isError(value);
  }

  toString(this: any): string {
    if (!isObject(this)) return throwIncompatibleReceiver("Error.prototype.toString", this);
    const error: any = this;
    return headline(error.name, error.message);
  }
}

/** @callable */
export class EvalError extends Error {
  /** @prototype */
  name: string = "EvalError";
  /** @prototype */
  message: string = "";

  constructor(message: unknown, options?: unknown) {
    if (new.target === undefined) return new EvalError(message, options);
    super(message, options);
  }
}

/** @callable */
export class RangeError extends Error {
  /** @prototype */
  name: string = "RangeError";
  /** @prototype */
  message: string = "";

  constructor(message: unknown, options?: unknown) {
    if (new.target === undefined) return new RangeError(message, options);
    super(message, options);
  }
}

/** @callable */
export class ReferenceError extends Error {
  /** @prototype */
  name: string = "ReferenceError";
  /** @prototype */
  message: string = "";

  constructor(message: unknown, options?: unknown) {
    if (new.target === undefined) return new ReferenceError(message, options);
    super(message, options);
  }
}

/** @callable */
export class SyntaxError extends Error {
  /** @prototype */
  name: string = "SyntaxError";
  /** @prototype */
  message: string = "";

  constructor(message: unknown, options?: unknown) {
    if (new.target === undefined) return new SyntaxError(message, options);
    super(message, options);
  }
}

/** @callable */
export class TypeError extends Error {
  /** @prototype */
  name: string = "TypeError";
  /** @prototype */
  message: string = "";

  constructor(message: unknown, options?: unknown) {
    if (new.target === undefined) return new TypeError(message, options);
    super(message, options);
  }
}

/** @callable */
export class URIError extends Error {
  /** @prototype */
  name: string = "URIError";
  /** @prototype */
  message: string = "";

  constructor(message: unknown, options?: unknown) {
    if (new.target === undefined) return new URIError(message, options);
    super(message, options);
  }
}

/** @callable */
export class AggregateError extends Error {
  /** @prototype */
  name: string = "AggregateError";
  /** @prototype */
  message: string = "";

  constructor(errors: Iterable<unknown>, message: unknown, options?: unknown) {
    if (new.target === undefined) return new AggregateError(errors, message, options);
    super(message, options);
    define(this, "errors", [...errors], 5);
  }
}
