import { once } from "node:events";
import fs from "node:fs";
import { open } from "node:fs/promises";
import { tmpdir } from "node:os";
import readline from "node:readline";
import { createInterface } from "node:readline/promises";
import { PassThrough, Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setImmediate as nextTurn } from "node:timers/promises";

const root = fs.mkdtempSync(`${tmpdir()}/morph-lines-`);
const file = `${root}/lines.txt`;

const events: string[] = [];
const writer = fs.createWriteStream(file, { highWaterMark: 16 });
for (const name of ["open", "ready", "drain", "finish", "close"]) writer.on(name, () => events.push(name));
console.log(writer.pending, writer.write("é€ one\r\ntwo\r"), writer.write("three\u2028\n"));
writer.end(Buffer.from("last"));
await once(writer, "close");
console.log(events, writer.bytesWritten);

// One byte at a time splits both characters and line breaks.
const reader = fs.createReadStream(file, { highWaterMark: 1 });
for await (const line of readline.createInterface({ input: reader, crlfDelay: Infinity })) console.log(JSON.stringify(line));
console.log(await fs.createReadStream(file, { start: 6, end: 8, encoding: "utf8" }).toArray(), reader.bytesRead);

await pipeline(Readable.from(Array.from({ length: 30_000 }, (_, index) => `line ${index}\n`)), fs.createWriteStream(file));
let count = 0;
const handle = await open(file);
for await (const line of handle.readLines()) count += +(line === `line ${count}`);
console.log(count);
await pipeline(fs.createReadStream(`${root}/none`), new PassThrough()).catch((error) => console.log(error.code, error.syscall));
await pipeline(fs.createReadStream(file), fs.createWriteStream("/dev/full")).catch((error) => console.log(error.message));
try {
  for await (const line of readline.createInterface({ input: fs.createReadStream(root) })) console.log(line);
} catch (error: any) {
  console.log(error.code);
}
fs.rmSync(root, { recursive: true });

const typed = new PassThrough();
const dialogue = createInterface({ input: typed, output: process.stdout, terminal: false });
dialogue.on("line", (line) => console.log("unasked:", line)).on("close", () => console.log("closed"));
const answer = dialogue.question("name? ");
typed.end("Ada\nmore");
console.log(await answer);
await once(dialogue, "close");
await dialogue.question("again? ").catch((error) => console.log(error.code));

const keyboard = new PassThrough();
const screen = new PassThrough().resume();
const completer = (start: string) => [["status", "stash"].filter((word) => word.startsWith(start)), start];
const editor = readline.createInterface({ input: keyboard, output: screen, terminal: true, completer });
editor.on("line", (line) => console.log(JSON.stringify(line), editor.history));
keyboard.once("keypress", (text, key) => console.log(text, key));
for (const keys of ["\x1b[1;5C", "helo\x1b[Dl\x01>\r\n", "a 😀\x7fb c\x17\r", "\x1b[A\x1b[A\x05!\r", "s", "\t", "t", "\t", "\r", "gone\x15\x04"]) keyboard.write(keys);
await nextTurn();

const codes = new PassThrough({ encoding: "utf8" });
readline.cursorTo(codes, 1, 2);
readline.moveCursor(codes, -1, 3);
readline.clearLine(codes, 0);
console.log(JSON.stringify(codes.read()));
