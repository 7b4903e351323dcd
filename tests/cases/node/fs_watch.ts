import fs from "node:fs";
import fsp from "node:fs/promises";
import { tmpdir } from "node:os";

const root = fs.mkdtempSync(`${tmpdir()}/morph-watch-`);
const at = (name: string): string => `${root}/${name}`;
fs.writeFileSync(at("data"), "some");

await new Promise<void>((done) => {
  const watcher = fs.watch(root, (kind, name) => {
    console.log(kind, name);
    if (name === "last") watcher.close();
  });
  watcher.on("close", done);
  fs.appendFileSync(at("data"), "more");
  fs.unlinkSync(at("data"));
  fs.mkdirSync(at("last"));
});
const writing = setInterval(() => fs.appendFileSync(at("last/nested"), "."), 20);
for await (const { filename } of fsp.watch(root, { recursive: true })) if (filename === "last/nested") break;
const [now, before] = await new Promise<fs.Stats[]>((done) => fs.watchFile(at("last/nested"), { interval: 5 }, (...both) => done(both)));
fs.unwatchFile(at("last/nested"));
clearInterval(writing);
console.log(now.size > before.size || now.ctimeMs > before.ctimeMs);

try {
  fs.watch(at("none"));
} catch (error: any) {
  console.log(error.code, error.syscall);
}
fs.rmSync(root, { recursive: true });
