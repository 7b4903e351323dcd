import { isObject } from "morph:intrinsics";
import { morph_join_enter, morph_join_leave } from "morph:runtime";

export function plainText(value: unknown): string {
  return `${value}`;
}

/** Joins any list. One that is already being joined further up the stack gives the empty string. */
export function joinElements(list: any, length: number, separator: string, toText: (value: unknown) => string): string {
  let text = "";
  for (let index = 0; index < length; index++) {
    if (index > 0) text += separator;
    const element = list[index];
    if (isObject(element)) {
      if (!morph_join_enter(list)) return "";
      try {
        text += toText(element);
      } finally {
        morph_join_leave();
      }
    } else if (element !== undefined && element !== null) {
      text += toText(element);
    }
  }
  return text;
}
