// oracle: tsx
import greet, { count, bump, type Options, Shape } from "./lib/index.js";
import * as library from "./lib";
import type { Absent } from "./absent.ts";
import { ping } from "./ping.ts";

const options: Options | Shape | Absent = { name: "modules" };
console.log(greet(options), count, bump(), count, library.count, library.counter.count);
console.log(Object.keys(library), library["count" as string], (library as any).absent, ping(3));
