/** `pipe`: a source pauses while any of its destinations is full. @sharedFile */

import { append } from "morph:intrinsics";
import { enqueueTick } from "../timers/loop.ts";
import type { ReadableState } from "./reading.ts";

export interface Pipe {
  readonly target: any;
  /** The source waits for this destination's `drain`. */
  isFull: boolean;
  /** Removes the listeners that tie the two together. */
  detach: () => void;
}

/** Standard output and error outlive whatever is piped into them. */
export function isStandardOutput(stream: any): boolean {
  return stream._isStdio === true;
}

function isWaiting(state: ReadableState): boolean {
  return state.links !== undefined && state.links.some((link: Pipe): boolean => link.isFull);
}

export function pipe(source: any, state: ReadableState, target: any, options: any): void {
  let isAttached = true;
  let hearsDrain = false;

  const unpipe = (): void => void source.unpipe(target);
  const onEnd = (): void => {
    if (!isAttached) return;
    if (options?.end === false || isStandardOutput(target)) unpipe();
    else target.end();
  };
  const onDrain = (): void => {
    link.isFull = false;
    if (!isWaiting(state) && source._events.data !== undefined) source.resume();
  };
  const wait = (): void => {
    if (!isAttached) return;
    link.isFull = true;
    source.pause();
    if (!hearsDrain) target.on("drain", onDrain);
    hearsDrain = true;
  };
  const onData = (chunk: unknown): void => {
    try {
      if (target.write(chunk) === false) wait();
    } catch (error) {
      target.destroy(error);
    }
  };
  // Listening here must not hide an error that nothing else listens for.
  const onError = (error: unknown): void => {
    unpipe();
    if (target.listenerCount("error") === 0) target.emit("error", error);
  };
  const detach = (): void => {
    isAttached = false;
    target.removeListener("close", unpipe);
    target.removeListener("finish", unpipe);
    target.removeListener("drain", onDrain);
    target.removeListener("error", onError);
    source.removeListener("end", onEnd);
    source.removeListener("data", onData);
    if (link.isFull) onDrain();
  };
  const link: Pipe = { target, isFull: false, detach };
  append((state.links ??= []), link);

  if (state.endEmitted) enqueueTick(onEnd);
  else source.once("end", onEnd);
  source.on("data", onData);
  target.prependListener("error", onError);
  target.on("close", unpipe);
  target.on("finish", unpipe);
  target.emit("pipe", source);
  if (target.writableNeedDrain === true) wait();
  else if (state.flowing !== true) source.resume();
}

/** Without a `target`, it detaches them all. */
export function unpipe(source: any, state: ReadableState, target: unknown): void {
  const links = state.links ?? [];
  const first = links.find((link: Pipe): boolean => !target || link.target === target);
  if (first === undefined) return;
  const leaving = target ? [first] : links;
  state.links = target ? links.filter((link: Pipe): boolean => link !== first) : [];
  if (state.links.length === 0) source.pause();
  for (const link of leaving) {
    link.detach();
    link.target.emit("unpipe", source, { hasUnpiped: true });
  }
}

/** For a stream that only emits `data` and `end`. */
export function pipeEvents(source: any, target: any, options: any): void {
  const onData = (chunk: unknown): void => {
    if (target.writable && target.write(chunk) === false) source.pause?.();
  };
  const onDrain = (): void => {
    if (source.readable) source.resume?.();
  };
  const ends = options?.end !== false && !isStandardOutput(target);
  const onEnd = (): void => {
    detach();
    if (ends) target.end();
  };
  const onClose = (): void => {
    detach();
    if (ends) target.destroy?.();
  };
  const detach = (): void => {
    source.removeListener("data", onData).removeListener("end", onEnd).removeListener("close", onClose);
    target.removeListener("drain", onDrain).removeListener("close", detach);
  };
  source.on("data", onData).on("end", onEnd).on("close", onClose);
  target.on("drain", onDrain).on("close", detach);
  target.emit("pipe", source);
}
