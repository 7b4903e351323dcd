import { define, elementAt, isTypedArray, wellKnownSymbol } from "morph:intrinsics";
import { Iterator } from "../iterator/iterator.ts";
import { type Cursor, type Step, step } from "../protocols/cursors.ts";
import { toStringTag } from "../symbol/symbol.ts";
import { requireInBounds } from "../typed_array/views.ts";
import { lengthOf } from "./list.ts";

export const arrayCursorSlot = wellKnownSymbol("#cursor");

export class IndexCursor implements Cursor {
  list: any;
  index: number = -1;
  finished: boolean = false;

  constructor(list: object) {
    this.list = list;
  }

  advance(): boolean {
    const index = this.index + 1;
    if (!this.finished && index < lengthOf(this.list)) {
      this.index = index;
      return true;
    }
    if (!this.finished && isTypedArray(this.list)) requireInBounds(this.list);
    this.finished = true;
    return false;
  }

  current(): unknown {
    return this.index;
  }
}

export class ElementCursor extends IndexCursor {
  current(): unknown {
    return elementAt(this.list, this.index);
  }
}

export class EntryCursor extends IndexCursor {
  current(): unknown {
    return [this.index, elementAt(this.list, this.index)];
  }
}

/** @anonymous */
export class ArrayIterator extends Iterator {
  constructor(cursor: Cursor) {
    super();
    define(this, arrayCursorSlot, cursor, 1);
  }

  next(this: any): Step {
    return step(this[arrayCursorSlot]);
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "Array Iterator";
}
