import { clearImmediate, setImmediate } from "./immediates.ts";
import { promises } from "./promises.ts";
import { clearInterval, clearTimeout, setInterval, setTimeout } from "./timeouts.ts";

/** @enumerable */
const timers = { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval, promises };

export default timers;
