// The outcomes of work that is already done, which the event loop reports as it would input.

import { append, elementAt } from "morph:intrinsics";
import { morph_array_remove_range } from "morph:runtime";
import type { Job } from "../../../core/features/promise/jobs.ts";
import { countImmediates, installCompletions, settle } from "./loop.ts";

let queue: Job[] | undefined;

/** Those that the callbacks add wait for the next turn. */
function runCompletions(): void {
  const waiting = queue;
  if (waiting === undefined) return;
  for (let left = waiting.length; left > 0; left--) {
    const job = elementAt(waiting, 0);
    morph_array_remove_range(waiting, 0, 1);
    countImmediates(-1);
    job();
    settle();
  }
}

/** Like an immediate, it keeps the loop from waiting. @shared */
export function completeLater(job: Job): void {
  append((queue ??= []), job);
  countImmediates(1);
  installCompletions(runCompletions);
}
