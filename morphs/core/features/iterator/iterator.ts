import { append, argumentCount, isObject } from "morph:intrinsics";
import { morph_throw_range_error, morph_throw_type_error } from "morph:runtime";
import {
  type Callback,
  describe,
  requireCallable,
  throwNotCallable,
  toIntegerOrInfinity,
} from "../protocols/coercion.ts";
import { abortIterator } from "../protocols/cursors.ts";
import { iterator, toStringTag } from "../symbol/symbol.ts";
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

export class Iterator {
  constructor() {
    if (new.target === Iterator) morph_throw_type_error("Abstract class Iterator not directly constructable");
  }

  static from(source: unknown): object {
    if (typeof source !== "string" && !isObject(source)) morph_throw_type_error("Iterator.from called on non-object");
    const target = iteratorOfFlattenable(source);
    return target instanceof Iterator ? target : new WrappedIterator(target);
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
    return new IteratorHelper(target, mapped(target, requireCallback(target, mapper)));
  }

  filter(predicate: unknown): object {
    const target = requireReceiver(this, "filter");
    return new IteratorHelper(target, filtered(target, requireCallback(target, predicate)));
  }

  take(limit: unknown): object {
    const target = requireReceiver(this, "take");
    return new IteratorHelper(target, taken(target, requireCount(target, limit)));
  }

  drop(limit: unknown): object {
    const target = requireReceiver(this, "drop");
    return new IteratorHelper(target, dropped(target, requireCount(target, limit)));
  }

  flatMap(mapper: unknown): object {
    const target = requireReceiver(this, "flatMap");
    return new IteratorHelper(target, flattened(target, requireCallback(target, mapper)));
  }

  [iterator](): any {
    return this;
  }

  /** @prototype */
  [toStringTag] = "Iterator";
}
