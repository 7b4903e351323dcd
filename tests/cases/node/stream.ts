import Stream, { Duplex, PassThrough, Readable, Transform, Writable, compose, finished, pipeline } from "node:stream";
import { json, text } from "node:stream/consumers";
import * as promises from "node:stream/promises";

const log: string[] = [];
const NAMES = ["end", "finish", "close", "drain", "pause", "resume", "pipe", "unpipe", "prefinish"];

function trace<T extends Stream>(name: string, stream: T): T {
  for (const event of NAMES) stream.on(event, () => log.push(`${name}:${event}`));
  stream.on("error", (error: any) => log.push(`${name}:error(${error.code ?? error.message})`));
  return stream;
}

/** Prints what happened once everything has come to rest. */
async function section(title: string, body: () => unknown) {
  await new Promise((resolve) => setImmediate(() => resolve(body())));
  for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate);
  console.log(`${title}: ${log.splice(0).join(" ")}`);
}

function counter(limit: number, options = {}) {
  let next = 0;
  return new Readable({
    ...options,
    read() {
      log.push("_read");
      this.push(next < limit ? `${next++}` : null);
    },
  });
}

function slow(options = {}) {
  return new Writable({
    ...options,
    write(chunk, encoding, done) {
      log.push(`_write(${chunk},${encoding})`);
      setImmediate(done);
    },
  });
}

await section("flowing", () => trace("r", counter(3)).on("data", (chunk) => log.push(`data(${chunk})`)));

await section("paused", () => {
  const source = trace("r", new Readable({ read() {} }));
  source.on("readable", () => {
    log.push(`readable(${source.readableLength})`);
    for (let chunk; (chunk = source.read(4)) !== null; ) log.push(`${chunk}`);
  });
  source.push("abc");
  source.push("defghi");
  setImmediate(() => {
    source.unshift("<");
    source.push(Uint8Array.of(106));
    source.push(null);
  });
});

await section("read without a size", () => {
  for (const encoding of [undefined, "utf8"] as const) {
    const source = new Readable({ read() {}, encoding });
    source.push("ab");
    source.push("cd");
    log.push(`${source.read()}|${source.read()}|${source.read()}`);
  }
});

await section("decoding", () => {
  const source = new Readable({ read() {} }).setEncoding("utf8");
  for (const byte of Buffer.from("é€😀")) source.push(Buffer.of(byte));
  source.push(Buffer.of(0xe2));
  source.push(null);
  source.on("data", (chunk) => log.push(chunk));
});

await section("back-pressure", () => {
  trace("r", counter(5, { highWaterMark: 2 })).pipe(trace("w", slow({ highWaterMark: 2 })));
});

await section("two destinations", () => {
  const source = counter(3, { objectMode: true, highWaterMark: 1 });
  source.pipe(trace("a", slow({ objectMode: true, highWaterMark: 1 })));
  source.pipe(trace("b", new PassThrough({ objectMode: true }).resume()), { end: false });
});

await section("cork", () => {
  const sink = new Writable({
    decodeStrings: false,
    writev(writes, done) {
      log.push(`_writev(${writes.map((write) => `${write.chunk}/${write.encoding}`)})`);
      done();
    },
    final(done) {
      log.push("_final");
      setImmediate(done);
    },
  });
  trace("w", sink).cork();
  sink.write("a", () => log.push("a written"));
  sink.write("6263", "hex");
  log.push(`${sink.writableLength} ${sink.writableCorked}`);
  sink.end(Buffer.from("d"), () => log.push("ended"));
  log.push(`${sink.writable} ${sink.writableEnded} ${sink.writableFinished}`);
});

await section("misuse", () => {
  const sink = trace("w", slow());
  for (const chunk of [null, 5]) {
    try {
      sink.write(chunk);
    } catch (error: any) {
      log.push(error.message);
    }
  }
  sink.end("x");
  sink.write("y", (error: any) => log.push(error.code));
  trace("r", new Readable()).resume();
  const ended = trace("e", new Readable({ read() {} }));
  ended.push(null);
  ended.push("late");
});

