import { append, appendRange, argumentCount, createObject, isObject, restArguments } from "morph:intrinsics";
import {
  morph_console_group,
  morph_console_line,
  morph_console_list,
  morph_console_text,
  morph_inspect,
} from "morph:runtime";
import { customLog } from "./custom.ts";
import { readStopwatch, removeStopwatch, startStopwatch } from "./stopwatch.ts";
import { renderTable } from "./table.ts";

const STDOUT = 1;
const STDERR = 2;
/** Up to this many values are passed without an array. */
const DIRECT = 6;

interface InspectOptions {
  depth?: number | null;
  maxArrayLength?: number | null;
}

let counts: Record<string, number> | undefined;

function openGroup(label: unknown[]): void {
  if (label.length > 0) morph_console_list(STDOUT, label);
  morph_console_group(true);
}

/** An option in which `null` lifts the limit. */
function limit(option: number | null | undefined, standard: number): number {
  if (option === undefined) return standard;
  return option === null ? Infinity : +option;
}

function logTime(method: string, name: string, values: unknown[]): void {
  const duration = readStopwatch(name);
  if (duration === undefined) morph_console_text(STDERR, `Warning: No such label '${name}' for console.${method}()`);
  else morph_console_list(STDOUT, ["%s: %s", name, duration, ...values]);
}

/** @enumerable */
export const console = {
  log(a?: unknown, b?: unknown, c?: unknown, d?: unknown, e?: unknown, f?: unknown): void {
    if (argumentCount() === 1 && typeof a === "string") morph_console_text(STDOUT, a);
    else if (customLog !== undefined) customLog(STDOUT, restArguments(0));
    else if (argumentCount() <= DIRECT) morph_console_line(STDOUT, argumentCount(), a, b, c, d, e, f);
    else morph_console_list(STDOUT, restArguments(0));
  },

  info(a?: unknown, b?: unknown, c?: unknown, d?: unknown, e?: unknown, f?: unknown): void {
    if (argumentCount() === 1 && typeof a === "string") morph_console_text(STDOUT, a);
    else if (customLog !== undefined) customLog(STDOUT, restArguments(0));
    else if (argumentCount() <= DIRECT) morph_console_line(STDOUT, argumentCount(), a, b, c, d, e, f);
    else morph_console_list(STDOUT, restArguments(0));
  },

  debug(a?: unknown, b?: unknown, c?: unknown, d?: unknown, e?: unknown, f?: unknown): void {
    if (argumentCount() === 1 && typeof a === "string") morph_console_text(STDOUT, a);
    else if (customLog !== undefined) customLog(STDOUT, restArguments(0));
    else if (argumentCount() <= DIRECT) morph_console_line(STDOUT, argumentCount(), a, b, c, d, e, f);
    else morph_console_list(STDOUT, restArguments(0));
  },

  warn(a?: unknown, b?: unknown, c?: unknown, d?: unknown, e?: unknown, f?: unknown): void {
    if (argumentCount() === 1 && typeof a === "string") morph_console_text(STDERR, a);
    else if (customLog !== undefined) customLog(STDERR, restArguments(0));
    else if (argumentCount() <= DIRECT) morph_console_line(STDERR, argumentCount(), a, b, c, d, e, f);
    else morph_console_list(STDERR, restArguments(0));
  },

  error(a?: unknown, b?: unknown, c?: unknown, d?: unknown, e?: unknown, f?: unknown): void {
    if (argumentCount() === 1 && typeof a === "string") morph_console_text(STDERR, a);
    else if (customLog !== undefined) customLog(STDERR, restArguments(0));
    else if (argumentCount() <= DIRECT) morph_console_line(STDERR, argumentCount(), a, b, c, d, e, f);
    else morph_console_list(STDERR, restArguments(0));
  },

  dir(value?: unknown, options?: InspectOptions): void {
    morph_console_text(STDOUT, morph_inspect(value, limit(options?.depth, 2), limit(options?.maxArrayLength, 100)));
  },

  assert(condition?: unknown, ...message: unknown[]): void {
    if (condition) return;
    const first = message[0];
    const values: unknown[] = [];
    append(values, typeof first === "string" ? `Assertion failed: ${first}` : "Assertion failed");
    appendRange(values, message, typeof first === "string" ? 1 : 0, message.length);
    morph_console_list(STDERR, values);
  },

  count(label?: unknown): void {
    const name = label === undefined ? "default" : `${label}`;
    const table: Record<string, number> = counts ?? createObject(null);
    counts = table;
    table[name] = (table[name] ?? 0) + 1;
    morph_console_text(STDOUT, `${name}: ${table[name]}`);
  },

  countReset(label?: unknown): void {
    if (counts !== undefined) counts[label === undefined ? "default" : `${label}`] = 0;
  },

  table(data?: unknown, properties?: string[]): void {
    if (isObject(data) && typeof data !== "function") morph_console_text(STDOUT, renderTable(data, properties));
    else morph_console_list(STDOUT, [data]);
  },

  time(label: unknown = "default"): void {
    const name = `${label}`;
    if (!startStopwatch(name)) morph_console_text(STDERR, `Warning: Label '${name}' already exists for console.time()`);
  },

  timeLog(label: unknown = "default", ...values: unknown[]): void {
    logTime("timeLog", `${label}`, values);
  },

  timeEnd(label: unknown = "default"): void {
    const name = `${label}`;
    logTime("timeEnd", name, []);
    removeStopwatch(name);
  },

  group(...label: unknown[]): void {
    openGroup(label);
  },

  groupCollapsed(...label: unknown[]): void {
    openGroup(label);
  },

  groupEnd(): void {
    morph_console_group(false);
  },
};
