// A library's side of the border with C++. `runtime/include/morph/embed.hpp` is the other side, and
// reads each value as it is written here. Annotations may lie, so each is checked on its way out.

import { append, elementAt, isArray, isObject, removeLast } from "morph:intrinsics";
import {
  morph_clock_steady,
  morph_host_call,
  morph_host_close,
  morph_host_open,
  morph_host_put_bytes,
  morph_host_put_number,
  morph_host_put_string,
  morph_host_restart,
  morph_host_serve,
  morph_host_take_bytes,
  morph_host_take_callback,
  morph_host_take_number,
  morph_host_take_string,
} from "morph:runtime";
import { setEventLoop } from "../../../core/features/promise/jobs.ts";
import { bytesSlot } from "../../../core/features/typed_array/array_buffer.ts";
import { hasWork, runTurn, settle } from "../timers/loop.ts";

/** How many calls from the host are running. */
let depth = 0;

/** @shared */
function mismatch(expected: string, found: string): TypeError {
  return new TypeError(`A value that is declared as ${expected} is of type ${found}`);
}

export function takeNumber(): number {
  return morph_host_take_number();
}

export function putNumber(value: unknown): void {
  if (typeof value !== "number") throw mismatch("a number", typeof value);
  morph_host_put_number(value);
}

export function takeBoolean(): boolean {
  return morph_host_take_number() !== 0;
}

export function putBoolean(value: unknown): void {
  if (typeof value !== "boolean") throw mismatch("a boolean", typeof value);
  morph_host_put_number(value ? 1 : 0);
}

export function takeString(): string {
  return morph_host_take_string();
}

export function putString(value: unknown): void {
  if (typeof value !== "string") throw mismatch("a string", typeof value);
  morph_host_put_string(value);
}

export function putOptional<T>(value: T | null | undefined, put: (value: T) => void): void {
  morph_host_put_number(value === undefined || value === null ? 0 : 1);
  if (value !== undefined && value !== null) put(value);
}

export function takeArray<T>(take: () => T): T[] {
  const items: T[] = [];
  for (let count = morph_host_take_number(); count > 0; count--) append(items, take());
  return items;
}

export function putArray<T>(items: T[], put: (item: T) => void): void {
  if (!isArray(items)) throw mismatch("an array", typeof items);
  const count = items.length;
  morph_host_put_number(count);
  for (let index = 0; index < count; index++) put(items[index]);
}

export function takeElements(type: any): any {
  const view = new type(morph_host_take_number());
  morph_host_take_bytes(view.buffer[bytesSlot], 0, view.byteLength);
  return view;
}

export function putElements(view: any, type: any): void {
  if (!(view instanceof type)) throw mismatch("a typed array", typeof view);
  morph_host_put_number(view.length);
  morph_host_put_bytes(view.buffer[bytesSlot], view.byteOffset, view.byteLength);
}

export function checkObject<T>(value: T): T {
  if (!isObject(value)) throw mismatch("an object", typeof value);
  return value;
}

/** The objects of one type that the host holds, by number. */
export class Table<T> {
  #items: (T | undefined)[] = [];
  #free: number[] = [];

  put(value: T, release: number): void {
    checkObject(value);
    const index = removeLast(this.#free) ?? this.#items.length;
    this.#items[index] = value;
    morph_host_put_number(index);
    morph_host_put_number(release);
  }

  take(): T {
    return this.#items[morph_host_take_number() | 0]!;
  }

  release(): void {
    const index = morph_host_take_number() | 0;
    this.#items[index] = undefined;
    append(this.#free, index);
  }
}

export function takeCallback(): unknown {
  return morph_host_take_callback();
}

export function callHost<T>(callback: unknown, putArguments: () => void, takeResult: () => T): T {
  morph_host_open();
  try {
    putArguments();
    morph_host_call(callback);
    if (takeBoolean()) return takeResult();
    const name = takeString();
    const error = new Error(takeString());
    if (name !== "Error") error.name = name;
    throw error;
  } finally {
    morph_host_close();
  }
}

/** A function that gives the promise's value in an array, or no item yet, or throws its reason. */
export function watch<T>(promise: T | Promise<T>): () => T[] {
  const values: T[] = [];
  const reasons: unknown[] = [];
  Promise.resolve(promise).then(
    (value) => append(values, value),
    (reason) => append(reasons, reason),
  );
  return () => {
    if (reasons.length > 0) throw elementAt(reasons, 0);
    return values;
  };
}

/** Starts the answer to a call that has returned. */
export function answer(): void {
  morph_host_restart();
  morph_host_put_number(1);
}

function refuse(error: unknown): void {
  let name = "Error";
  let message = "A value was thrown that has no text";
  try {
    message = error instanceof Error ? `${error.message}` : String(error);
    if (error instanceof Error) name = `${error.name}`;
  } catch {
    // Converting it threw too, and the host must still get an answer.
  }
  morph_host_restart();
  morph_host_put_number(0);
  morph_host_put_string(name);
  morph_host_put_string(message);
}

/** Runs what is due, and answers with the milliseconds until there is more. */
export function turn(): void {
  const due = runTurn();
  answer();
  morph_host_put_number(hasWork() ? due - morph_clock_steady() : Infinity);
}

/** Runs one call from the host, and then its microtasks, as if it were a callback of the event loop. */
export function respond(dispatch: (operation: number) => void): void {
  depth++;
  try {
    dispatch(morph_host_take_number());
  } catch (error) {
    refuse(error);
  }
  try {
    if (depth === 1) settle();
  } catch (error) {
    refuse(error);
  }
  depth--;
}

/** From here on, the host runs the event loop. */
export function serve(server: () => void): void {
  setEventLoop(settle);
  morph_host_serve(server);
}
