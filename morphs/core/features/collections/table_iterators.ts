// Iteration over the table of a Map or a Set.

import { define, kept, wellKnownSymbol } from "morph:intrinsics";
import { morph_table_key_at, morph_table_next, morph_table_value_at } from "morph:runtime";
import { Iterator } from "../iterator/iterator.ts";
import { type Cursor, type Step, step } from "../protocols/cursors.ts";
import { toStringTag } from "../symbol/symbol.ts";

export const mapCursorSlot = wellKnownSymbol("#cursor");
export const setCursorSlot = wellKnownSymbol("#cursor");

/** Beyond the serial number of any entry, so a finished cursor sees no later ones. */
const FINISHED = 9007199254740990;

export class KeyCursor implements Cursor {
  owner: object;
  table: any;
  /** Of the current entry. Unlike a position, it survives compaction. */
  serial: number = -1;

  constructor(owner: object, table: unknown) {
    this.owner = owner;
    this.table = table;
  }

  advance(): boolean {
    const serial = morph_table_next(this.table, this.serial);
    this.serial = serial < 0 ? FINISHED : serial;
    return serial >= 0;
  }

  current(): unknown {
    return kept(this.owner, "key", morph_table_key_at(this.table, this.serial));
  }
}

export class ValueCursor extends KeyCursor {
  current(): unknown {
    return kept(this.owner, "value", morph_table_value_at(this.table, this.serial));
  }
}

export class PairCursor extends KeyCursor {
  current(): unknown {
    const key = kept(this.owner, "key", morph_table_key_at(this.table, this.serial));
    return [key, kept(this.owner, "value", morph_table_value_at(this.table, this.serial))];
  }
}

export class DoubledKeyCursor extends KeyCursor {
  current(): unknown {
    const key = kept(this.owner, "key", morph_table_key_at(this.table, this.serial));
    return [key, key];
  }
}

/** @anonymous */
export class MapIterator extends Iterator {
  constructor(cursor: Cursor) {
    super();
    define(this, mapCursorSlot, cursor, 1);
  }

  next(this: any): Step {
    return step(this[mapCursorSlot]);
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "Map Iterator";
}

/** @anonymous */
export class SetIterator extends Iterator {
  constructor(cursor: Cursor) {
    super();
    define(this, setCursorSlot, cursor, 1);
  }

  next(this: any): Step {
    return step(this[setCursorSlot]);
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "Set Iterator";
}
