// The event loop, and the queue of `process.nextTick`.
//
// Each kind of callback installs its phase when it is first scheduled, so a program links only the
// phases that it uses. An exception leaves every queue in order, and the loop may be entered again.

import { append, elementAt, min } from "morph:intrinsics";
import { morph_array_remove_range, morph_clock_sleep_until, morph_clock_steady } from "morph:runtime";
import {
  type Job,
  checkRejections,
  hasMicrotasks,
  runMicrotasks,
  setEventLoop,
} from "../../../core/features/promise/jobs.ts";

/** How often, in milliseconds, a host with a loop of its own is asked to look for I/O. */
const POLLING_INTERVAL = 1;

/** Runs what is due. */
let timerPhase: Job | undefined;
/** When the first timer is due. */
let nextExpiry: (() => number) | undefined;
let immediatePhase: Job | undefined;
/** Waits for I/O until a time of the steady clock, and handles it. */
let pollPhase: ((until: number) => void) | undefined;
let completionPhase: Job | undefined;
let closePhase: Job | undefined;
let ticks: Job[] | undefined;

/** How many timers, immediates, and descriptors or processes keep the program running. */
let timerCount = 0;
let immediateCount = 0;
let handleCount = 0;

export function installTimers(phase: Job, expiry: () => number): void {
  timerPhase = phase;
  nextExpiry = expiry;
  setEventLoop(runLoop);
}

export function installImmediates(phase: Job): void {
  immediatePhase = phase;
  setEventLoop(runLoop);
}

export function installCompletions(phase: Job): void {
  completionPhase = phase;
  setEventLoop(runLoop);
}

export function installPolling(poll: (until: number) => void, close: Job): void {
  pollPhase = poll;
  closePhase = close;
  setEventLoop(runLoop);
}

export function countHandles(change: number): void {
  handleCount += change;
}

export function countTimers(change: number): void {
  timerCount += change;
}

export function countImmediates(change: number): void {
  immediateCount += change;
}

export function hasWork(): boolean {
  return timerCount > 0 || immediateCount > 0 || handleCount > 0;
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

/** When the loop next has something to do, other than I/O. */
function nextDue(): number {
  if (immediateCount > 0) return 0;
  const expiry = nextExpiry?.() ?? 0;
  return expiry === 0 ? Infinity : expiry;
}

function runLoop(): void {
  settle();
  while (hasWork()) {
    if (pollPhase !== undefined) pollPhase(nextDue());
    else if (immediateCount === 0 && nextExpiry !== undefined) morph_clock_sleep_until(nextExpiry());
    completionPhase?.();
    immediatePhase?.();
    closePhase?.();
    if (hasWork()) timerPhase?.();
  }
}

/** One turn that never waits, for a host with a loop of its own. Gives when the next is due. */
export function runTurn(): number {
  settle();
  timerPhase?.();
  pollPhase?.(0);
  completionPhase?.();
  immediatePhase?.();
  closePhase?.();
  return handleCount > 0 ? min(nextDue(), morph_clock_steady() + POLLING_INTERVAL) : nextDue();
}