await section("failed write", () => {
  const sink = trace("w", new Writable({ write: (_chunk, _encoding, done) => setImmediate(done, new Error("full")) }));
  sink.write("a", (error) => log.push(`a ${error?.message}`));
  sink.write("b", (error) => log.push(`b ${error?.message}`));
  sink.end((error?: Error) => log.push(`end ${error?.message} ${sink.errored?.message}`));
});

await section("construct and destroy", () => {
  const sink = slow({
    construct: (done: () => void) => setImmediate(() => (log.push("_construct"), done())),
    destroy: (error: Error, done: (error: Error) => void) => (log.push("_destroy"), setImmediate(done, error)),
  });
  trace("w", sink).end("a");
  const controller = new AbortController();
  finished(trace("r", counter(1, { signal: controller.signal })), (error) => log.push(`finished ${error?.name}`));
  controller.abort();
  finished(counter(1).destroy(), (error) => log.push(`finished ${error?.code}`));
});

class Upper extends Transform {
  _transform(chunk: Buffer, _encoding: string, done: (error: Error | null, output?: string) => void) {
    done(chunk.includes("!") ? new Error("too loud") : null, chunk.toString().toUpperCase());
  }
  _flush(done: (error: null, output: string) => void) {
    done(null, ".");
  }
}

await section("transform", () => {
  const upper = trace("t", new Upper()).on("data", (chunk) => log.push(`${chunk}`));
  upper.write("a");
  upper.end("b");
  log.push(`${upper instanceof Writable} ${upper instanceof Duplex} ${counter(0) instanceof Writable}`);
});

await section("half open", () => {
  const both = trace("d", new Duplex({ allowHalfOpen: false, read() {}, write: (_chunk, _encoding, done) => done() }));
  both.resume().push(null);
});

await section("pipeline", () => {
  pipeline(Readable.from(["a", "b"]), new Upper(), trace("w", slow()), (error) => log.push(`done ${error}`));
});

await section("failed pipeline", () => {
  const stages = [Readable.from(["a", "!", "c"]), new Upper(), slow()] as const;
  pipeline(...stages, (error) => console.log(error?.message, stages.map((stage) => stage.destroyed)));
  return new Promise(setImmediate).then(() => (log.length = 0));
});

function Legacy(this: any) {
  Transform.call(this, { objectMode: true });
}
Object.setPrototypeOf(Legacy.prototype, Transform.prototype);
Legacy.prototype._transform = function (value: number, _encoding: string, done: () => void) {
  this.push(value * 2);
  done();
};
console.log(await Readable.from([1, 2, 3]).pipe(new (Legacy as any)()).toArray(), (Readable as any)() instanceof Stream);

async function* doubled(source: AsyncIterable<unknown>) {
  for await (const chunk of source) yield `${chunk}${chunk}`;
}
console.log(await promises.pipeline(["a", "b"], doubled, new Upper(), text));
await promises
  .pipeline(new PassThrough(), slow(), { signal: AbortSignal.abort() })
  .catch((error) => console.log(error.name));
console.log(await text(Readable.from(["x", "y"]).pipe(compose(doubled, new Upper()))));
console.log(await json(Duplex.from(['{"a"', ":1}"])));

function* numbers() {
  try {
    for (let next = 1; ; next++) yield next;
  } finally {
    console.log("source closed");
  }
}
const endless = Readable.from(numbers());
for await (const value of endless) if (value === 3) break;
await promises.finished(endless).catch((error) => console.log(error.code, endless.destroyed));

const range = () => Readable.from([1, 2, 3, 4, 5, 6]);
const squares = range().map(async (value) => value * value, { concurrency: 3 });
console.log(await squares.filter((value) => value % 2 === 0).flatMap((value) => [value, -value]).drop(1).take(4).toArray());
console.log(await range().reduce((sum, value) => sum + value), await range().find((value) => value > 4));
console.log(await range().some((value) => value > 6), await range().every((value) => value < 7));
try {
  for await (const _ of new Readable({ read: () => { throw new Error("broken source"); } }));
} catch (error: any) {
  console.log(error.message);
}
