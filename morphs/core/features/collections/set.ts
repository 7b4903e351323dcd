import { call, define, isObject, keep, kept, wellKnownSymbol } from "morph:intrinsics";
import {
  morph_table_clear,
  morph_table_delete,
  morph_table_has,
  morph_table_key_at,
  morph_table_new,
  morph_table_next,
  morph_table_set,
  morph_table_size,
  morph_throw_range_error,
  morph_throw_type_error,
} from "morph:runtime";
import { direct } from "../iterator/helpers.ts";
import { type Callback, requireCallable, toIntegerOrInfinity } from "../protocols/coercion.ts";
import { iterator, species, toStringTag } from "../symbol/symbol.ts";
import { canonicalKey } from "./map.ts";
import { DoubledKeyCursor, KeyCursor, SetIterator } from "./table_iterators.ts";

export const setTable = wellKnownSymbol("#table");

function insert(set: any, key: unknown): void {
  const stored = canonicalKey(key);
  morph_table_set(set[setTable], stored, undefined);
  keep(set, "key", stored);
}

function copyOf(set: any): any {
  const copy = new Set();
  const cursor = new KeyCursor(set, set[setTable]);
  while (cursor.advance()) insert(copy, cursor.current());
  return copy;
}

/** The argument of a set operation: anything with `size`, `has` and `keys`. */
class SetLike {
  size: number;
  #source: object;
  #has: Callback;
  #keys: Callback;

  constructor(other: any, method: string) {
    if (!isObject(other)) morph_throw_type_error(`Set.prototype.${method} argument must be an object`);
    const source: any = other;
    const size = +source.size;
    if (size !== size) morph_throw_type_error("The .size property is NaN");
    if (size <= -1) morph_throw_range_error(`'${size}' is an invalid size`);
    this.size = toIntegerOrInfinity(size);
    this.#source = source;
    this.#has = requireCallable(source.has);
    this.#keys = requireCallable(source.keys);
  }

  has(key: unknown): boolean {
    return !!call(this.#has, this.#source, key);
  }

  keys(): Iterable<unknown> {
    return direct(call(this.#keys, this.#source));
  }
}

export class Set {
  constructor(values?: any) {
    define(this, setTable, morph_table_new(), 1);
    if (values === undefined || values === null) return;
    const add = requireCallable(this.add);
    for (const value of values) call(add, this, value);
  }

  static get [species](): unknown {
    return this;
  }

  has(this: any, key: unknown): boolean {
    return morph_table_has(this[setTable], key);
  }

  add(key: unknown): this {
    insert(this, key);
    return this;
  }

  delete(this: any, key: unknown): boolean {
    return morph_table_delete(this[setTable], key);
  }

  clear(this: any): void {
    morph_table_clear(this[setTable]);
  }

  entries(this: any): object {
    return new SetIterator(new DoubledKeyCursor(this, this[setTable]));
  }

  forEach(this: any, callback: unknown, receiver?: unknown): void {
    const table = this[setTable];
    const visit = requireCallable(callback);
    for (let serial = morph_table_next(table, -1); serial >= 0; serial = morph_table_next(table, serial)) {
      const key = kept(this, "key", morph_table_key_at(table, serial));
      call(visit, receiver, key, key, this);
    }
  }

  get size(): number {
    return morph_table_size((this as any)[setTable]);
  }

  values(this: any): object {
    return new SetIterator(new KeyCursor(this, this[setTable]));
  }

  /** @prototype */
  keys = Set.prototype.values;

  union(this: any, operand: unknown): Set {
    const keys = new SetLike(operand, "union").keys();
    const result = copyOf(this);
    for (const key of keys) insert(result, key);
    return result;
  }

  intersection(this: any, operand: unknown): Set {
    const table = this[setTable];
    const other = new SetLike(operand, "intersection");
    const result = new Set();
    if (morph_table_size(table) <= other.size) {
      const cursor = new KeyCursor(this, table);
      while (cursor.advance()) {
        const key = cursor.current();
        if (other.has(key)) insert(result, key);
      }
    } else {
      for (const key of other.keys()) if (morph_table_has(table, key)) insert(result, key);
    }
    return result;
  }

  difference(this: any, operand: unknown): Set {
    const other = new SetLike(operand, "difference");
    const result = copyOf(this);
    const table = result[setTable];
    if (morph_table_size(table) <= other.size) {
      const cursor = new KeyCursor(result, table);
      while (cursor.advance()) {
        const key = cursor.current();
        if (other.has(key)) morph_table_delete(table, key);
      }
    } else {
      for (const key of other.keys()) morph_table_delete(table, key);
    }
    return result;
  }

  symmetricDifference(this: any, operand: unknown): Set {
    const table = this[setTable];
    const keys = new SetLike(operand, "symmetricDifference").keys();
    const result = copyOf(this);
    for (const key of keys) {
      if (morph_table_has(table, key)) morph_table_delete(result[setTable], key);
      else insert(result, key);
    }
    return result;
  }

  isSubsetOf(this: any, operand: unknown): boolean {
    const table = this[setTable];
    const other = new SetLike(operand, "isSubsetOf");
    if (morph_table_size(table) > other.size) return false;
    const cursor = new KeyCursor(this, table);
    while (cursor.advance()) if (!other.has(cursor.current())) return false;
    return true;
  }

  isSupersetOf(this: any, operand: unknown): boolean {
    const table = this[setTable];
    const other = new SetLike(operand, "isSupersetOf");
    if (morph_table_size(table) < other.size) return false;
    for (const key of other.keys()) if (!morph_table_has(table, key)) return false;
    return true;
  }

  isDisjointFrom(this: any, operand: unknown): boolean {
    const table = this[setTable];
    const other = new SetLike(operand, "isDisjointFrom");
    if (morph_table_size(table) <= other.size) {
      const cursor = new KeyCursor(this, table);
      while (cursor.advance()) if (other.has(cursor.current())) return false;
    } else {
      for (const key of other.keys()) if (morph_table_has(table, key)) return false;
    }
    return true;
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "Set";
  /** @prototype */
  [iterator] = Set.prototype.values;
}
