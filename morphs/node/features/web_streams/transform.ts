/** `TransformStream`. A chunk is transformed only once the readable side wants more. @sharedFile */

import { toStringTag } from "../../../core/features/symbol/symbol.ts";
import { Deferred, invalidState, invoke } from "./queue.ts";
import { ReadableStream, sourceOf } from "./readable.ts";
import { WritableStream, sinkOf } from "./writable.ts";

class Link {
  readonly readable: ReadableStream;
  readonly writable: WritableStream;
  readonly controller: TransformStreamDefaultController = new TransformStreamDefaultController(this);
  readonly transformer: any;
  /** Pending while the readable side is full. */
  demand: Deferred | undefined = new Deferred(true);

  constructor(transformer: any, writableStrategy: unknown, readableStrategy: any) {
    const started = new Deferred(false);
    const start = (): Promise<void> => started.promise;
    const write = (chunk: unknown): Promise<void> => this.guard(this.transform(chunk));
    const close = (): Promise<void> => this.guard(this.flush());
    const cancel = async (reason: unknown): Promise<void> => {
      await this.guard(invoke(transformer, transformer?.cancel, reason));
      this.fail(reason);
    };
    this.transformer = transformer;
    this.writable = new WritableStream({ start, write, close, abort: cancel }, writableStrategy);
    this.readable = new ReadableStream(
      { start, pull: (): void => this.unblock(), cancel },
      { highWaterMark: readableStrategy?.highWaterMark ?? 0, size: readableStrategy?.size },
    );
    started.resolve(transformer?.start?.(this.controller));
  }

  unblock(): void {
    this.demand?.resolve();
    this.demand = undefined;
  }

  fail(error: unknown): void {
    sourceOf(this.readable).fail(error);
    sinkOf(this.writable).fail(error);
    this.unblock();
  }

  guard(work: Promise<void>): Promise<void> {
    return work.catch((error: unknown): never => {
      this.fail(error);
      throw error;
    });
  }

  async transform(chunk: unknown): Promise<void> {
    if (this.demand !== undefined) await this.demand.promise;
    const sink = sinkOf(this.writable);
    if (sink.state === "erroring") throw sink.error;
    if (this.transformer?.transform === undefined) this.controller.enqueue(chunk);
    else await this.transformer.transform(chunk, this.controller);
  }

  async flush(): Promise<void> {
    await this.transformer?.flush?.(this.controller);
    const source = sourceOf(this.readable);
    if (source.state === "errored") throw source.error;
    this.end();
  }

  end(): void {
    const source = sourceOf(this.readable);
    if (source.state === "readable" && !source.isClosing) source.close();
  }
}

export class TransformStreamDefaultController {
  readonly #link: Link;

  constructor(link: Link) {
    this.#link = link;
  }

  get desiredSize(): number {
    return sourceOf(this.#link.readable).queue.room;
  }

  enqueue(chunk?: unknown): void {
    const source = sourceOf(this.#link.readable);
    source.enqueue(chunk);
    if (source.reads.length === 0 && source.queue.room <= 0) this.#link.demand ??= new Deferred(true);
  }

  error(reason?: unknown): void {
    this.#link.fail(reason);
  }

  terminate(): void {
    this.#link.end();
    sinkOf(this.#link.writable).fail(invalidState("TransformStream has been terminated"));
    this.#link.unblock();
  }
}

export class TransformStream {
  readonly #link: Link;

  constructor(transformer?: unknown, writableStrategy?: unknown, readableStrategy?: unknown) {
    this.#link = new Link(transformer, writableStrategy, readableStrategy);
  }

  get readable(): ReadableStream {
    return this.#link.readable;
  }

  get writable(): WritableStream {
    return this.#link.writable;
  }

  /** @prototype */
  [toStringTag]: string = "TransformStream";
}
