import { abs, argumentCount, call, define, floor, hasOwn, isObject, trunc, wellKnownSymbol } from "morph:intrinsics";
import {
  morph_clock_wall,
  morph_date_compose,
  morph_date_field,
  morph_date_format,
  morph_date_format_new,
  morph_date_from_wall,
  morph_date_install,
  morph_date_parse,
  morph_date_text,
  morph_date_to_wall,
  morph_throw_range_error,
  morph_throw_type_error,
} from "morph:runtime";
import {
  describe,
  ordinaryToPrimitive,
  requireCallable,
  throwIncompatibleReceiver,
  toObject,
  toPrimitive,
} from "../protocols/coercion.ts";
import { toPrimitive as toPrimitiveKey } from "../symbol/symbol.ts";

/** No program can spell this name, so the inspector may trust it. */
export const timeSlot = wellKnownSymbol("#[[DateValue]]");

const MAX_TIME = 8.64e15;
const MILLISECONDS_PER_MINUTE = 60000;

// Fields, as the runtime numbers them.
const YEAR = 0;
const MONTH = 1;
const DAY = 2;
const HOUR = 3;
const MINUTE = 4;
const SECOND = 5;
const MILLISECOND = 6;
const WEEKDAY = 7;

// Styles of `morph_date_text`.
const ISO_STYLE = 0;
const UTC_STYLE = 1;
const DATE_STYLE = 2;
const TIME_STYLE = 3;
const FULL_STYLE = 4;

// What `morph_date_format_new` shows when no option says.
const SHOW_DATE = 1;
const SHOW_TIME = 2;
const SHOW_BOTH = 3;

export function isDate(value: unknown): boolean {
  return isObject(value) && hasOwn(value, timeSlot);
}

export function clip(time: number): number {
  return abs(time) <= MAX_TIME ? trunc(time) + 0 : NaN;
}

function timeOf(date: any): number {
  return isDate(date) ? date[timeSlot] : morph_throw_type_error("this is not a Date object.");
}

function wallOf(date: unknown): number {
  return morph_date_to_wall(timeOf(date));
}

function store(date: any, time: number): number {
  const clipped = clip(time);
  date[timeSlot] = clipped;
  return clipped;
}

function convert(value: unknown): number {
  if (isDate(value)) return timeOf(value);
  const primitive = toPrimitive(value, "default");
  return typeof primitive === "string" ? morph_date_parse(primitive) : +primitive;
}

/** The wall time that the first `count` of these arguments give. */
function compose(count: number, year: any, month: any, day: any, hour: any, minute: any, second: any, ms: any): number {
  const given = trunc(+year);
  return morph_date_compose(
    given >= 0 && given <= 99 ? 1900 + given : given,
    count > MONTH ? +month : 0,
    count > DAY ? +day : 1,
    count > HOUR ? +hour : 0,
    count > MINUTE ? +minute : 0,
    count > SECOND ? +second : 0,
    count > MILLISECOND ? +ms : 0,
  );
}

/** Replaces up to `limit` fields from `first` on. The first is set even if no argument was given. */
function update(date: unknown, isLocal: boolean, first: number, limit: number, values: unknown[]): number {
  const time = timeOf(date);
  const wall = time !== time ? 0 : isLocal ? morph_date_to_wall(time) : time;
  const field = (index: number): number => {
    const position = index - first;
    const isGiven = position === 0 || (position > 0 && position < limit && position < values.length);
    return isGiven ? +(values[position] as number) : morph_date_field(wall, index);
  };
  const changed = morph_date_compose(
    field(YEAR),
    field(MONTH),
    field(DAY),
    field(HOUR),
    field(MINUTE),
    field(SECOND),
    field(MILLISECOND),
  );
  if (time !== time && first !== YEAR) return NaN;
  return store(date, isLocal ? morph_date_from_wall(changed) : changed);
}

function localeText(date: unknown, locales: unknown, options: unknown, shown: number): string {
  const time = timeOf(date);
  return time === time ? morph_date_format(morph_date_format_new(locales, options, shown), time) : "Invalid Date";
}

/** @callable */
export class Date {
  constructor(year: any, month: any, day: any, hour: any, minute: any, second: any, ms: any) {
    if (new.target === undefined) return morph_date_text(floor(morph_clock_wall()), FULL_STYLE) as any;
    const count = argumentCount();
    let time: number;
    if (count === 0) time = morph_clock_wall();
    else if (count === 1) time = convert(year);
    else time = morph_date_from_wall(compose(count, year, month, day, hour, minute, second, ms));
    define(this, timeSlot, clip(time), 1);
    morph_date_install();
  }

  static now(): number {
    return floor(morph_clock_wall());
  }

  static parse(text: unknown): number {
    return clip(morph_date_parse(`${text}`));
  }

  static UTC(year: any, month: any, day: any, hour: any, minute: any, second: any, ms: any): number {
    return clip(compose(argumentCount(), year, month, day, hour, minute, second, ms));
  }

  toString(): string {
    return morph_date_text(timeOf(this), FULL_STYLE);
  }

  toDateString(): string {
    return morph_date_text(timeOf(this), DATE_STYLE);
  }

  toTimeString(): string {
    return morph_date_text(timeOf(this), TIME_STYLE);
  }

  toISOString(): string {
    const time = timeOf(this);
    return time === time ? morph_date_text(time, ISO_STYLE) : morph_throw_range_error("Invalid time value");
  }

