import { append, call, define, isObject, keep, kept, wellKnownSymbol } from "morph:intrinsics";
import {
  morph_table_clear,
  morph_table_delete,
  morph_table_get,
  morph_table_has,
  morph_table_key_at,
  morph_table_new,
  morph_table_next,
  morph_table_set,
  morph_table_size,
  morph_table_value_at,
  morph_throw_type_error,
} from "morph:runtime";
import { describe, requireCallable } from "../protocols/coercion.ts";
import { iterator, species, toStringTag } from "../symbol/symbol.ts";
import { KeyCursor, MapIterator, PairCursor, ValueCursor } from "./table_iterators.ts";

export const mapTable = wellKnownSymbol("#table");

export function requireEntry(entry: unknown): any {
  if (isObject(entry)) return entry;
  return morph_throw_type_error(`Iterator value ${describe(entry)} is not an entry object`);
}

/** A table stores -0 as 0, and analysis must hear of the key that will come back. */
export function canonicalKey(key: unknown): unknown {
  return typeof key === "number" ? key + 0 : key;
}

function store(map: any, key: unknown, value: unknown): void {
  const stored = canonicalKey(key);
  morph_table_set(map[mapTable], stored, value);
  keep(map, "key", stored);
  keep(map, "value", value);
}

export class Map {
  constructor(entries?: any) {
    define(this, mapTable, morph_table_new(), 1);
    if (entries === undefined || entries === null) return;
    const set = requireCallable(this.set);
    for (const item of entries) {
      const entry = requireEntry(item);
      call(set, this, entry[0], entry[1]);
    }
  }

  static groupBy(items: Iterable<unknown>, classify: unknown): Map {
    const keyOf = requireCallable(classify);
    const groups: any = new Map();
    let index = 0;
    for (const item of items) {
      const key = keyOf(item, index++);
      const group = morph_table_get(groups[mapTable], key);
      if (group === undefined) store(groups, key, [item]);
      else append(kept<unknown[]>(groups, "value", group), item);
    }
    return groups;
  }

  static get [species](): unknown {
    return this;
  }

  get(this: any, key: unknown): unknown {
    const found = morph_table_get(this[mapTable], key);
    return found === undefined ? undefined : kept(this, "value", found);
  }

  set(key: unknown, value: unknown): this {
    store(this, key, value);
    return this;
  }

  has(this: any, key: unknown): boolean {
    return morph_table_has(this[mapTable], key);
  }

  delete(this: any, key: unknown): boolean {
    return morph_table_delete(this[mapTable], key);
  }

  clear(this: any): void {
    morph_table_clear(this[mapTable]);
  }

  entries(this: any): object {
    return new MapIterator(new PairCursor(this, this[mapTable]));
  }

  forEach(this: any, callback: unknown, receiver?: unknown): void {
    const table = this[mapTable];
    const visit = requireCallable(callback);
    for (let serial = morph_table_next(table, -1); serial >= 0; serial = morph_table_next(table, serial)) {
      const key = kept(this, "key", morph_table_key_at(table, serial));
      const value = kept(this, "value", morph_table_value_at(table, serial));
      call(visit, receiver, value, key, this);
    }
  }

  keys(this: any): object {
    return new MapIterator(new KeyCursor(this, this[mapTable]));
  }

  get size(): number {
    return morph_table_size((this as any)[mapTable]);
  }

  values(this: any): object {
    return new MapIterator(new ValueCursor(this, this[mapTable]));
  }

  getOrInsert(this: any, key: unknown, value: unknown): unknown {
    const table = this[mapTable];
    if (morph_table_has(table, key)) return kept(this, "value", morph_table_get(table, key));
    store(this, key, value);
    return value;
  }

  getOrInsertComputed(this: any, key: unknown, callback: unknown): unknown {
    const table = this[mapTable];
    const compute = requireCallable(callback);
    if (morph_table_has(table, key)) return kept(this, "value", morph_table_get(table, key));
    const value = compute(canonicalKey(key));
    store(this, key, value);
    return value;
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "Map";
  /** @prototype */
  [iterator] = Map.prototype.entries;
}
