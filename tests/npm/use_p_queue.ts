// Limited concurrency with p-queue.
import PQueue from "p-queue";
import { setImmediate } from "node:timers/promises";
const queue = new PQueue({ concurrency: 1 });
queue.addEventListener("idle", () => console.log("idle"));
for (const priority of [0, 1, 5]) queue.add(async () => console.log(await setImmediate(priority)), { priority });
await queue.onIdle();
