// The outcomes of work that is already done, which the event loop reports as it would input.

import type { Job } from "../../../core/features/promise/jobs.ts";
import { setImmediate } from "./immediates.ts";

/** @shared */
export function completeLater(job: Job): void {
  setImmediate(job);
}
