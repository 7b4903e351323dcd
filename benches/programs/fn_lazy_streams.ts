// Lazy sensor streams: generator operators, a hand-written iterator, ordered merging and an async generator feeding an emitter.
// small: 25000
const readingCount = Number(process.argv[2] ?? 1000000);

interface Reading {
  sensor: number;
  time: number;
  value: number;
}

type Operator<A, B> = (source: Iterable<A>) => Iterable<B>;

function randomStream(seed: number): Iterator<number, never> {
  return {
    next() {
      seed = (seed * 16807) % 2147483647;
      return { done: false, value: seed / 2147483647 };
    },
  };
}

function* sensor(id: number): Generator<Reading, never> {
  const random = randomStream(1000003 * (id + 1));
  for (let time = 0, value = 20; ; ) {
    time += 1 + Math.floor(random.next().value * 9);
    value += (random.next().value - 0.5) * 4 + (20 - value) / 16;
    yield { sensor: id, time, value };
  }
}

function* merge<T>(left: Iterator<T, never>, right: Iterator<T, never>, key: (item: T) => number): Generator<T, never> {
  let a = left.next().value;
  let b = right.next().value;
  while (true) {
    if (key(a) <= key(b)) {
      yield a;
      a = left.next().value;
    } else {
      yield b;
      b = right.next().value;
    }
  }
}

const map = <A, B>(convert: (item: A) => B): Operator<A, B> =>
  function* (source) {
    for (const item of source) yield convert(item);
  };

const filter = <T>(keep: (item: T) => boolean): Operator<T, T> =>
  function* (source) {
    for (const item of source) if (keep(item)) yield item;
  };

const take = <T>(count: number): Operator<T, T> =>
  function* (source) {
    let left = count;
    for (const item of source) {
      if (left-- <= 0) return;
      yield item;
    }
  };

const sliding = <T>(size: number): Operator<T, T[]> =>
  function* (source) {
    const recent: T[] = [];
    for (const item of source) {
      if (recent.push(item) > size) recent.shift();
      if (recent.length === size) yield recent.slice();
    }
  };

interface Stream<T> extends Iterable<T> {
  pipe<U>(operator: Operator<T, U>): Stream<U>;
}

function stream<T>(source: Iterable<T>): Stream<T> {
  return {
    [Symbol.iterator]: () => source[Symbol.iterator](),
    pipe: (operator) => stream(operator(source)),
  };
}

async function* batches<T>(source: Iterable<T>, size: number): AsyncGenerator<T[]> {
  let batch: T[] = [];
  for (const item of source) {
    if (batch.push(item) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

function createEmitter<Events>() {
  const handlers: { [K in keyof Events]?: ((payload: Events[K]) => void)[] } = {};
  return {
    on<K extends keyof Events>(name: K, handler: (payload: Events[K]) => void): void {
      (handlers[name] ??= []).push(handler);
    },
    emit<K extends keyof Events>(name: K, payload: Events[K]): void {
      handlers[name]?.forEach((handler) => handler(payload));
    },
  };
}

async function main(): Promise<void> {
  const byTime = (reading: Reading): number => reading.time;
  const smoothed = stream(merge(merge(sensor(0), sensor(1), byTime), merge(sensor(2), sensor(3), byTime), byTime))
    .pipe(take<Reading>(readingCount))
    .pipe(filter<Reading>(({ value }) => value > 15))
    .pipe(sliding<Reading>(4))
    .pipe(map((run: Reading[]) => ({ ...run[3], value: run.reduce((sum, { value }) => sum + value, 0) / run.length })));

  const events = createEmitter<{ alarm: Reading; batch: number }>();
  const alarms = [0, 0, 0, 0];
  let lastAlarm = 0;
  let peakTotal = 0;
  events.on("alarm", (reading) => alarms[reading.sensor]++);
  events.on("alarm", ({ time }) => (lastAlarm = time));
  events.on("batch", (peak) => (peakTotal += peak));

  for await (const batch of batches(smoothed, 16)) {
    for (const reading of batch) if (reading.value > 22) events.emit("alarm", reading);
    events.emit("batch", Math.max(...batch.map(({ value }) => value)));
  }
  console.log(`alarms ${alarms.join(" ")}, last at ${lastAlarm}`);
  console.log(`peak total ${peakTotal.toFixed(3)}`);
}

main();

export {};
