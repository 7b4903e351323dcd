// The lazy iterators that `Iterator`'s methods return.

import { call, elementAt, isObject } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import { type Callback, requireCallable } from "../protocols/coercion.ts";
import { type Step, closeIterator } from "../protocols/cursors.ts";
import { iterator, toStringTag } from "../symbol/symbol.ts";
import { Iterator } from "./iterator.ts";

/** Lets for-of drive an iterator that need not be iterable itself. */
class Direct {
  #target: unknown;

  constructor(target: unknown) {
    this.#target = target;
  }

  [iterator](): unknown {
    return this.#target;
  }
}

export function direct(target: unknown): Iterable<unknown> {
  return new Direct(target) as any;
}

/** The iterator of an iterable, or the value itself if it is a bare iterator. */
export function iteratorOfFlattenable(source: any): object {
  const method = source[iterator];
  const target = method === undefined || method === null ? source : call(requireCallable(method), source);
  if (isObject(target)) return target;
  return morph_throw_type_error("Result of the Symbol.iterator method is not an object");
}

export function* mapped(target: object, mapper: Callback): Generator<unknown> {
  let index = 0;
  for (const value of direct(target)) yield mapper(value, index++);
}

export function* filtered(target: object, test: Callback): Generator<unknown> {
  let index = 0;
  for (const value of direct(target)) if (test(value, index++)) yield value;
}

export function* taken(target: object, count: number): Generator<unknown> {
  if (count === 0) return closeIterator(target);
  let given = 0;
  for (const value of direct(target)) {
    yield value;
    if (++given >= count) return;
  }
}

export function* dropped(target: object, count: number): Generator<unknown> {
  let seen = 0;
  for (const value of direct(target)) if (seen++ >= count) yield value;
}

export function* flattened(target: object, mapper: Callback): Generator<unknown> {
  let index = 0;
  for (const value of direct(target)) {
    const inner = mapper(value, index++);
    if (!isObject(inner)) morph_throw_type_error("Iterator.prototype.flatMap called on non-object");
    for (const item of direct(iteratorOfFlattenable(inner))) yield item;
  }
}

export function* concatenated(iterables: unknown[], methods: Callback[]): Generator<unknown> {
  for (let index = 0; index < methods.length; index++) {
    for (const item of direct(call(elementAt(methods, index), elementAt(iterables, index)))) yield item;
  }
}

/** @name Object */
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

  /** @prototype */
  [toStringTag] = "Iterator Helper";
}

/** @name Object */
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
