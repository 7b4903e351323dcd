import { call, define, isObject, keep, kept, wellKnownSymbol } from "morph:intrinsics";
import {
  morph_symbol_is_registered,
  morph_table_delete,
  morph_table_get,
  morph_table_has,
  morph_table_key_at,
  morph_table_next,
  morph_table_set,
  morph_throw_type_error,
  morph_weak_before_addition,
  morph_weak_table_new,
} from "morph:runtime";
import { requireEntry } from "../collections/map.ts";
import { checkWhenIdle } from "../promise/jobs.ts";
import { describe, requireCallable } from "../protocols/coercion.ts";
import { toStringTag } from "../symbol/symbol.ts";

const mapTable = wellKnownSymbol("#weakMap");
const setTable = wellKnownSymbol("#weakSet");
const referenceTable = wellKnownSymbol("#weakRef");
/** A reference's target, from its use until the jobs have run out. */
const pinned = wellKnownSymbol("#pinned");

export function canBeHeldWeakly(value: unknown): boolean {
  return isObject(value) || (typeof value === "symbol" && !morph_symbol_is_registered(value));
}

function requireMapKey(key: unknown): void {
  if (!canBeHeldWeakly(key)) morph_throw_type_error("Invalid value used as weak map key");
}

export function insert(holder: object, table: unknown, key: unknown, value: unknown): void {
  morph_weak_before_addition();
  morph_table_set(table, key, value);
  keep(holder, "key", key);
  keep(holder, "value", value);
}

export class WeakMap {
  constructor(entries?: any) {
    const table = morph_weak_table_new();
    define(this, mapTable, table, 1);
    if (entries === undefined || entries === null) return;
    const set = requireCallable(this.set);
    for (const item of entries) {
      const entry = requireEntry(item);
      call(set, this, entry[0], entry[1]);
    }
  }

  delete(this: any, key: unknown): boolean {
    return morph_table_delete(this[mapTable], key);
  }

  get(this: any, key: unknown): unknown {
    const found = morph_table_get(this[mapTable], key);
    return found === undefined ? undefined : kept(this, "value", found);
  }

  set(this: any, key: unknown, value: unknown): unknown {
    const table = this[mapTable];
    requireMapKey(key);
    insert(this, table, key, value);
    return this;
  }

  has(this: any, key: unknown): boolean {
    return morph_table_has(this[mapTable], key);
  }

  getOrInsert(this: any, key: unknown, value: unknown): unknown {
    const table = this[mapTable];
    requireMapKey(key);
    if (morph_table_has(table, key)) return kept(this, "value", morph_table_get(table, key));
    insert(this, table, key, value);
    return value;
  }

  getOrInsertComputed(this: any, key: unknown, callback: unknown): unknown {
    const table = this[mapTable];
    requireMapKey(key);
    const compute = requireCallable(callback);
    if (morph_table_has(table, key)) return kept(this, "value", morph_table_get(table, key));
    const value = compute(key);
    insert(this, table, key, value);
    return value;
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "WeakMap";
}

export class WeakSet {
  constructor(values?: any) {
    const table = morph_weak_table_new();
    define(this, setTable, table, 1);
    if (values === undefined || values === null) return;
    const add = requireCallable(this.add);
    for (const value of values) call(add, this, value);
  }

  delete(this: any, value: unknown): boolean {
    return morph_table_delete(this[setTable], value);
  }

  has(this: any, value: unknown): boolean {
    return morph_table_has(this[setTable], value);
  }

  add(this: any, value: unknown): unknown {
    const table = this[setTable];
    if (!canBeHeldWeakly(value)) morph_throw_type_error("Invalid value used in weak set");
    insert(this, table, value, undefined);
    return this;
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "WeakSet";
}

function pin(reference: any, target: unknown): void {
  if (reference[pinned] !== undefined) return;
  reference[pinned] = target;
  checkWhenIdle(() => {
    reference[pinned] = undefined;
  });
}

export class WeakRef {
  constructor(target: unknown) {
    if (!canBeHeldWeakly(target)) morph_throw_type_error(`Invalid WeakRef constructor: ${describe(target)}`);
    const table = morph_weak_table_new();
    define(this, referenceTable, table, 1);
    define(this, pinned, undefined, 1);
    insert(this, table, target, undefined);
    pin(this, target);
  }

  deref(this: any): unknown {
    const table = this[referenceTable];
    const serial = morph_table_next(table, -1);
    if (serial < 0) return undefined;
    const target = kept(this, "key", morph_table_key_at(table, serial));
    pin(this, target);
    return target;
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "WeakRef";
}
