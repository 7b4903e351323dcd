// The event loop, and the queue of `process.nextTick`.
//
// Each kind of callback installs its phase when it is first scheduled, so a program links only the
// phases that it uses. An exception leaves every queue in order, and the loop may be entered again.

import { append, elementAt } from "morph:intrinsics";
import { morph_array_remove_range, morph_clock_sleep_until } from "morph:runtime";
import {
  type Job,
  checkRejections,
  hasMicrotasks,
  runMicrotasks,
  setEventLoop,
} from "../../../core/features/promise/jobs.ts";

/** Runs what is due. */
let timerPhase: Job | undefined;
/** When the first timer is due. */
let nextExpiry: (() => number) | undefined;
let immediatePhase: Job | undefined;
let ticks: Job[] | undefined;

/** How many timers, and how many immediates, keep the program running. */
let timerCount = 0;
let immediateCount = 0;

export function installTimers(phase: Job, expiry: () => number): void {
  timerPhase = phase;
  nextExpiry = expiry;
  setEventLoop(runLoop);
}

export function installImmediates(phase: Job): void {
  immediatePhase = phase;
  setEventLoop(runLoop);
}

export function countTimers(change: number): void {
  timerCount += change;
}

export function countImmediates(change: number): void {
  immediateCount += change;
}

export function hasWork(): boolean {
  return timerCount > 0 || immediateCount > 0;
}

export function enqueueTick(tick: Job): void {
  append((ticks ??= []), tick);
  setEventLoop(runLoop);
}

function runTicks(queue: Job[]): void {
  while (queue.length > 0) {
    const tick = elementAt(queue, 0);
    morph_array_remove_range(queue, 0, 1);
    tick();
  }
}

function hasTicks(): boolean {
  return ticks !== undefined && ticks.length > 0;
}

/** What follows every callback: all ticks, then all microtasks, until neither is left. */
export function settle(): void {
  do {
    if (ticks !== undefined) runTicks(ticks);
    runMicrotasks();
    if (!hasTicks()) checkRejections();
  } while (hasTicks() || hasMicrotasks());
}

function runLoop(): void {
  settle();
  while (hasWork()) {
    if (immediateCount === 0 && nextExpiry !== undefined) morph_clock_sleep_until(nextExpiry());
    immediatePhase?.();
    if (hasWork()) timerPhase?.();
  }
}

/** One turn that never waits, for a host with a loop of its own. Gives when the next is due. */
export function runTurn(): number {
  settle();
  timerPhase?.();
  immediatePhase?.();
  if (immediateCount > 0) return 0;
  const expiry = nextExpiry?.() ?? 0;
  return expiry === 0 ? Infinity : expiry;
}
