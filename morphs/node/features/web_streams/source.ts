/** The state of a `ReadableStream`: its queue, and the reads that wait for it. @sharedFile */

import { append } from "morph:intrinsics";
import { Deferred, Queue, invalidState, invoke } from "./queue.ts";

export class Source {
  readonly queue: Queue;
  readonly underlying: any;
  controller: unknown = undefined;
  state: "readable" | "closed" | "errored" = "readable";
  error: unknown = undefined;
  reads: Deferred[] = [];
  /** The reader's `closed`, while there is a reader. */
  lock: Deferred | undefined = undefined;
  isDisturbed: boolean = false;
  isClosing: boolean = false;
  /** `start` or `pull` has not finished. */
  isBusy: boolean = true;
  pullsAgain: boolean = true;

  constructor(underlying: any, strategy: unknown) {
    this.underlying = underlying;
    this.queue = new Queue(strategy, underlying?.type === "bytes" ? 0 : 1);
  }

  start(controller: unknown): void {
    this.controller = controller;
    this.await(Promise.resolve(this.underlying?.start?.(controller)));
  }

  await(work: Promise<unknown>): void {
    const proceed = (): void => {
      this.isBusy = false;
      if (this.pullsAgain) this.pull();
    };
    work.then(proceed, (error: unknown): void => this.fail(error));
  }

  pull(): void {
    if (this.state !== "readable" || this.isClosing || (this.reads.length === 0 && this.queue.room <= 0)) return;
    this.pullsAgain = this.isBusy;
    if (this.isBusy) return;
    this.isBusy = true;
    this.await(invoke(this.underlying, this.underlying?.pull, this.controller));
  }

  requireOpen(): void {
    if (this.state !== "readable" || this.isClosing) throw invalidState("Controller is already closed");
  }

  enqueue(chunk: unknown): void {
    this.requireOpen();
    try {
      if (this.reads.length > 0) this.reads.shift()?.resolve({ done: false, value: chunk });
      else this.queue.add(chunk);
    } catch (error) {
      this.fail(error);
      throw error;
    }
    this.pull();
  }

  close(): void {
    this.requireOpen();
    this.isClosing = true;
    if (this.queue.entries.length === 0) this.end();
  }

  end(): void {
    this.state = "closed";
    this.queue.clear();
    this.lock?.resolve();
    for (const read of this.reads.splice(0)) read.resolve({ done: true, value: undefined });
  }

  fail(error: unknown): void {
    if (this.state !== "readable") return;
    this.state = "errored";
    this.error = error;
    this.queue.clear();
    this.dismissReader(error);
  }

  dismissReader(error: unknown): void {
    this.lock?.reject(error);
    for (const read of this.reads.splice(0)) read.reject(error);
  }

  read(): Promise<any> {
    const read = new Deferred(false);
    this.isDisturbed = true;
    if (this.state === "errored") read.reject(this.error);
    else if (this.state === "closed") read.resolve({ done: true, value: undefined });
    else if (this.queue.entries.length === 0) append(this.reads, read);
    else read.resolve({ done: false, value: this.queue.remove() });
    if (this.state === "readable" && this.isClosing && this.queue.entries.length === 0) this.end();
    else this.pull();
    return read.promise;
  }

  cancel(reason: unknown): Promise<void> {
    this.isDisturbed = true;
    if (this.state !== "readable") return this.state === "closed" ? Promise.resolve() : Promise.reject(this.error);
    this.end();
    return invoke(this.underlying, this.underlying?.cancel, reason);
  }
}
