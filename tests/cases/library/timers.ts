// exit: 7
const log = (...values: unknown[]) => console.log(...values);
process.on("exit", (code) => log("exit", code));
process.once("beforeExit", () => setTimeout(() => { log("revived"); process.exitCode = 7; }, 1));
process.on("uncaughtException", (error, origin) => log(origin, error.message));
process.on("unhandledRejection", (reason) => log("rejected", reason));

process.nextTick((a: number, b: number) => { log("tick", a, b); queueMicrotask(() => log("micro in tick")); }, 1, 2);
process.nextTick(() => log("second tick"));
Promise.resolve().then(() => { log("micro"); process.nextTick(() => log("tick in micro")); });
Promise.reject("lost");
const late = Promise.reject("caught by a tick");
process.nextTick(() => late.catch(log));

const sleep = (ms: number) => new Promise((done) => setTimeout(done, ms));
await sleep(5);
await new Promise<void>((done) => {
  let count = 0;
  const interval = setInterval(function (this: unknown, step: number) {
    log("interval", (count += step), this === interval);
    if (count === 6) { clearInterval(interval); done(); }
  }, 2, 2);
});

clearImmediate(setImmediate(() => log("never")));
setImmediate((word: string) => log(word), "immediate");
clearTimeout(+setTimeout(() => log("never"), 1));
const idle = setTimeout(() => log("never"), 100000).unref();
log(idle.hasRef(), idle.ref().hasRef(), idle.unref() === idle);
setTimeout(() => { throw new Error("from a timer"); }, 30);
setTimeout(() => log("after the error"), 130);
await sleep(200);

let runs = 0;
const again = setTimeout(() => log("run", ++runs), 1);
await sleep(60);
again.refresh();
const [before, precise, start] = [performance.now(), process.hrtime.bigint(), process.hrtime()];
await sleep(60);
log(performance.now() - before > 55, process.hrtime.bigint() - precise > 55_000_000n, process.hrtime(start)[1] > 0);
log(process.platform, process.cwd().endsWith("library"), process.memoryUsage().rss > 1e5, process.pid > 0);
try { setTimeout("code" as any); } catch (error: any) { log(error.code, error.message); }
