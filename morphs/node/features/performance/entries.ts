import { structuredClone } from "../../../core/features/structured_clone/structured_clone.ts";
import { requireNumber } from "../errors/arguments.ts";
import { codedTypeError } from "../errors/coded.ts";
import { elapsed } from "./performance.ts";

export class PerformanceEntry {
  readonly name: string;
  readonly entryType: string;
  readonly startTime: number;
  readonly duration: number;
  readonly detail: unknown;

  constructor(name: string, entryType: string, startTime: number, duration: number, detail: unknown) {
    this.name = name;
    this.entryType = entryType;
    this.startTime = startTime;
    this.duration = duration;
    this.detail = detail;
  }

  toJSON(): object {
    return { ...this };
  }
}

export function requireTimestamp(time: number): number {
  if (time < 0) throw codedTypeError("ERR_PERFORMANCE_INVALID_TIMESTAMP", `${time} is not a valid timestamp`);
  return time;
}

export function copyOfDetail(detail: unknown): unknown {
  return detail === undefined || detail === null ? null : structuredClone(detail);
}

export class PerformanceMark extends PerformanceEntry {
  constructor(name: unknown, options?: any) {
    const start = requireTimestamp(requireNumber(options?.startTime ?? elapsed(), "startTime"));
    super(`${name}`, "mark", start, 0, copyOfDetail(options?.detail));
  }
}

export class PerformanceMeasure extends PerformanceEntry {}

/** Those with this name and type, where given, by their start. */
export function select(entries: PerformanceEntry[], name: unknown, type: unknown): PerformanceEntry[] {
  const isWanted = (entry: PerformanceEntry): boolean =>
    (name === undefined || entry.name === `${name}`) && (type === undefined || entry.entryType === `${type}`);
  return entries.filter(isWanted).sort((left, right): number => left.startTime - right.startTime);
}
