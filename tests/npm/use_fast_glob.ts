// Finding files with fast-glob.
import glob from "fast-glob";
import fs from "node:fs";
import { tmpdir } from "node:os";
const cwd = fs.mkdtempSync(`${tmpdir()}/fast-glob-`);
fs.mkdirSync(`${cwd}/src/deep`, { recursive: true });
for (const name of ["a.ts", "src/b.ts", "src/deep/d.js"]) fs.writeFileSync(`${cwd}/${name}`, "");
console.log(
  glob.sync("**/*.ts", { cwd }).sort(),
  (await glob(["src/**", "!**/b.*"], { cwd, onlyFiles: false })).sort(),
);
fs.rmSync(cwd, { recursive: true });
