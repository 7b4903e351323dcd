/** The event loop's phases for I/O: waiting for descriptors, and what follows a close. @sharedFile */

import { append, elementAt, storeElement } from "morph:intrinsics";
import {
  morph_clock_steady,
  morph_poll_descriptor,
  morph_poll_readiness,
  morph_poll_wait,
  morph_poll_watch,
} from "morph:runtime";
import type { Job } from "../../../core/features/promise/jobs.ts";
import { countHandles, installPolling, settle } from "../timers/loop.ts";

export const READABLE = 1;
export const WRITABLE = 2;
export const EAGAIN = -11;

/** By descriptor. */
let watchers: (Watcher | undefined)[] | undefined;
let lateJobs: Job[] | undefined;

export class Watcher {
  readonly descriptor: number;
  readonly onReady: (readiness: number) => void;
  interest: number = 0;
  keepsRunning: boolean = true;
  isCounted: boolean = false;

  constructor(descriptor: number, onReady: (readiness: number) => void) {
    this.descriptor = descriptor;
    this.onReady = onReady;
  }

  /** An interest of 0 must come before the descriptor is closed. Gives a negative `errno` or 0. */
  watch(interest: number): number {
    if (interest === this.interest) return 0;
    const descriptor = this.descriptor | 0;
    const result = morph_poll_watch(descriptor, this.interest >>> 0, interest >>> 0);
    if (result < 0 && interest !== 0) return result;
    const all = (watchers ??= []);
    while (all.length <= descriptor) append(all, undefined);
    storeElement(all, descriptor, interest === 0 ? undefined : this);
    this.interest = interest;
    this.setKeepsRunning(this.keepsRunning);
    installPolling(poll, runLateJobs);
    return 0;
  }

  /** Bytes that wait to be written keep the program running in any case. */
  setKeepsRunning(keepsRunning: boolean): void {
    this.keepsRunning = keepsRunning;
    const counts = keepsRunning ? this.interest !== 0 : (this.interest & WRITABLE) !== 0;
    if (counts !== this.isCounted) countHandles(counts ? 1 : -1);
    this.isCounted = counts;
  }
}

function poll(until: number): void {
  const isBusy = lateJobs !== undefined && lateJobs.length > 0;
  const count = morph_poll_wait(isBusy ? 0 : until - morph_clock_steady());
  for (let index = 0; index < count; index++) {
    const watcher = watchers?.[morph_poll_descriptor(index)];
    const readiness = morph_poll_readiness(index) & (watcher?.interest ?? 0);
    if (readiness === 0) continue;
    watcher?.onReady(readiness);
    settle();
  }
}

/** Runs the job at the end of this turn of the loop, after the immediates. */
export function afterImmediates(job: Job): void {
  append((lateJobs ??= []), job);
  countHandles(1);
  installPolling(poll, runLateJobs);
}

function runLateJobs(): void {
  const jobs = lateJobs;
  if (jobs === undefined) return;
  for (let left = jobs.length; left > 0; left--) {
    const job = elementAt(jobs, 0);
    jobs.shift();
    countHandles(-1);
    job();
    settle();
  }
}
