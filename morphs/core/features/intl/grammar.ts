import { abs, append } from "morph:intrinsics";
import {
  morph_list_format,
  morph_list_format_new,
  morph_number_format,
  morph_number_format_new,
  morph_plural_category,
  morph_plural_rules_new,
  morph_throw_type_error,
} from "morph:runtime";
import { describe } from "../protocols/coercion.ts";
import { toStringTag } from "../symbol/symbol.ts";

export class PluralRules {
  #rules: unknown;
  /** The category depends on the digits that are shown: "1 item", but "1.0 items". */
  #digits: unknown;

  constructor(locales?: unknown, options?: any) {
    this.#rules = morph_plural_rules_new(locales, options);
    const { minimumFractionDigits, maximumFractionDigits, minimumSignificantDigits, maximumSignificantDigits } =
      options ?? {};
    this.#digits = morph_number_format_new("en-US", {
      useGrouping: false,
      minimumFractionDigits,
      maximumFractionDigits,
      minimumSignificantDigits,
      maximumSignificantDigits,
    });
  }

  select(count: unknown): string {
    return morph_plural_category(this.#rules, morph_number_format(this.#digits, abs(+(count as number))));
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "Intl.PluralRules";
}

export class ListFormat {
  #format: unknown;

  constructor(locales?: unknown, options?: unknown) {
    this.#format = morph_list_format_new(locales, options);
  }

  format(items: Iterable<unknown> | undefined): string {
    const texts: string[] = [];
    for (const item of items === undefined ? [] : items) {
      if (typeof item !== "string")
        return morph_throw_type_error(`Iterable yielded ${describe(item)} which is not a string`);
      append(texts, item);
    }
    return morph_list_format(this.#format, texts);
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "Intl.ListFormat";
}
