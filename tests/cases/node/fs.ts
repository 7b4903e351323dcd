import * as fs from "node:fs";
import fsp from "node:fs/promises";
import { tmpdir } from "node:os";
import { promisify } from "node:util";

const root = fs.mkdtempSync(`${tmpdir()}/morph-fs-`);
const at = (name: string): string => `${root}/${name}`;
const relative = (text: unknown): string => `${text}`.replaceAll(root, "");

async function fails(action: () => unknown): Promise<void> {
  try {
    console.log("no error", await action());
  } catch ({ name, code, errno, syscall, path, dest, message }: any) {
    console.log(name, code, errno, syscall, relative(path), relative(dest), relative(message));
  }
}

console.log(relative(fs.mkdirSync(at("a/b/c"), { recursive: true })), fs.mkdirSync(at("a/b"), { recursive: true }));
fs.writeFileSync(at("a/né.txt"), "héllo\n");
fs.appendFileSync(at("a/né.txt"), Uint16Array.of(0x6968));
fs.writeFileSync(at("a/b/.hidden"), "6869", { encoding: "hex", mode: 0o600 });
fs.symlinkSync("né.txt", at("a/link"));
console.log(fs.readFileSync(at("a/link")), fs.readFileSync(new URL(`file://${root}/a/n%C3%A9.txt`), "utf8"));
console.log(fs.readFileSync(Buffer.from(at("a/b/.hidden")), { encoding: "base64" }), fs.readFileSync("/proc/self/status").length > 0);
console.log(fs.readdirSync(at("a")), fs.readdirSync(root, { recursive: true }), fs.readdirSync(at("a/b"), "buffer"));
console.log(fs.readdirSync(at("a"), { withFileTypes: true }).map((it) => [it.name, relative(it.parentPath), it.isFile(), it.isSymbolicLink()]));
console.log(fs.readlinkSync(at("a/link")), relative(fs.realpathSync(at("a/link"))), relative(fs.realpathSync.native(at("a/b/.."))));
console.log(fs.globSync(["**/*.txt", "a/{b,x}/*"], { cwd: root }).sort(), fs.existsSync(at("a")), fs.existsSync("a\0"));

fs.utimesSync(at("a/b/.hidden"), 1.5, new Date(86400_000));
const stats = fs.statSync(at("a/b/.hidden"));
console.log(stats instanceof fs.Stats, stats.size, stats.mode.toString(8), stats.atimeMs, Object.keys(stats), stats.mtime, stats.isFile());
console.log(fs.lstatSync(at("a/link"), { bigint: true }).size, fs.statSync(at("none"), { throwIfNoEntry: false }));

const descriptor = fs.openSync(at("data"), "w+");
const room = Buffer.alloc(6, ".");
console.log(fs.writeSync(descriptor, "abcdef"), fs.writeSync(descriptor, room, 0, 2, 1), fs.writevSync(descriptor, [room, room]));
fs.ftruncateSync(descriptor, 7);
console.log(fs.readSync(descriptor, room, { offset: 1, position: 3 }), `${room}`, fs.fstatSync(descriptor).size);
fs.closeSync(descriptor);
console.log("before the write");
fs.writeSync(1, "written in order\n");

fs.cpSync(at("a"), at("copy/deep"), { recursive: true, filter: (name) => !name.endsWith("/c") });
await fsp.cp(at("data"), at("copy/data"));
console.log(await fsp.readdir(at("copy"), { recursive: true }), relative(await fsp.readlink(at("copy/deep/link"))));
for await (const entry of await fsp.opendir(at("copy/deep/b"))) console.log(entry.name, entry.isDirectory());

{
  await using handle = await fsp.open(at("handle"), "a+");
  console.log(await handle.write("one\n"), await handle.appendFile("two\n"), await handle.read(Buffer.alloc(3), 0, 3, 4));
  await handle.close();
  await fails(() => handle.stat());
}
await fsp.writeFile(at("chunks"), (async function* () { yield "x"; yield Buffer.from("y"); })());
console.log(await promisify(fs.readFile)(at("chunks"), "latin1"), await promisify(fs.exists)(at("chunks")));

await new Promise<void>((done) => {
  fs.readFile(at("none"), (error, data) => {
    console.log(error?.code, data);
    fs.open(at("chunks"), (_, fd) => {
      fs.read(fd, Buffer.alloc(2), 0, 2, null, (...results) => {
        console.log(results);
        setTimeout(() => fs.close(fd, () => done()));
        setImmediate(() => console.log("an immediate follows input"));
      });
    });
  });
  process.nextTick(() => console.log("a tick comes first"));
});

await fails(() => fs.readFileSync(at("none")));
await fails(() => fs.readFileSync(root, "utf8"));
await fails(() => fsp.rename(at("none"), at("other")));
await fails(() => fsp.copyFile(at("data"), at("chunks"), fs.constants.COPYFILE_EXCL));
await fails(() => fs.mkdirSync(at("data/x/y"), { recursive: true }));
await fails(() => fs.realpathSync(at("a/none/x")));
await fails(() => fsp.rm(at("a")));
await fails(() => fs.rmdirSync(at("a")));
await fails(() => fs.cpSync(at("a"), at("a/b/inside"), { recursive: true }));
await fails(() => fs.writeFileSync("/dev/full", "lost"));
await fails(() => fs.closeSync(999));
await fails(() => fs.openSync(at("data"), "q"));
await fails(() => fs.readFileSync({} as any));
await fails(() => fsp.readFile(at("data"), { signal: AbortSignal.abort() }));

fs.writeFileSync(Buffer.from([...Buffer.from(at("a/")), 0xff]), "a name that is not UTF-8");
fs.rmSync(root, { recursive: true });
console.log(fs.existsSync(root));