  toUTCString(): string {
    return morph_date_text(timeOf(this), UTC_STYLE);
  }

  /** @prototype */
  toGMTString = Date.prototype.toUTCString;

  toJSON(_key: unknown): unknown {
    const object = toObject(this);
    const time = toPrimitive(object, "number");
    if (typeof time === "number" && time - time !== 0) return null;
    return call(requireCallable(object.toISOString), object);
  }

  toLocaleString(locales?: unknown, options?: unknown): string {
    return localeText(this, locales, options, SHOW_BOTH);
  }

  toLocaleDateString(locales?: unknown, options?: unknown): string {
    return localeText(this, locales, options, SHOW_DATE);
  }

  toLocaleTimeString(locales?: unknown, options?: unknown): string {
    return localeText(this, locales, options, SHOW_TIME);
  }

  valueOf(): number {
    return timeOf(this);
  }

  getTime(): number {
    return timeOf(this);
  }

  setTime(time: unknown): number {
    timeOf(this);
    return store(this, +(time as number));
  }

  getTimezoneOffset(): number {
    return (timeOf(this) - wallOf(this)) / MILLISECONDS_PER_MINUTE;
  }

  getYear(): number {
    return morph_date_field(wallOf(this), YEAR) - 1900;
  }

  setYear(year: unknown): number {
    timeOf(this);
    const given = trunc(+(year as number));
    return update(this, true, YEAR, 1, [given >= 0 && given <= 99 ? 1900 + given : given]);
  }

  getFullYear(): number {
    return morph_date_field(wallOf(this), YEAR);
  }

  /** @length 3 */
  setFullYear(...values: unknown[]): number {
    return update(this, true, YEAR, 3, values);
  }

  getMonth(): number {
    return morph_date_field(wallOf(this), MONTH);
  }

  /** @length 2 */
  setMonth(...values: unknown[]): number {
    return update(this, true, MONTH, 2, values);
  }

  getDate(): number {
    return morph_date_field(wallOf(this), DAY);
  }

  /** @length 1 */
  setDate(...values: unknown[]): number {
    return update(this, true, DAY, 1, values);
  }

  getDay(): number {
    return morph_date_field(wallOf(this), WEEKDAY);
  }

  getHours(): number {
    return morph_date_field(wallOf(this), HOUR);
  }

  /** @length 4 */
  setHours(...values: unknown[]): number {
    return update(this, true, HOUR, 4, values);
  }

  getMinutes(): number {
    return morph_date_field(wallOf(this), MINUTE);
  }

  /** @length 3 */
  setMinutes(...values: unknown[]): number {
    return update(this, true, MINUTE, 3, values);
  }

  getSeconds(): number {
    return morph_date_field(wallOf(this), SECOND);
  }

  /** @length 2 */
  setSeconds(...values: unknown[]): number {
    return update(this, true, SECOND, 2, values);
  }

  getMilliseconds(): number {
    return morph_date_field(wallOf(this), MILLISECOND);
  }

  /** @length 1 */
  setMilliseconds(...values: unknown[]): number {
    return update(this, true, MILLISECOND, 1, values);
  }

  getUTCFullYear(): number {
    return morph_date_field(timeOf(this), YEAR);
  }

  /** @length 3 */
  setUTCFullYear(...values: unknown[]): number {
    return update(this, false, YEAR, 3, values);
  }

  getUTCMonth(): number {
    return morph_date_field(timeOf(this), MONTH);
  }

  /** @length 2 */
  setUTCMonth(...values: unknown[]): number {
    return update(this, false, MONTH, 2, values);
  }

  getUTCDate(): number {
    return morph_date_field(timeOf(this), DAY);
  }

  /** @length 1 */
  setUTCDate(...values: unknown[]): number {
    return update(this, false, DAY, 1, values);
  }

  getUTCDay(): number {
    return morph_date_field(timeOf(this), WEEKDAY);
  }

  getUTCHours(): number {
    return morph_date_field(timeOf(this), HOUR);
  }

  /** @length 4 */
  setUTCHours(...values: unknown[]): number {
    return update(this, false, HOUR, 4, values);
  }

  getUTCMinutes(): number {
    return morph_date_field(timeOf(this), MINUTE);
  }

  /** @length 3 */
  setUTCMinutes(...values: unknown[]): number {
    return update(this, false, MINUTE, 3, values);
  }

  getUTCSeconds(): number {
    return morph_date_field(timeOf(this), SECOND);
  }

  /** @length 2 */
  setUTCSeconds(...values: unknown[]): number {
    return update(this, false, SECOND, 2, values);
  }

  getUTCMilliseconds(): number {
    return morph_date_field(timeOf(this), MILLISECOND);
  }

  /** @length 1 */
  setUTCMilliseconds(...values: unknown[]): number {
    return update(this, false, MILLISECOND, 1, values);
  }

  /** @attributes 4 */
  [toPrimitiveKey](this: any, hint: unknown): unknown {
    if (!isObject(this)) throwIncompatibleReceiver("Date.prototype [ @@toPrimitive ]", this);
    if (hint === "number") return ordinaryToPrimitive(this, "number");
    if (hint === "string" || hint === "default") return ordinaryToPrimitive(this, "string");
    return morph_throw_type_error(`Invalid hint: ${describe(hint)}`);
  }
}
