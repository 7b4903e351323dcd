// The microtask queue. Jobs take no arguments and give no result, so the types of different
// promises never meet here.

import { append, elementAt } from "morph:intrinsics";
import { morph_array_remove_range } from "morph:runtime";
import { TypeError } from "../error/error.ts";

export type Job = () => void;

/** How many finished jobs are dropped at once. */
const BATCH = 64;

// Both stay `undefined` in a program without promises, which makes `runJobs` empty.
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

export function runJobs(): void {
  const queue = jobs;
  while (queue !== undefined && queue.length > 0) {
    let started = 0;
    try {
      while (started < queue.length && started < BATCH) elementAt(queue, started++)();
    } finally {
      morph_array_remove_range(queue, 0, started);
    }
  }
  const checks = rejectionChecks;
  if (checks === undefined) return;
  rejectionChecks = undefined;
  for (let index = 0; index < checks.length; index++) elementAt(checks, index)();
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
