// "in 3 days" and "last week", in American English.

import { abs } from "morph:intrinsics";
import { morph_number_format, morph_number_format_new, morph_throw_range_error } from "morph:runtime";
import { toStringTag } from "../symbol/symbol.ts";

/** The short and the narrow name of a unit. */
function abbreviations(unit: string): [string, string] | undefined {
  switch (unit) {
    case "second":
      return ["sec.", "s"];
    case "minute":
      return ["min.", "m"];
    case "hour":
      return ["hr.", "h"];
    case "day":
      return ["day", "d"];
    case "week":
      return ["wk.", "w"];
    case "month":
      return ["mo.", "mo"];
    case "quarter":
      return ["qtr.", "q"];
    case "year":
      return ["yr.", "y"];
    default:
      return undefined;
  }
}

function choice(options: any, name: string, choices: string[]): string {
  const given = options?.[name];
  const text = given === undefined ? choices[0] : `${given}`;
  if (choices.includes(text)) return text;
  return morph_throw_range_error(`Value ${text} out of range for Intl.RelativeTimeFormat options property ${name}`);
}

/** A phrase without a number, if there is one. */
function idiom(amount: number, unit: string, shown: string): string | undefined {
  if (unit === "second") return amount === 0 ? "now" : undefined;
  if (unit === "minute" || unit === "hour") return amount === 0 ? `this ${unit}` : undefined;
  if (unit === "day") return ["yesterday", "today", "tomorrow"][amount + 1];
  const word = ["last", "this", "next"][amount + 1];
  return word === undefined ? undefined : `${word} ${shown}`;
}

function plural(name: string): string {
  if (name === "qtr.") return "qtrs.";
  return name.endsWith(".") ? name : `${name}s`;
}

export class RelativeTimeFormat {
  #style: string;
  #numeric: string;
  #digits: unknown = morph_number_format_new("en-US", undefined);

  constructor(locales?: string | string[], options?: unknown) {
    const locale = typeof locales === "string" ? locales : (locales?.[0] ?? "en");
    if (!["en", "en-us", "default"].includes(locale.toLowerCase())) {
      morph_throw_range_error(`Morph does not support relative times in the locale '${locale}' yet; use 'en-US'`);
    }
    this.#style = choice(options, "style", ["long", "short", "narrow"]);
    this.#numeric = choice(options, "numeric", ["always", "auto"]);
  }

  format(value: unknown, units: unknown): string {
    const amount = +(value as number);
    const given = `${units}`;
    if (amount - amount !== 0) morph_throw_range_error(`Invalid argument ${amount}`);
    const unit = given.endsWith("s") ? given.slice(0, -1) : given;
    const [short, narrow] =
      abbreviations(unit) ??
      morph_throw_range_error(`Invalid unit argument for Intl.RelativeTimeFormat.prototype.format() '${given}'`);
    const name = this.#style === "long" ? unit : short;
    const phrase = this.#numeric === "auto" ? idiom(amount, unit, name) : undefined;
    if (phrase !== undefined) return phrase;
    const digits = morph_number_format(this.#digits, abs(amount));
    const span = this.#style === "narrow" ? digits + narrow : `${digits} ${digits === "1" ? name : plural(name)}`;
    return amount < 0 || 1 / amount < 0 ? `${span} ago` : `in ${span}`;
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "Intl.RelativeTimeFormat";
}
