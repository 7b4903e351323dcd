// Settings with dotenv.
import dotenv from "dotenv";
import fs from "node:fs";
import { tmpdir } from "node:os";
const root = fs.mkdtempSync(`${tmpdir()}/dotenv-`);
fs.writeFileSync(`${root}/.env`, 'GREETING="hello\\nthere" # note\nexport LEVEL=3\n');
console.log(dotenv.config({ path: `${root}/.env`, quiet: true }), process.env.LEVEL);
fs.rmSync(root, { recursive: true });
