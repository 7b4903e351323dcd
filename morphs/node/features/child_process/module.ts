import { ChildProcess, spawn } from "./child.ts";
import { exec, execFile } from "./collecting.ts";
import { execFileSync, execSync, spawnSync } from "./blocking.ts";

/** @enumerable */
const childProcess = { ChildProcess, exec, execFile, execFileSync, execSync, spawn, spawnSync };

export default childProcess;
