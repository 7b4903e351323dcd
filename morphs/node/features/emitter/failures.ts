// Errors that nobody listens for, and listeners whose promise is rejected.

import { define, wellKnownSymbol } from "morph:intrinsics";
import { morph_inspect } from "morph:runtime";
import { codedError } from "../errors/coded.ts";
import { enqueueTick } from "../timers/loop.ts";
import { capturesSlot } from "./listeners.ts";

const DEPTH = 2;
const MAX_ITEMS = 100;

export const errorMonitor: any = wellKnownSymbol("events.errorMonitor");
export const rejectionHook: any = wellKnownSymbol("nodejs.rejection");

/** @shared */
export function throwUnhandled(reason: unknown): never {
  if (reason instanceof Error) throw reason;
  const error = codedError("ERR_UNHANDLED_ERROR", `Unhandled error. (${morph_inspect(reason, DEPTH, MAX_ITEMS)})`);
  define(error, "context", reason, 7);
  throw error;
}

function reportRejection(emitter: any, reason: unknown, event: unknown[]): void {
  const hook = emitter[rejectionHook] ?? emitter[Symbol.for("nodejs.rejection")];
  if (typeof hook === "function") return hook.call(emitter, reason, ...event);
  // A rejection in a listener of the error must not come round again.
  emitter[capturesSlot] = false;
  try {
    emitter.emit("error", reason);
  } finally {
    emitter[capturesSlot] = true;
  }
}

/** `event` is the name, then the arguments. @shared */
export function watchResult(emitter: any, result: any, event: unknown[]): void {
  if (typeof result?.then !== "function") return;
  result.then(undefined, (reason: unknown): void => enqueueTick((): void => reportRejection(emitter, reason, event)));
}
