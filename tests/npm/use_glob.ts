// Finding files with glob.
import { glob, globSync } from "glob";
import fs from "node:fs";
import { tmpdir } from "node:os";
const cwd = fs.mkdtempSync(`${tmpdir()}/glob-`);
fs.mkdirSync(`${cwd}/src/deep`, { recursive: true });
for (const name of ["a.ts", "src/b.ts", "src/.c.ts", "src/deep/d.js"]) fs.writeFileSync(`${cwd}/${name}`, "");
console.log(
  globSync("**/*.ts", { cwd }).sort(),
  (await glob("src/**", { cwd, dot: true, mark: true, ignore: "**/b.*" })).sort(),
);
fs.rmSync(cwd, { recursive: true });
