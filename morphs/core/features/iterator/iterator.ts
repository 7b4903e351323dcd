import { append, argumentCount, call, define, isObject } from "morph:intrinsics";
import { morph_throw_range_error, morph_throw_type_error } from "morph:runtime";
import {
  type Callback,
  constructorKey,
  describe,
  requireCallable,
  throwNotCallable,
  toIntegerOrInfinity,
} from "../protocols/coercion.ts";
import { abortIterator } from "../protocols/cursors.ts";
import { dispose, iterator, toStringTag } from "../symbol/symbol.ts";
import {
  IteratorHelper,
  WrappedIterator,
  concatenated,
  direct,
  dropped,
  filtered,
  flattened,
  iteratorOfFlattenable,
  mapped,
  taken,
} from "./helpers.ts";

function requireReceiver(receiver: unknown, method: string): object {
  if (isObject(receiver)) return receiver;
  return morph_throw_type_error(`Iterator.prototype.${method} called on non-object`);
}

/** A bad argument closes the iterator. */
function requireCallback(target: object, callback: unknown): Callback {
  if (typeof callback === "function") return callback as Callback;
  abortIterator(target);
  return throwNotCallable(callback);
}

function requireCount(target: object, limit: unknown): number {
  try {
    const number = +(limit as number);
    if (!(number > -1)) morph_throw_range_error(`${describe(limit)} must be positive`);
    return toIntegerOrInfinity(number);
  } catch (error) {
    abortIterator(target);
    throw error;
  }
}

/** Assigns as if `Iterator.prototype` had a writable property, but never to that object itself. */
function shadow(receiver: unknown, key: PropertyKey, value: unknown): void {
  if (!isObject(receiver) || receiver === Iterator.prototype) {
    morph_throw_type_error(`Cannot assign to read only property '${describe(key)}' of ${describe(receiver)}`);
  }
  define(receiver, key, value, 7);
}

export class Iterator {
  constructor() {
    if (new.target === Iterator) morph_throw_type_error("Abstract class Iterator not directly constructable");
  }

  static from(source: unknown): object {
    if (typeof source !== "string" && !isObject(source)) morph_throw_type_error("Iterator.from called on non-object");
    const target = iteratorOfFlattenable(source);
    const wrapped = new WrappedIterator(target);
    return target instanceof Iterator ? target : wrapped;
  }

  static concat(...iterables: any[]): object {
    const methods: Callback[] = [];
    for (const iterable of iterables) {
      if (!isObject(iterable)) morph_throw_type_error("Iterator.concat called on non-object");
      append(methods, requireCallable((iterable as any)[iterator]));
    }
    return new IteratorHelper(undefined, concatenated(iterables, methods));
  }

  reduce(reducer: unknown, initial?: unknown): unknown {
    const target = requireReceiver(this, "reduce");
    const combine = requireCallback(target, reducer);
    let started = argumentCount() > 1;
    let total = initial;
    let index = 0;
    for (const value of direct(target)) {
      total = started ? combine(total, value, index) : value;
      started = true;
      index++;
    }
    if (!started) morph_throw_type_error("Reduce of a done iterator with no initial value");
    return total;
  }

  toArray(): unknown[] {
    return [...direct(requireReceiver(this, "toArray"))];
  }

  forEach(callback: unknown): void {
    const target = requireReceiver(this, "forEach");
    const visit = requireCallback(target, callback);
    let index = 0;
    for (const value of direct(target)) visit(value, index++);
  }

  some(predicate: unknown): boolean {
    const target = requireReceiver(this, "some");
    const test = requireCallback(target, predicate);
    let index = 0;
    for (const value of direct(target)) if (test(value, index++)) return true;
    return false;
  }

  every(predicate: unknown): boolean {
    const target = requireReceiver(this, "every");
    const test = requireCallback(target, predicate);
    let index = 0;
    for (const value of direct(target)) if (!test(value, index++)) return false;
    return true;
  }

  find(predicate: unknown): unknown {
    const target = requireReceiver(this, "find");
    const test = requireCallback(target, predicate);
    let index = 0;
    for (const value of direct(target)) if (test(value, index++)) return value;
    return undefined;
  }

  map(mapper: unknown): object {
    const target = requireReceiver(this, "map");
    const convert = requireCallback(target, mapper);
    return new IteratorHelper(target, mapped(direct(target), convert));
  }

  filter(predicate: unknown): object {
    const target = requireReceiver(this, "filter");
    const test = requireCallback(target, predicate);
    return new IteratorHelper(target, filtered(direct(target), test));
  }

  take(limit: unknown): object {
    const target = requireReceiver(this, "take");
    const count = requireCount(target, limit);
    return new IteratorHelper(target, taken(direct(target), count));
  }

  drop(limit: unknown): object {
    const target = requireReceiver(this, "drop");
    const count = requireCount(target, limit);
    return new IteratorHelper(target, dropped(direct(target), count));
  }

  flatMap(mapper: unknown): object {
    const target = requireReceiver(this, "flatMap");
    const convert = requireCallback(target, mapper);
    return new IteratorHelper(target, flattened(direct(target), convert));
  }

  [iterator](): any {
    return this;
  }

  [dispose](this: any): void {
    const method = this.return;
    if (method !== undefined && method !== null) call(requireCallable(method), this);
  }

  get [constructorKey](): unknown {
    return Iterator;
  }

  set [constructorKey](value: unknown) {
    shadow(this, constructorKey, value);
  }

  get [toStringTag](): string {
    return "Iterator";
  }

  set [toStringTag](value: string) {
    shadow(this, toStringTag, value);
  }
}
