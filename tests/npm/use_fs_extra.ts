// Files with fs-extra.
import fs from "fs-extra";
import { tmpdir } from "node:os";
const root = await fs.mkdtemp(`${tmpdir()}/extra-`);
await fs.outputJson(`${root}/a/b/data.json`, { n: 1 });
await fs.copy(`${root}/a`, `${root}/c`);
fs.moveSync(`${root}/c/b`, `${root}/d`);
console.log(await fs.readJson(`${root}/d/data.json`), await fs.readdir(root), await fs.pathExists(`${root}/c/b`));
await fs.remove(root);
