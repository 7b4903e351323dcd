// The timers that are waiting. As in Node, those of one duration form a list, and all that are due
// in a list run before the next list is looked at.

import { append, elementAt, max, removeLast, storeElement, trunc } from "morph:intrinsics";
import { morph_clock_sleep_until, morph_clock_steady } from "morph:runtime";
import { Map } from "../../../core/features/collections/map.ts";
import { countTimers, installTimers, settle } from "./loop.ts";

export interface Timer {
  readonly duration: number;
  /** `undefined` once the timer is cleared. */
  fire: ((timer: Timer) => void) | undefined;
  /** What its callback gets as `this`, while it is waiting. */
  handle: object | undefined;
  keepsRunning: boolean;
  expiry: number;
  /** `undefined` unless it is waiting. */
  list: TimerList | undefined;
  previous: Timer | undefined;
  next: Timer | undefined;
}

interface TimerList {
  readonly duration: number;
  /** No later than its first timer's. */
  expiry: number;
  first: Timer | undefined;
  last: Timer | undefined;
}

/** In milliseconds, and less than the shortest duration. */
const SAME_TURN = 0.25;

/** A binary heap by expiry. An empty list stays until it expires. */
let lists: TimerList[] | undefined;
let listsByDuration: Map | undefined;

function pushList(heap: TimerList[], list: TimerList): void {
  let index = heap.length;
  append(heap, list);
  while (index > 0) {
    const parent = (index - 1) >> 1;
    if (elementAt(heap, parent).expiry <= list.expiry) break;
    storeElement(heap, index, elementAt(heap, parent));
    index = parent;
  }
  storeElement(heap, index, list);
}

function replaceRoot(heap: TimerList[], list: TimerList): void {
  let index = 0;
  for (let child = 1; child < heap.length; child = 2 * index + 1) {
    if (child + 1 < heap.length && elementAt(heap, child + 1).expiry < elementAt(heap, child).expiry) child++;
    if (list.expiry < elementAt(heap, child).expiry) break;
    storeElement(heap, index, elementAt(heap, child));
    index = child;
  }
  storeElement(heap, index, list);
}

function listFor(duration: number, expiry: number): TimerList {
  const known = (listsByDuration ??= new Map());
  const found = known.get(duration) as TimerList | undefined;
  if (found !== undefined) return found;
  const list: TimerList = { duration, expiry, first: undefined, last: undefined };
  known.set(duration, list);
  pushList((lists ??= []), list);
  installTimers(runTimers, nextExpiry);
  return list;
}

export function unschedule(timer: Timer): void {
  const { list, previous, next } = timer;
  if (list === undefined) return;
  if (previous === undefined) list.first = next;
  else previous.next = next;
  if (next === undefined) list.last = previous;
  else next.previous = previous;
  timer.list = undefined;
  timer.previous = undefined;
  timer.next = undefined;
  timer.handle = undefined;
  if (timer.keepsRunning) countTimers(-1);
}

/** Starts its duration over. */
export function schedule(timer: Timer, handle: object | undefined): void {
  unschedule(timer);
  const duration = trunc(timer.duration);
  timer.expiry = morph_clock_steady() + duration;
  const list = listFor(duration, timer.expiry);
  const last = list.last;
  if (last === undefined) list.first = timer;
  else last.next = timer;
  list.last = timer;
  timer.previous = last;
  timer.list = list;
  timer.handle = handle;
  if (timer.keepsRunning) countTimers(1);
}

function nextExpiry(): number {
  return lists !== undefined && lists.length > 0 ? elementAt(lists, 0).expiry : 0;
}

/** Node counts whole milliseconds, so timers that were set together run in the same turn. */
function runList(list: TimerList, now: number): void {
  const limit = max(now, list.expiry + SAME_TURN);
  for (let timer = list.first; timer !== undefined && timer.expiry <= limit; timer = list.first) {
    if (timer.expiry > now && timer.expiry > morph_clock_steady()) morph_clock_sleep_until(timer.expiry);
    timer.fire?.(timer);
    settle();
  }
}

function runTimers(): void {
  const heap = lists;
  if (heap === undefined) return;
  const now = morph_clock_steady();
  while (heap.length > 0 && elementAt(heap, 0).expiry <= now) {
    // Lists that the callbacks add expire later, so this one stays at the root.
    const list = elementAt(heap, 0);
    runList(list, now);
    if (list.first !== undefined) {
      list.expiry = list.first.expiry;
      replaceRoot(heap, list);
      continue;
    }
    listsByDuration?.delete(list.duration);
    const last = removeLast(heap)!;
    if (heap.length > 0) replaceRoot(heap, last);
  }
}
