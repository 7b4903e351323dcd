// Marks and measures.

import { apply, isObject } from "morph:intrinsics";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { requireFunction } from "../errors/arguments.ts";
import { codedTypeError } from "../errors/coded.ts";
import { DOMException } from "../events/dom_exception.ts";
import {
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  copyOfDetail,
  requireTimestamp,
  select,
} from "./entries.ts";
import { announce } from "./observer.ts";
import { elapsed } from "./performance.ts";

let timeline: PerformanceEntry[] | undefined;

function record(entry: PerformanceEntry): PerformanceEntry {
  (timeline ??= []).push(entry);
  announce(entry);
  return entry;
}

export function findEntries(name: unknown, type: unknown): PerformanceEntry[] {
  return select(timeline ?? [], name, type);
}

export function clearEntries(name: unknown, type: string): void {
  const isKept = (entry: PerformanceEntry): boolean =>
    entry.entryType !== type || (name !== undefined && entry.name !== `${name}`);
  timeline = timeline?.filter(isKept);
}

export function mark(name: unknown, options?: unknown): PerformanceEntry {
  return record(new PerformanceMark(name, options));
}

/** A time, or the name of a mark. */
function timeOf(point: unknown): number {
  if (typeof point === "number") return requireTimestamp(point);
  const name = `${point}`;
  const found = timeline?.findLast(
    (entry: PerformanceEntry): boolean => entry.entryType === "mark" && entry.name === name,
  );
  if (found === undefined) throw new DOMException(`The "${name}" performance mark has not been set`, "SyntaxError");
  return found.startTime;
}

export function measure(name: unknown, startOrOptions?: any, endMark?: unknown): PerformanceEntry {
  const {
    start,
    end = endMark,
    duration,
    detail,
  }: any = isObject(startOrOptions) ? startOrOptions : { start: startOrOptions };
  if (start !== undefined && end !== undefined && duration !== undefined) {
    const message = "Must not have options.start, options.end, and options.duration specified";
    throw codedTypeError("ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS", message);
  }
  let to = elapsed();
  if (end !== undefined) to = timeOf(end);
  else if (start !== undefined && duration !== undefined) to = timeOf(start) + timeOf(duration);
  let from = 0;
  if (start !== undefined) from = timeOf(start);
  else if (end !== undefined && duration !== undefined) from = to - timeOf(duration);
  return record(new PerformanceMeasure(`${name}`, "measure", from, to - from, copyOfDetail(detail)));
}

export function timerify(value: unknown): Callback {
  const original = requireFunction(value, "fn");
  return function (this: unknown, ...values: unknown[]): unknown {
    const start = elapsed();
    const finish = (): void =>
      announce(new PerformanceEntry(original.name, "function", start, elapsed() - start, values));
    const result = new.target === undefined ? apply(original, this, values) : Reflect.construct(original, values);
    if (result instanceof Promise) return result.finally(finish);
    finish();
    return result;
  };
}
