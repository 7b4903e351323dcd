import { apply, define, wellKnownSymbol } from "morph:intrinsics";
import { Map } from "../../../core/features/collections/map.ts";
import { dispose, toPrimitive } from "../../../core/features/symbol/symbol.ts";
import { requireFunction } from "../errors/arguments.ts";
import { countTimers } from "./loop.ts";
import { type Timer, schedule, unschedule } from "./schedule.ts";

const MAX_DURATION = 2147483647;

const timerSlot = wellKnownSymbol("#timer");
const numberSlot = wellKnownSymbol("#number");

/** The unfinished timeouts that the program has turned into numbers. */
let numbered: Map | undefined;
let latestNumber = 0;

function forgetNumber(timeout: any): void {
  numbered?.delete(timeout[numberSlot]);
}

function cancel(timeout: any): void {
  const timer: Timer = timeout[timerSlot];
  unschedule(timer);
  timer.fire = undefined;
  forgetNumber(timeout);
}

function setKeepsRunning(timer: Timer, keepsRunning: boolean): void {
  if (timer.list !== undefined && timer.keepsRunning !== keepsRunning) countTimers(keepsRunning ? 1 : -1);
  timer.keepsRunning = keepsRunning;
}

class Timeout {
  constructor(timer: Timer) {
    define(this, timerSlot, timer, 1);
    define(this, numberSlot, 0, 1);
  }

  refresh(this: any): unknown {
    const timer: Timer = this[timerSlot];
    if (timer.fire !== undefined) schedule(timer, this);
    return this;
  }

  unref(this: any): unknown {
    setKeepsRunning(this[timerSlot], false);
    return this;
  }

  ref(this: any): unknown {
    setKeepsRunning(this[timerSlot], true);
    return this;
  }

  hasRef(this: any): boolean {
    return this[timerSlot].keepsRunning;
  }

  close(): this {
    cancel(this);
    return this;
  }

  [dispose](): void {
    cancel(this);
  }

  [toPrimitive](this: any): number {
    if (this[numberSlot] === 0) this[numberSlot] = ++latestNumber;
    if (this[timerSlot].list !== undefined) (numbered ??= new Map()).set(this[numberSlot], this);
    return this[numberSlot];
  }
}

function start(callback: unknown, delay: unknown, values: unknown[], repeats: boolean): Timeout {
  const action = requireFunction(callback, "callback");
  const wanted = +(delay as number);
  const fire = (timer: Timer): void => {
    const handle = timer.handle;
    if (repeats) schedule(timer, handle);
    else unschedule(timer);
    if (!repeats && handle !== undefined) forgetNumber(handle);
    apply(action, handle, values);
  };
  const timer: Timer = {
    duration: wanted >= 1 && wanted <= MAX_DURATION ? wanted : 1,
    fire,
    handle: undefined,
    keepsRunning: true,
    expiry: 0,
    list: undefined,
    previous: undefined,
    next: undefined,
  };
  const timeout = new Timeout(timer);
  schedule(timer, timeout);
  return timeout;
}

export function setTimeout(callback: unknown, delay: unknown, ...values: unknown[]): object {
  return start(callback, delay, values, false);
}

export function setInterval(callback: unknown, delay: unknown, ...values: unknown[]): object {
  return start(callback, delay, values, true);
}

export function clearTimeout(timeout: unknown): void {
  const found = typeof timeout === "number" || typeof timeout === "string" ? numbered?.get(+timeout) : timeout;
  if (found instanceof Timeout) cancel(found);
}

export function clearInterval(timeout: unknown): void {
  clearTimeout(timeout);
}
