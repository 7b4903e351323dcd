/** `ReadableStream`, its reader and its controller. @sharedFile */

import { define, wellKnownSymbol } from "morph:intrinsics";
import { asyncIterator, iterator, toStringTag } from "../../../core/features/symbol/symbol.ts";
import { codedTypeError } from "../errors/coded.ts";
import { pipe, tee } from "./piping.ts";
import { Deferred, ignore, invalidState } from "./queue.ts";
import { Source } from "./source.ts";

const sourceSlot: any = wellKnownSymbol("#source");

export function sourceOf(stream: any): Source {
  return stream[sourceSlot];
}

export class ReadableStreamDefaultController {
  readonly #source: Source;

  constructor(source: Source) {
    this.#source = source;
  }

  get desiredSize(): number | null {
    const { state, queue } = this.#source;
    return state === "readable" ? queue.room : state === "closed" ? 0 : null;
  }

  enqueue(chunk?: unknown): void {
    this.#source.enqueue(chunk);
  }

  close(): void {
    this.#source.close();
  }

  error(reason?: unknown): void {
    this.#source.fail(reason);
  }
}

export class ReadableStreamDefaultReader {
  #source: Source | undefined;
  readonly #closed: Deferred = new Deferred(true);

  constructor(stream: ReadableStream) {
    const source = sourceOf(stream);
    if (source.lock !== undefined) throw invalidState("ReadableStream is locked");
    this.#source = source;
    source.lock = this.#closed;
    if (source.state === "closed") this.#closed.resolve();
    if (source.state === "errored") this.#closed.reject(source.error);
  }

  get closed(): Promise<void> {
    return this.#closed.promise;
  }

  read(): Promise<any> {
    return this.#source?.read() ?? Promise.reject(invalidState("The reader is not attached to a stream"));
  }

  cancel(reason?: unknown): Promise<void> {
    return this.#source?.cancel(reason) ?? Promise.reject(invalidState("The reader is not attached to a stream"));
  }

  releaseLock(): void {
    const source = this.#source;
    if (source === undefined) return;
    source.dismissReader(invalidState("Releasing reader"));
    source.lock = undefined;
    this.#source = undefined;
  }
}

async function* iterate(reader: ReadableStreamDefaultReader, cancels: boolean): AsyncGenerator<any> {
  let isYielding = false;
  try {
    for (let step = await reader.read(); !step.done; step = await reader.read()) {
      isYielding = true;
      yield step.value;
      isYielding = false;
    }
  } finally {
    const cancellation = isYielding && cancels ? reader.cancel() : undefined;
    reader.releaseLock();
    await cancellation;
  }
}

export class ReadableStream {
  constructor(underlying?: unknown, strategy?: unknown) {
    const source = new Source(underlying, strategy);
    define(this, sourceSlot, source, 1);
    source.start(new ReadableStreamDefaultController(source));
  }

  static from(iterable: any): ReadableStream {
    const open = iterable?.[asyncIterator] ?? iterable?.[iterator];
    if (typeof open !== "function") throw codedTypeError("ERR_ARG_NOT_ITERABLE", `${iterable} must be iterable`);
    const steps = open.call(iterable);
    const pull = async (controller: ReadableStreamDefaultController): Promise<void> => {
      const step = await steps.next();
      if (step.done) controller.close();
      else controller.enqueue(await step.value);
    };
    return new ReadableStream(
      { pull, cancel: (reason: unknown): unknown => steps.return?.(reason) },
      { highWaterMark: 0 },
    );
  }

  get locked(): boolean {
    return sourceOf(this).lock !== undefined;
  }

  cancel(reason?: unknown): Promise<void> {
    return this.locked ? Promise.reject(invalidState("ReadableStream is locked")) : sourceOf(this).cancel(reason);
  }

  getReader(options?: any): ReadableStreamDefaultReader {
    if (options?.mode === undefined) return new ReadableStreamDefaultReader(this);
    throw codedTypeError("ERR_INVALID_ARG_VALUE", "Morph has no reader that takes a buffer; call getReader()");
  }

  pipeTo(target: unknown, options?: unknown): Promise<void> {
    return pipe(this, target, options);
  }

  pipeThrough({ writable, readable }: any, options?: unknown): any {
    if (this.locked) throw invalidState("The ReadableStream is locked");
    if (writable.locked) throw invalidState("The WritableStream is locked");
    pipe(this, writable, options).catch(ignore);
    return readable;
  }

  tee(): ReadableStream[] {
    return tee(this);
  }

  values(options?: any): AsyncGenerator<any> {
    return iterate(this.getReader(), !options?.preventCancel);
  }

  [asyncIterator](): AsyncGenerator<any> {
    return this.values();
  }

  /** @prototype */
  [toStringTag]: string = "ReadableStream";
}
