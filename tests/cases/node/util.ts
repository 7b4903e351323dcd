import util, { format, inspect, parseArgs, promisify, styleText, types } from "node:util";
import { subscribe, tracingChannel } from "node:diagnostics_channel";
import { createRequire, isBuiltin } from "node:module";
import { PerformanceObserver, performance } from "node:perf_hooks";
import { setImmediate as nextTurn, setInterval as every, setTimeout as sleep } from "node:timers/promises";

function attempt(action: () => unknown): void {
  try {
    console.log(action());
  } catch (error: any) {
    console.log(error.code, error.message);
  }
}

class Money {
  cents = 1250;
  [inspect.custom](depth: number, options: any): string {
    return `${options.stylize("Money", "special")}<\n${this.cents}, ${depth}>`;
  }
}
const standIn = { [Symbol.for("nodejs.util.inspect.custom")]: () => ({ shown: "instead" }) };
console.log({ price: new Money(), list: [standIn] }, inspect(new Money(), { customInspect: false }));

const tree = { z: "x".repeat(30), b: { list: [1, 2, 3], text: "y".repeat(70), e: { f: { g: null } } }, m: new Map([[2, 1n], [1, 2n]]) };
for (const options of [{ depth: null, sorted: true }, { compact: false, depth: 1 }, { compact: true, breakLength: 40 }, { breakLength: Infinity, maxStringLength: 3, maxArrayLength: 1 }]) {
  console.log(inspect(tree, options));
}
console.log(inspect([1, "s", undefined, null, Symbol("y"), { "a-b": new Date(0), f() {} }, new Money()], { colors: true }));
console.log(inspect([1234567.1234, -(10n ** 7n)], { numericSeparator: true }), inspect(Array(9).fill(1), { compact: 1 }));
console.log(inspect({ get a() { return 1; }, get b() { return [2]; } }, { getters: true }), inspect({ a: 1, b: 2 }, { sorted: (x, y) => y.localeCompare(x) }));
console.log(format("%s %s %d %i %f %j %o %c%% %x", { toString: () => "own" }, [[1]], "0x10", 2.9, "1.5e1", { a: [] }, [1], "css", -0, "rest"));
inspect.defaultOptions.depth = 0;
console.log(tree);
inspect.defaultOptions.depth = 2;

const options = { force: { type: "boolean", short: "f" }, name: { type: "string", short: "n", multiple: true }, level: { type: "string", default: "1" } } as const;
console.log(parseArgs({ args: ["-fnx", "--no-force", "--name", "y", "--", "-z"], options, tokens: true, allowNegative: true, allowPositionals: true }));
console.log(parseArgs({ args: ["--other=1", "-q", "word"], strict: false }));
for (const args of [["-x"], ["word"], ["--name"], ["-n", "-f"], ["--force=1"]]) attempt(() => parseArgs({ args, options }));

const styled = styleText(["bold", "red"], `a${styleText("green", "b", { validateStream: false })}c`, { validateStream: false });
console.log(JSON.stringify(styled), util.stripVTControlCharacters(`${styled}\x1b]8;;link\x07\x1b[2K`), styleText("red", "plain"));
console.log(util.parseEnv('B=1\n# no\nA="x\\ny" # c\nexport C=a b #c\n'), util.diff(["a", "b", "d"], ["a", "c", "d"]), util.getSystemErrorName(-2));
console.log(types.isAsyncFunction(async () => {}), types.isMap(new Set()), types.isPromise(sleep(1)), types.isUint8Array(Buffer.of()), types.isDate({}));

function Base(this: any) {}
Base.prototype.greet = () => "inherited";
function Derived(this: any) {}
util.inherits(Derived, Base);
console.log(new (Derived as any)().greet(), (Derived as any).super_ === Base);

const halve = (n: number, done: (error: unknown, half?: number) => void) => (n % 2 ? done(new Error("odd")) : done(null, n / 2));
console.log(await promisify(halve)(4), await promisify(halve)(3).catch(String), await promisify(setTimeout)(1, "slept"));
console.log(await promisify(Object.assign(() => {}, { [promisify.custom]: async () => "custom" }))());
util.callbackify(async (n: number) => n + 1)(1, console.log);

await nextTurn();
const controller = new AbortController();
const interrupted = sleep(60_000, 0, { signal: controller.signal }).catch((error) => [error.name, error.code, error.cause]);
controller.abort("enough");
let ticks = 0;
for await (const step of every(1, 2)) if ((ticks += step) === 6) break;
console.log(await interrupted, ticks);

new PerformanceObserver((list) => console.log(list.getEntries().map((entry) => entry.name))).observe({ entryTypes: ["measure"] });
performance.mark("from", { startTime: 1 });
performance.mark("to", { startTime: 3, detail: [1] });
console.log(performance.measure("span", "from", "to"), performance.getEntriesByType("mark").length);

const require = createRequire(import.meta.url);
console.log(require("node:util") === util, require("../package.json").type, isBuiltin("node:fs"), isBuiltin("test"));
console.log(require("constants").O_SYNC, require("constants").EEXIST);

for (const event of ["start", "end", "asyncStart", "error"]) subscribe(`tracing:work:${event}`, (context, name) => console.log(name, context));
console.log(await tracingChannel("work").tracePromise(async (n: number) => n + 1, {}, undefined, 1));
console.log(process.getBuiltinModule("node:path").sep, process.getBuiltinModule("none"));

const original = Error.prepareStackTrace;
Error.prepareStackTrace = (error, sites) => `${error.message}, ${sites[0].isEval()}`;
const prepared = new RangeError("prepared").stack;
Error.prepareStackTrace = original;
console.log(prepared, new Error("plain").stack!.split("\n")[0]);
