import { exec, execFile, execFileSync, execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { isatty } from "node:tty";

function brief({ message, code, errno, syscall, path, spawnargs, cmd, killed, signal, status }: any) {
  return JSON.stringify({ message, code, errno, syscall, path, spawnargs, cmd, killed, signal, status });
}

console.log(isatty(0), process.stdin.isTTY, process.stdin.setRawMode, process.stdout.columns, process.stdout.fd);
const upper = spawn("tr", ["a-z", "A-Z"]);
process.stdin.pipe(upper.stdin);
await pipeline(upper.stdout, process.stdout);
process.stdout.write("68690a", "hex");

// No shell sees these.
console.log(execFileSync("printf", ["%s|", "a b", "$HOME", "*", "; echo no", "", "é"], { encoding: "utf8" }));
console.log(execSync("echo $GREETING; pwd", { env: { GREETING: "hello" }, cwd: "/usr" }).toString());
const { pid, ...result } = spawnSync("sh", ["-c", "cat; echo oops >&2; exit 3"], { input: "in", encoding: "utf8" });
console.log(pid > 0, result);
console.log(spawnSync("cat", { input: Buffer.alloc(3 << 20), maxBuffer: Infinity }).stdout.length);
console.log(brief(spawnSync("no-such-program", ["x"]).error));
const late = spawnSync("sleep", ["20"], { timeout: 20, killSignal: "SIGKILL" });
console.log(brief(late.error), late.signal, late.status);
console.log(brief(spawnSync("yes", { maxBuffer: 100 }).error));
for (const action of [() => execSync("echo bad >&2; exit 2", { stdio: "pipe" }), () => spawn("echo", ["a\0b"])]) {
  try {
    action();
  } catch (error) {
    console.log(brief(error));
  }
}
spawnSync("echo", ["inherited, in order"], { stdio: "inherit" });

const events: unknown[] = [];
const child = spawn("sh", ["-c", "read line; echo $line >&3; exit 7"], { stdio: ["pipe", "ignore", "pipe", "pipe"] });
for (const name of ["spawn", "exit", "close"]) child.on(name, (...values) => events.push([name, ...values]));
child.stdin!.end("third\n");
console.log(await Promise.all([text(child.stdio[3] as Readable), once(child, "close")]), events, child.stdout);

const absent = spawn("no-such-program");
absent.on("error", (error) => console.log(brief(error), absent.pid));
console.log(await new Promise((resolve) => absent.on("close", resolve)));

const sleeper = spawn("sleep", ["20"]);
console.log(sleeper.kill("SIGINT"), await once(sleeper, "close"), sleeper.killed, sleeper.signalCode, sleeper.kill());

// The pipe holds far less than this, and its reader leaves early.
const head = spawn("head", ["-c", "3"], { stdio: ["pipe", "ignore", "ignore"] });
const failure = await new Promise<any>((resolve) => head.stdin.on("error", () => {}).write(Buffer.alloc(8 << 20), resolve));
console.log(["EPIPE", "ECONNRESET", "ECANCELED"].includes(failure.code), failure.syscall);

const report = (resolve: Function) => (error: unknown, ...outputs: unknown[]) => resolve([error && brief(error), ...outputs]);
console.log(await new Promise((resolve) => exec("echo out; echo err >&2", report(resolve))));
console.log(await new Promise((resolve) => exec("echo why >&2; exit 4", { encoding: "buffer" }, report(resolve))));
console.log(await new Promise((resolve) => execFile("yes", { maxBuffer: 5 }, report(resolve))));
console.log(await new Promise((resolve) => execFile("sleep", ["20"], { timeout: 10 }, report(resolve))));
console.log(await new Promise((resolve) => execFile("sleep", ["20"], { signal: AbortSignal.timeout(5) }, report(resolve))));

const keepAlive = setInterval(() => {}, 1000);
const received = new Promise((resolve) => process.once("SIGUSR2", (...values) => resolve(values)));
console.log(process.listenerCount("SIGUSR2"), process.kill(process.pid, "SIGUSR2"), await received);
process.on("SIGTERM", () => {
  console.log("asked to stop");
  clearInterval(keepAlive);
});
execSync("kill $PPID");
try {
  process.kill(2 ** 30, 0);
} catch (error) {
  console.log(brief(error));
}
