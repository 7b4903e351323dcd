// Promises and async generators, with the order of their microtasks.
const log: string[] = [];
const note = (text: unknown): void => void log.push(String(text));
let clock = Promise.resolve();
for (let tick = 1; tick <= 14; tick++) clock = clock.then(() => note(`[${tick}]`));

const later = async <T>(value: T): Promise<T> => await value;
const failing = async (reason: string): Promise<never> => {
  throw reason;
};
(async () => later("returned"))().then(note);
new Promise((resolve) => resolve({ then: (done: (value: string) => void) => done("thenable") })).then(note);
failing("caught")
  .then(() => note("wrong"))
  .catch(note);
later("kept")
  .finally(() => later("ignored"))
  .then(note);
queueMicrotask(() => note("micro"));

Promise.all([later(1), 2, later(3)]).then((values) => note(`all:${values}`));
Promise.all([]).then((values) => note(`empty:${values.length}`));
Promise.allSettled([failing("no"), 1]).then((outcomes) => note(outcomes.map((outcome) => Object.values(outcome))));
Promise.any([failing("a"), failing("b")]).catch((error) => note(`${error.name}:${error.errors}`));
Promise.race([later("slow"), "fast"]).then(note);
Promise.try((reason) => failing(reason), "tried").catch(note);
const { promise, resolve, reject } = Promise.withResolvers<unknown>();
promise.catch((error) => note(error.message));
resolve(promise);
reject(new Error("too late"));

class Traced<T> extends Promise<T> {}
const traced = Traced.resolve("subclass").then(note);
note(traced instanceof Traced);

async function* ticker(name: string): AsyncGenerator<number, string> {
  try {
    yield 1;
    yield later(2);
    return "end";
  } finally {
    await null;
    note(`${name}-closed`);
  }
}
const queued = ticker("queued");
for (const step of [queued.next(), queued.next(), queued.return("stop"), queued.next()]) {
  step.then(({ value, done }) => note(`queued:${value}:${done}`));
}

async function main(): Promise<void> {
  for await (const value of [later("a"), "b"]) note(value);
  for await (const value of ticker("loop")) if (value === 2) break;
  note(await Array.fromAsync(ticker("collected")));
  await clock;
  console.log(log.join(" ").replaceAll(" [", "\n["));
}
main();
