import { define, toNumeric, wellKnownSymbol } from "morph:intrinsics";
import {
  morph_clock_wall,
  morph_collator_compare,
  morph_collator_new,
  morph_date_format,
  morph_date_format_new,
  morph_number_format,
  morph_number_format_new,
  morph_number_format_parts,
} from "morph:runtime";
import { clip } from "../date/date.ts";
import { toStringTag } from "../symbol/symbol.ts";
import { datePartsOf, resolvedDateOptions } from "./date_parts.ts";
import { ListFormat, PluralRules } from "./grammar.ts";
import { type Part, partsOf } from "./parts.ts";
import { RelativeTimeFormat } from "./relative_time.ts";
import { Segmenter } from "./segmenter.ts";

// Each holds a function that works without its object, as programs pass them around.
const compareSlot = wellKnownSymbol("#compare");
const formatNumberSlot = wellKnownSymbol("#formatNumber");
const numberFormatSlot = wellKnownSymbol("#numberFormat");
const formatDateSlot = wellKnownSymbol("#formatDate");
const dateFormatSlot = wellKnownSymbol("#dateFormat");

function comparing(collator: unknown): unknown {
  return (left: unknown, right: unknown): number => morph_collator_compare(collator, `${left}`, `${right}`);
}

function formattingNumbers(format: unknown): unknown {
  return (value: unknown): string => morph_number_format(format, toNumeric(value));
}

function timeOf(date: any): number {
  return clip(date === undefined ? morph_clock_wall() : +date);
}

function formattingDates(format: unknown): unknown {
  return (date: any): string => morph_date_format(format, timeOf(date));
}

/** @callable */
class Collator {
  constructor(locales?: unknown, options?: unknown) {
    if (new.target === undefined) return new Collator(locales, options);
    define(this, compareSlot, comparing(morph_collator_new(locales, options)), 1);
  }

  get compare(): unknown {
    return (this as any)[compareSlot];
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "Intl.Collator";
}

/** @callable */
class NumberFormat {
  constructor(locales?: unknown, options?: unknown) {
    if (new.target === undefined) return new NumberFormat(locales, options);
    const format = morph_number_format_new(locales, options);
    define(this, numberFormatSlot, format, 1);
    define(this, formatNumberSlot, formattingNumbers(format), 1);
  }

  get format(): unknown {
    return (this as any)[formatNumberSlot];
  }

  formatToParts(this: any, value: unknown): Part[] {
    return partsOf(morph_number_format_parts(this[numberFormatSlot], toNumeric(value)));
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "Intl.NumberFormat";
}

/** @callable */
class DateTimeFormat {
  constructor(locales?: unknown, options?: unknown) {
    if (new.target === undefined) return new DateTimeFormat(locales, options);
    const format = morph_date_format_new(locales, options, 0);
    define(this, dateFormatSlot, format, 1);
    define(this, formatDateSlot, formattingDates(format), 1);
  }

  get format(): unknown {
    return (this as any)[formatDateSlot];
  }

  formatToParts(date: unknown): object[] {
    return datePartsOf((this as any)[dateFormatSlot], timeOf(date));
  }

  resolvedOptions(): object {
    return resolvedDateOptions((this as any)[dateFormatSlot]);
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "Intl.DateTimeFormat";
}

export const Intl = {
  Collator,
  DateTimeFormat,
  ListFormat,
  NumberFormat,
  PluralRules,
  RelativeTimeFormat,
  Segmenter,
  /** @attributes 4 */
  [toStringTag]: "Intl",
};
