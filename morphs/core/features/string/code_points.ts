import { codeUnit, isObject } from "morph:intrinsics";
import { morph_string_from_unit, morph_text_from_code_point } from "morph:runtime";
import { Iterator } from "../iterator/iterator.ts";
import { throwIncompatibleReceiver } from "../protocols/coercion.ts";
import { toStringTag } from "../symbol/symbol.ts";

/** For an integer with `0 <= index < text.length`. An unpaired surrogate stands for itself. */
export function codePoint(text: string, index: number): number {
  const first = codeUnit(text, index);
  if ((first & 0xfc00) !== 0xd800 || index + 1 >= text.length) return first;
  const second = codeUnit(text, index + 1);
  return (second & 0xfc00) === 0xdc00 ? 0x10000 + ((first & 0x3ff) << 10) + (second & 0x3ff) : first;
}

/** The code point at `index` as a string of one or two units, on the same condition. */
export function character(text: string, index: number): string {
  const point = codePoint(text, index);
  return point <= 0xffff ? morph_string_from_unit(point) : morph_text_from_code_point(point);
}

/** @anonymous */
export class StringIterator extends Iterator {
  readonly #text: string;
  #index = 0;

  /** @prototype @attributes 4 */
  [toStringTag] = "String Iterator";

  constructor(text: string) {
    super();
    this.#text = text;
  }

  next(): { value: string | undefined; done: boolean } {
    if (!isObject(this) || !(#text in this)) return throwIncompatibleReceiver("String Iterator.prototype.next", this);
    const done = this.#index >= this.#text.length;
    let value: string | undefined;
    if (!done) {
      value = character(this.#text, this.#index);
      this.#index += value.length;
    }
    return { value, done };
  }
}
