import { morph_date_format_parts, morph_date_format_settings } from "morph:runtime";
import type { Part } from "./parts.ts";

const DAY = 86400000;
const HOUR = 3600000;
/** 3 February 2001, 00:01:01 UTC. In every zone its day, month and second have one digit. */
const SAMPLE = 11356 * DAY + 61000;

export function datePartsOf(format: unknown, time: number): Part[] {
  const fields = morph_date_format_parts(format, time);
  const parts: Part[] = [];
  for (let index = 0; index < fields.length; index += 2) parts.push({ type: fields[index], value: fields[index + 1] });
  return parts;
}

/** A locale's pattern may pad a number that was not asked to be. Some hour of a day shows that. */
function isPadded(format: unknown, type: string): boolean {
  const hasZero = (part: Part): boolean => part.type === type && part.value.length === 2 && part.value.startsWith("0");
  return [0, 6, 12, 18].some((hour: number): boolean => datePartsOf(format, SAMPLE + hour * HOUR).some(hasZero));
}

export function resolvedDateOptions(format: unknown): object {
  const [, timeZone, , locale, ...fields] = morph_date_format_settings(format);
  const options: any = { locale, calendar: "gregory", numberingSystem: "latn", timeZone };
  for (let index = 0; index < fields.length; index += 2) {
    const name = fields[index];
    const value = fields[index + 1];
    if (name === "fractionalSecondDigits") options[name] = +value;
    else options[name] = value === "numeric" && isPadded(format, name) ? "2-digit" : value;
    if (name === "hourCycle") options.hour12 = value === "h11" || value === "h12";
  }
  return options;
}
