/**
 * Whether a stream is done, and waiting until it is. The stream may be a package's own or an HTTP
 * message, so only its public face is used. @sharedFile
 */

import { requireFunction } from "../errors/arguments.ts";
import { abortError, wrongKind } from "../errors/coded.ts";
import { enqueueTick } from "../timers/loop.ts";
import { type Done, prematureClose } from "./errors.ts";

export function hasWritableSide(stream: any): boolean {
  if (typeof stream?.write !== "function" || typeof stream.on !== "function") return false;
  return stream._readableState === undefined || stream._writableState?.writable !== false;
}

export function hasReadableSide(stream: any): boolean {
  if (typeof stream?.pipe !== "function" || typeof stream.on !== "function") return false;
  if (stream._writableState !== undefined) return !!stream._readableState && stream._readableState.readable !== false;
  return typeof stream.write !== "function" || typeof stream.resume === "function" || stream.readable === true;
}

export function isStream(value: any): boolean {
  return typeof value?.on === "function" && (typeof value.write === "function" || typeof value.pipe === "function");
}

export function isDestroyed(stream: any): boolean | null {
  return isStream(stream) ? !!stream.destroyed : null;
}

export function isErrored(stream: any): boolean {
  return !!stream?.errored;
}

export function isDisturbed(stream: any): boolean {
  return !!(stream?.readableDidRead || stream?.readableAborted);
}

export function isReadable(stream: any): boolean | null {
  return typeof stream?.readable === "boolean" ? stream.readable && !stream.destroyed : null;
}

export function isWritable(stream: any): boolean | null {
  return typeof stream?.writable === "boolean" ? stream.writable && !stream.destroyed && !stream.writableEnded : null;
}

export function destroy(stream: any, error?: unknown): void {
  if (!stream || stream.destroyed) return;
  // A request's connection must outlive it, so that the server can still answer.
  if (typeof stream._discard === "function") stream._discard(error);
  else if (typeof stream.destroy === "function") stream.destroy(error);
  else if (typeof stream.close === "function") stream.close();
}

/** Gives a function that removes the listeners, which otherwise stay to absorb late errors. */
export function finished(stream: any, settings: any, action?: unknown): () => void {
  const options = typeof settings === "function" ? undefined : settings;
  const callback: Done = requireFunction(typeof settings === "function" ? settings : action, "callback");
  if (!isStream(stream)) throw wrongKind("stream", "an instance of ReadableStream, WritableStream, or Stream", stream);
  const state = stream._writableState ?? stream._readableState;
  const signal = options?.signal;
  const reads: boolean = options?.readable ?? hasReadableSide(stream);
  const writes: boolean = options?.writable ?? hasWritableSide(stream);
  const watchesAll = reads === hasReadableSide(stream) && writes === hasWritableSide(stream);
  const closesItself = state === undefined ? stream._closesItself === true : state.autoDestroy && state.emitClose;
  const awaitsClose = watchesAll && closesItself && !stream.closed;
  let isReadDone = !reads || !!(stream.readableEnded ?? stream._readableState?.endEmitted);
  let isWriteDone = !writes || !!(stream.writableFinished ?? stream._writableState?.finished);
  let isSettled = false;

  const settle = (error?: unknown): void => {
    if (isSettled) return;
    isSettled = true;
    signal?.removeEventListener("abort", onAbort);
    if (error === undefined) callback.call(stream);
    else callback.call(stream, error);
  };
  const settleIfDone = (): void => {
    if (isReadDone && isWriteDone && (!awaitsClose || stream.destroyed)) settle();
  };
  const onEnd = (): void => {
    isReadDone = true;
    settleIfDone();
  };
  const onFinish = (): void => {
    isWriteDone = true;
    settleIfDone();
  };
  const onClose = (): void => {
    if (stream.errored) return settle(stream.errored);
    const wasRead = isReadDone || !!stream.readableEnded;
    const wasWritten = isWriteDone || !!stream.writableFinished;
    settle(wasRead && wasWritten ? undefined : prematureClose());
  };
  const removeListeners = (): void => {
    isSettled = true;
    stream.removeListener("end", onEnd);
    stream.removeListener("finish", onFinish);
    stream.removeListener("error", settle);
    stream.removeListener("close", onClose);
    signal?.removeEventListener("abort", onAbort);
  };
  const onAbort = (): void => settle(abortError(signal.reason));

  stream.on("end", onEnd);
  stream.on("finish", onFinish);
  if (options?.error !== false) stream.on("error", settle);
  stream.on("close", onClose);
  if (stream.closed || (!awaitsClose && (state?.errorEmitted || (isReadDone && isWriteDone)))) enqueueTick(onClose);
  if (signal?.aborted) enqueueTick(onAbort);
  else signal?.addEventListener("abort", onAbort);
  return removeListeners;
}
