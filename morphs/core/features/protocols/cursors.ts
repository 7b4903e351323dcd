// Iteration without result objects.

import { call, codeUnit, elementAt, isObject } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import { describe, requireCallable } from "./coercion.ts";

export interface Cursor {
  /** Moves to the next value. Once false, it stays false. */
  advance(): boolean;
  /** Only directly after `advance` gave true. */
  current(): any;
}

export interface Step {
  value: any;
  done: boolean;
}

/** One call of a built-in iterator's `next`. */
export function step(cursor: Cursor): Step {
  if (cursor.advance()) return { value: cursor.current(), done: false };
  return { value: undefined, done: true };
}

export function requireStep(result: unknown): Step {
  if (isObject(result)) return result as Step;
  return morph_throw_type_error(`Iterator result ${describe(result)} is not an object`);
}

export function closeIterator(target: any): void {
  const method = target.return;
  if (method !== undefined && method !== null) requireStep(call(requireCallable(method), target));
}

/** Closes an iterator on the way out of an exception. */
export function abortIterator(target: unknown): void {
  try {
    closeIterator(target);
  } catch {
    // The exception that ended the iteration wins.
  }
}

/** Drives any iterator. One that throws counts as finished, and is not closed. */
export class ProtocolCursor implements Cursor {
  #target: object;
  #next: unknown;
  #result: Step | undefined = undefined;
  #finished: boolean = false;

  constructor(target: object, next: unknown) {
    this.#target = target;
    this.#next = next;
  }

  advance(): boolean {
    if (this.#finished) return false;
    this.#finished = true;
    const result = requireStep(call(requireCallable(this.#next), this.#target));
    if (result.done) return false;
    this.#result = result;
    this.#finished = false;
    return true;
  }

  current(): any {
    this.#finished = true;
    const value = this.#result!.value;
    this.#finished = false;
    return value;
  }

  close(): void {
    if (this.#finished) return;
    this.#finished = true;
    closeIterator(this.#target);
  }

  abort(): void {
    if (this.#finished) return;
    this.#finished = true;
    abortIterator(this.#target);
  }
}

/** Visits code points. */
export class StringCursor implements Cursor {
  #text: string;
  #start: number = 0;
  #end: number = 0;

  constructor(text: string) {
    this.#text = text;
  }

  advance(): boolean {
    const text = this.#text;
    const start = this.#end;
    if (start >= text.length) return false;
    const isPair =
      (codeUnit(text, start) & 0xfc00) === 0xd800 &&
      start + 1 < text.length &&
      (codeUnit(text, start + 1) & 0xfc00) === 0xdc00;
    this.#start = start;
    this.#end = isPair ? start + 2 : start + 1;
    return true;
  }

  current(): string {
    const start = this.#start;
    const first = elementAt(this.#text, start);
    return this.#end === start + 1 ? first : first + elementAt(this.#text, start + 1);
  }
}
