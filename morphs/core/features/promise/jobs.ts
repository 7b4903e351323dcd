// The microtask queue. Jobs take no arguments and give no result, so the types of different
// promises never meet here.

import { append, elementAt } from "morph:intrinsics";
import { morph_array_remove_range } from "morph:runtime";
import { TypeError } from "../error/error.ts";

export type Job = () => void;
/** Tells whether it has dealt with the rejection. */
type RejectionHandler = (reason: unknown, promise: unknown) => boolean;

/** How many finished jobs are dropped at once. */
const BATCH = 64;

// All stay `undefined` in a program without promises or timers, which makes `runJobs` empty.
let eventLoop: Job | undefined;
let rejectionHandler: RejectionHandler | undefined;
let jobs: Job[] | undefined;
let rejectionChecks: Job[] | undefined;

/** @shared */
export function enqueue(job: Job): void {
  append((jobs ??= []), job);
}

/** `check` runs once the queue is empty, and throws if its rejection is still unhandled. @shared */
export function checkWhenIdle(check: Job): void {
  append((rejectionChecks ??= []), check);
}

/** `loop` takes over once the first microtasks have run, and checks for rejections itself. */
export function setEventLoop(loop: Job): void {
  eventLoop = loop;
}

export function setRejectionHandler(handler: RejectionHandler): void {
  rejectionHandler = handler;
}

export function reportRejection(reason: unknown, promise: unknown): void {
  if (rejectionHandler === undefined || !rejectionHandler(reason, promise)) throw reason;
}

export function hasMicrotasks(): boolean {
  return jobs !== undefined && jobs.length > 0;
}

export function runMicrotasks(): void {
  const queue = jobs;
  while (queue !== undefined && queue.length > 0) {
    let started = 0;
    try {
      while (started < queue.length && started < BATCH) elementAt(queue, started++)();
    } finally {
      morph_array_remove_range(queue, 0, started);
    }
  }
}

export function checkRejections(): void {
  const checks = rejectionChecks;
  if (checks === undefined) return;
  rejectionChecks = undefined;
  for (let index = 0; index < checks.length; index++) elementAt(checks, index)();
}

export function runJobs(): void {
  runMicrotasks();
  if (eventLoop === undefined) checkRejections();
  else eventLoop();
}

/** An ES module ends inside a microtask, but CommonJS does not, so its ticks go first. */
export function runJobsAfterScript(): void {
  if (eventLoop === undefined) runJobs();
  else eventLoop();
}

export function queueMicrotask(callback: unknown): void {
  if (typeof callback !== "function") {
    const error: any = new TypeError('The "callback" argument must be of type function');
    error.code = "ERR_INVALID_ARG_TYPE";
    throw error;
  }
  enqueue(() => {
    callback();
  });
}
