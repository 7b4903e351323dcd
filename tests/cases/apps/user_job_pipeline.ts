// A job pipeline on channels, with retries, cancellation and a virtual clock.

class Clock {
  now = 0;
  #timers: { at: number; wake: () => void }[] = [];

  sleep(duration: number, signal?: AbortSignal): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    signal?.throwIfAborted();
    const timer = { at: this.now + duration, wake: resolve };
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
    return promise;
  }

  async run<T>(main: Promise<T>): Promise<T> {
    let isDone = false;
    main.finally(() => (isDone = true)).catch(() => {});
    while (!isDone) {
      await new Promise((resolve) => setImmediate(resolve));
      const timer = this.#timers.shift();
      if (!timer) continue;
      this.now = timer.at;
      timer.wake();
    }
    return main;
  }
}

const clock = new Clock();
const log = (...parts: unknown[]) => console.log(`${String(clock.now).padStart(4)}ms`, ...parts);

class Channel<T> implements AsyncIterable<T> {
  #items: T[] = [];
  #takers: ((step: IteratorResult<T>) => void)[] = [];
  #givers: (() => void)[] = [];
  #isClosed = false;
  readonly capacity: number;

  constructor(capacity = 1) {
    this.capacity = capacity;
  }

  async send(value: T): Promise<void> {
    while (this.#items.length >= this.capacity) await new Promise<void>((wake) => this.#givers.push(wake));
    const taker = this.#takers.shift();
    taker ? taker({ value, done: false }) : this.#items.push(value);
  }

  close(): void {
    this.#isClosed = true;
    for (const taker of this.#takers.splice(0)) taker({ value: undefined, done: true });
  }

  [Symbol.asyncIterator](): AsyncIterator<T> {
    return {
      next: async () => {
        if (this.#items.length) {
          this.#givers.shift()?.();
          return { value: this.#items.shift()!, done: false };
        }
        return this.#isClosed ? { value: undefined, done: true } : new Promise((taker) => this.#takers.push(taker));
      },
    };
  }
}

async function withTimeout<T>(limit: number, task: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  clock.sleep(limit).then(() => controller.abort(new Error(`no answer in ${limit}ms`)));
  return task(controller.signal);
}

async function retry<T>(attempts: number, task: (attempt: number) => Promise<T>): Promise<T> {
  const errors: unknown[] = [];
  for (let attempt = 1; attempt <= attempts; attempt++) {
    try {
      return await task(attempt);
    } catch (error) {
      errors.push(error);
      await clock.sleep(2 ** attempt * 5);
    }
  }
  throw new AggregateError(errors, `gave up after ${attempts} attempts`);
}

async function* batches<T>(source: AsyncIterable<T>, size: number): AsyncGenerator<T[], number> {
  let batch: T[] = [];
  let count = 0;
  try {
    for await (const item of source) {
      count++;
      if (batch.push(item) === size) yield batch.splice(0);
    }
    if (batch.length) yield batch;
    return count;
  } finally {
    log("batching ended after", count);
  }
}

type Result = { id: number; worker: string } & ({ ok: true; digest: bigint } | { ok: false; reasons: string[] });

async function fetchDigest(id: number, attempt: number, signal: AbortSignal): Promise<bigint> {
  await clock.sleep(id % 4 === 0 ? 90 / attempt : 10 + id, signal);
  if (id % 5 === 0) throw Object.assign(new RangeError(`job ${id} is malformed`), { code: "E_JOB" });
  return [...`job-${id}`].reduce((hash, letter) => BigInt.asUintN(64, (hash ^ BigInt(letter.codePointAt(0)!)) * 0x100000001b3n), 0xcbf29ce484222325n);
}

async function worker(name: string, jobs: Channel<number>, results: Channel<Result>): Promise<number> {
  let handled = 0;
  for await (const id of jobs) {
    handled++;
    const result = await retry(2, (attempt) => withTimeout(50, (signal) => fetchDigest(id, attempt, signal))).then(
      (digest): Result => ({ id, worker: name, ok: true, digest }),
      ({ errors }: AggregateError): Result => ({ id, worker: name, ok: false, reasons: errors.map(String) }),
    );
    await results.send(result);
  }
  return handled;
}

async function main() {
  const [jobs, results] = [new Channel<number>(2), new Channel<Result>(4)];
  const producer = (async () => {
    for (const id of Array(10).keys().drop(1)) await jobs.send(id);
    jobs.close();
  })();
  const workers = Promise.all(["ant", "bee", "cat"].map((name) => worker(name, jobs, results))).finally(() => results.close());

  async function* reporting() {
    const total = yield* batches(results, 4);
    log(`${total} results in all`);
  }
  const all = await Array.fromAsync(reporting(), (batch, index) => {
    log(`batch ${index}:`, batch.map(({ id, ok }) => (ok ? id : -id)));
    return batch;
  });
  await producer;
  log("handled", await workers);

  const fastest = await Promise.any([5, 8, 3].map((id) => withTimeout(40, (signal) => fetchDigest(id, 1, signal))));
  log("fastest", fastest.toString(16));
  return all.flat();
}

const everything = await clock.run(main());
const { true: succeeded = [], false: failed = [] } = Object.groupBy(everything, ({ ok }) => `${ok}`);
console.log(succeeded.slice(0, 2), failed);
process.exitCode = 0;
