// The listeners of one event: a function, or a list of several. A list is never changed in place, so
// an event goes to those that were listening when it began.

import { append, appendRange, elementAt, wellKnownSymbol } from "morph:intrinsics";
import type { Callback } from "../../../core/features/protocols/coercion.ts";

export type Listeners = Callback | Callback[];

/** Whether an event without listeners keeps its property. Both show when an emitter is printed. */
export const keepsNamesSlot: any = wellKnownSymbol("shapeMode");
export const capturesSlot: any = wellKnownSymbol("kCapture");

/** What was passed to `once`, for the wrapper that `once` made. */
export function unwrap(listener: any): Callback {
  return listener.listener ?? listener;
}

export function listOf(known: Listeners | undefined): Callback[] {
  const list: Callback[] = [];
  if (typeof known === "function") append(list, known);
  else if (known !== undefined) appendRange(list, known, 0, known.length);
  return list;
}

export function withAdded(known: Listeners, listener: Callback, isFirst: boolean): Callback[] {
  const list: Callback[] = [];
  if (isFirst) append(list, listener);
  if (typeof known === "function") append(list, known);
  else appendRange(list, known, 0, known.length);
  if (!isFirst) append(list, listener);
  return list;
}

/** Leaves out the last match. Gives `known` itself if there is none. */
export function without(known: Listeners, unwanted: unknown): Listeners | undefined {
  if (typeof known === "function") return known === unwanted || unwrap(known) === unwanted ? undefined : known;
  for (let index = known.length - 1; index >= 0; index--) {
    const listener = elementAt(known, index);
    if (listener !== unwanted && unwrap(listener) !== unwanted) continue;
    if (known.length === 2) return elementAt(known, 1 - index);
    const list: Callback[] = [];
    appendRange(list, known, 0, index);
    appendRange(list, known, index + 1, known.length);
    return list;
  }
  return known;
}
