// The lazy iterators that `Iterator`'s methods return.

import { call, elementAt, isObject } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import { type Callback, requireCallable } from "../protocols/coercion.ts";
import { type Step, closeIterator } from "../protocols/cursors.ts";
import { callIteratorMethod } from "../protocols/iteration.ts";
import { iterator, toStringTag } from "../symbol/symbol.ts";
import { Iterator } from "./iterator.ts";

/** Lets for-of drive an iterator that need not be iterable itself, with the `next` that it has now. */
export class Direct {
  target: object;
  next: unknown;

  constructor(target: any) {
    this.target = target;
    this.next = target.next;
  }

  /** For-of knows this method, and takes the fields instead of calling it. */
  [iterator](): unknown {
    return this.target;
  }
}

export type Source = Direct & Iterable<unknown>;

export function direct(target: unknown): Source {
  return new Direct(target) as any;
}

/** The iterator of an iterable, or the value itself if it is a bare iterator. */
export function iteratorOfFlattenable(source: any): object {
  const method = source[iterator];
  const target = method === undefined || method === null ? source : call(requireCallable(method), source);
  if (isObject(target)) return target;
  return morph_throw_type_error("Result of the Symbol.iterator method is not an object");
}

export function* mapped(source: Source, mapper: Callback): Generator<unknown> {
  let index = 0;
  for (const value of source) yield mapper(value, index++);
}

export function* filtered(source: Source, test: Callback): Generator<unknown> {
  let index = 0;
  for (const value of source) if (test(value, index++)) yield value;
}

export function* taken(source: Source, count: number): Generator<unknown> {
  if (count === 0) return closeIterator(source.target);
  let given = 0;
  for (const value of source) {
    yield value;
    if (++given >= count) return;
  }
}

export function* dropped(source: Source, count: number): Generator<unknown> {
  let seen = 0;
  for (const value of source) if (seen++ >= count) yield value;
}

export function* flattened(source: Source, mapper: Callback): Generator<unknown> {
  let index = 0;
  for (const value of source) {
    const inner = mapper(value, index++);
    if (!isObject(inner)) morph_throw_type_error("Iterator.prototype.flatMap called on non-object");
    for (const item of direct(iteratorOfFlattenable(inner))) yield item;
  }
}

export function* concatenated(iterables: unknown[], methods: Callback[]): Generator<unknown> {
  for (let index = 0; index < methods.length; index++) {
    for (const item of direct(callIteratorMethod(elementAt(iterables, index), elementAt(methods, index)))) yield item;
  }
}

/** @anonymous */
export class IteratorHelper extends Iterator {
  /** What `return` must close while `#steps` has not started, and so cannot. */
  #unopened: object | undefined;
  #steps: Generator<unknown>;

  constructor(target: object | undefined, steps: Generator<unknown>) {
    super();
    this.#unopened = target;
    this.#steps = steps;
  }

  next(): Step {
    this.#unopened = undefined;
    return this.#steps.next() as Step;
  }

  return(): Step {
    const unopened = this.#unopened;
    this.#unopened = undefined;
    const result = this.#steps.return(undefined) as Step;
    if (unopened !== undefined) closeIterator(unopened);
    return result;
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "Iterator Helper";
}

/** @anonymous */
export class WrappedIterator extends Iterator {
  #target: any;
  #next: unknown;

  constructor(target: any) {
    super();
    this.#target = target;
    this.#next = target.next;
  }

  next(): Step {
    return call(requireCallable(this.#next), this.#target);
  }

  return(): Step {
    const method = this.#target.return;
    if (method === undefined || method === null) return { value: undefined, done: true };
    return call(requireCallable(method), this.#target);
  }
}
