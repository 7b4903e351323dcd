import { call } from "morph:intrinsics";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { requireArray, requireFunction } from "../errors/arguments.ts";
import { missingArguments } from "../errors/coded.ts";
import { setImmediate } from "../timers/immediates.ts";
import { type PerformanceEntry, select } from "./entries.ts";
import { findEntries } from "./timeline.ts";

let offers: Set<(entry: PerformanceEntry) => void> | undefined;

export function announce(entry: PerformanceEntry): void {
  offers?.forEach((offer: (entry: PerformanceEntry) => void): void => offer(entry));
}

export class PerformanceObserverEntryList {
  readonly #entries: PerformanceEntry[];

  constructor(entries: PerformanceEntry[]) {
    this.#entries = entries;
  }

  getEntries(): PerformanceEntry[] {
    return select(this.#entries, undefined, undefined);
  }

  getEntriesByName(name: unknown, type?: unknown): PerformanceEntry[] {
    return select(this.#entries, name, type);
  }

  getEntriesByType(type: unknown): PerformanceEntry[] {
    return select(this.#entries, undefined, type);
  }
}

export class PerformanceObserver {
  readonly #callback: Callback;
  #types: unknown[] = [];
  #waiting: PerformanceEntry[] = [];

  readonly #offer = (entry: PerformanceEntry): void => {
    if (!this.#types.includes(entry.entryType) || this.#waiting.push(entry) > 1) return;
    setImmediate((): void => {
      if (this.#waiting.length > 0)
        call(this.#callback, this, new PerformanceObserverEntryList(this.takeRecords()), this);
    });
  };

  constructor(callback: unknown) {
    this.#callback = requireFunction(callback, "callback");
  }

  static get supportedEntryTypes(): string[] {
    return ["function", "mark", "measure"];
  }

  observe(options?: any): void {
    const { entryTypes, type, buffered } = options ?? {};
    if (entryTypes === undefined && type === undefined)
      throw missingArguments('"options.entryTypes" and "options.type" arguments');
    this.#types = type === undefined ? [...requireArray(entryTypes, "options.entryTypes")] : [...this.#types, type];
    (offers ??= new Set()).add(this.#offer);
    if (buffered && type !== undefined) findEntries(undefined, type).forEach(this.#offer);
  }

  disconnect(): void {
    offers?.delete(this.#offer);
    this.#types = [];
    this.#waiting = [];
  }

  takeRecords(): PerformanceEntry[] {
    return this.#waiting.splice(0);
  }
}
