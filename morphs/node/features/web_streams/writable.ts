/** `WritableStream`, its writer and its controller. @sharedFile */

import { append, define, wellKnownSymbol } from "morph:intrinsics";
import { toStringTag } from "../../../core/features/symbol/symbol.ts";
import { AbortController } from "../events/abort.ts";
import { Deferred, Queue, invalidState, invoke } from "./queue.ts";

const sinkSlot: any = wellKnownSymbol("#sink");

/** The stream's state. It has one call of the underlying sink in progress at most. */
class Sink {
  readonly queue: Queue;
  readonly underlying: any;
  readonly controller: WritableStreamDefaultController = new WritableStreamDefaultController(this);
  readonly aborter: AbortController = new AbortController();
  /** One for each chunk of the queue. */
  readonly writes: Deferred[] = [];
  readonly closed: Deferred = new Deferred(true);
  /** Pending while the queue is full. */
  ready: Deferred | undefined = undefined;
  closing: Deferred | undefined = undefined;
  aborting: Deferred | undefined = undefined;
  state: "writable" | "erroring" | "errored" | "closed" = "writable";
  error: unknown = undefined;
  isBusy: boolean = false;
  isLocked: boolean = false;

  constructor(underlying: any, strategy: unknown) {
    this.underlying = underlying;
    this.queue = new Queue(strategy, 1);
    this.updateReadiness();
  }

  /** `outcome` hears how the work ended. */
  perform(work: Promise<unknown>, outcome: Deferred | undefined, conclude: () => void): void {
    const succeed = (): void => {
      this.isBusy = false;
      outcome?.resolve();
      conclude();
      this.advance();
    };
    const fail = (error: unknown): void => {
      this.isBusy = false;
      outcome?.reject(error);
      this.fail(error);
      this.advance();
    };
    this.isBusy = true;
    work.then(succeed, fail);
  }

  advance(): void {
    if (this.isBusy || this.state === "closed" || this.state === "errored") return;
    if (this.state === "erroring") return this.giveUp();
    const underlying = this.underlying;
    // The sink may write again before its call has returned.
    this.isBusy = this.writes.length > 0 || this.closing !== undefined;
    if (this.writes.length > 0) {
      const written = invoke(underlying, underlying?.write, this.queue.entries[0].chunk, this.controller);
      this.perform(written, this.writes[0], (): void => {
        this.writes.shift();
        this.queue.remove();
        this.updateReadiness();
      });
    } else if (this.closing !== undefined) {
      this.perform(invoke(underlying, underlying?.close), this.closing, (): void => {
        this.state = "closed";
        this.aborting?.resolve();
        this.closed.resolve();
      });
    }
  }

  updateReadiness(): void {
    if (this.state !== "writable") return;
    if (this.queue.room <= 0 && this.closing === undefined) {
      this.ready ??= new Deferred(true);
    } else {
      this.ready?.resolve();
      this.ready = undefined;
    }
  }

  fail(error: unknown): void {
    if (this.state !== "writable") return;
    this.state = "erroring";
    this.error = error;
    (this.ready ??= new Deferred(true)).reject(error);
    this.advance();
  }

  giveUp(): void {
    this.state = "errored";
    this.queue.clear();
    for (const write of this.writes.splice(0)) write.reject(this.error);
    this.aborting?.resolve(invoke(this.underlying, this.underlying?.abort, this.error));
    this.closing?.reject(this.error);
    this.closed.reject(this.error);
  }

  write(chunk: unknown): Promise<void> {
    if (this.state === "errored" || this.state === "erroring") return Promise.reject(this.error);
    if (this.closing !== undefined) return Promise.reject(invalidState("WritableStream is closed"));
    try {
      this.queue.add(chunk);
    } catch (error) {
      this.fail(error);
      return Promise.reject(error);
    }
    const write = new Deferred(false);
    append(this.writes, write);
    this.updateReadiness();
    this.advance();
    return write.promise;
  }

  close(): Promise<void> {
    if (this.closing !== undefined || this.state === "errored") {
      return Promise.reject(invalidState("WritableStream is closed"));
    }
    const closing = new Deferred(false);
    this.closing = closing;
    this.updateReadiness();
    this.advance();
    return closing.promise;
  }

  abort(reason: unknown): Promise<void> {
    if (this.state !== "writable") return this.aborting?.promise ?? Promise.resolve();
    const aborting = new Deferred(false);
    this.aborting = aborting;
    this.aborter.abort(reason);
    this.fail(reason);
    return aborting.promise;
  }
}

export function sinkOf(stream: any): Sink {
  return stream[sinkSlot];
}

export class WritableStreamDefaultController {
  readonly #sink: Sink;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  get signal(): unknown {
    return this.#sink.aborter.signal;
  }

  error(reason?: unknown): void {
    this.#sink.fail(reason);
  }
}

function released(): Promise<never> {
  return Promise.reject(invalidState("Writer is not bound to a WritableStream"));
}

export class WritableStreamDefaultWriter {
  #sink: Sink | undefined;

  constructor(stream: WritableStream) {
    const sink = sinkOf(stream);
    if (sink.isLocked) throw invalidState("WritableStream is locked");
    sink.isLocked = true;
    this.#sink = sink;
  }

  get closed(): Promise<void> {
    return this.#sink?.closed.promise ?? released();
  }

  get ready(): Promise<void> {
    return this.#sink === undefined ? released() : (this.#sink.ready?.promise ?? Promise.resolve());
  }

  get desiredSize(): number | null {
    if (this.#sink === undefined) throw invalidState("Writer is not bound to a WritableStream");
    const { state, queue } = this.#sink;
    return state === "writable" ? queue.room : state === "closed" ? 0 : null;
  }

  write(chunk?: unknown): Promise<void> {
    return this.#sink?.write(chunk) ?? released();
  }

  close(): Promise<void> {
    return this.#sink?.close() ?? released();
  }

  abort(reason?: unknown): Promise<void> {
    return this.#sink?.abort(reason) ?? released();
  }

  releaseLock(): void {
    if (this.#sink !== undefined) this.#sink.isLocked = false;
    this.#sink = undefined;
  }
}

export class WritableStream {
  constructor(underlying?: any, strategy?: unknown) {
    const sink = new Sink(underlying, strategy);
    define(this, sinkSlot, sink, 1);
    sink.isBusy = true;
    sink.perform(Promise.resolve(underlying?.start?.(sink.controller)), undefined, (): void => {});
  }

  get locked(): boolean {
    return sinkOf(this).isLocked;
  }

  getWriter(): WritableStreamDefaultWriter {
    return new WritableStreamDefaultWriter(this);
  }

  close(): Promise<void> {
    return this.locked ? Promise.reject(invalidState("WritableStream is locked")) : sinkOf(this).close();
  }

  abort(reason?: unknown): Promise<void> {
    return this.locked ? Promise.reject(invalidState("WritableStream is locked")) : sinkOf(this).abort(reason);
  }

  /** @prototype */
  [toStringTag]: string = "WritableStream";
}
