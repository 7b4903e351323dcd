// Namespaced logging with debug.
import createDebug from "debug";
import { format } from "node:util";
createDebug.enable("app:*,-app:noisy");
createDebug.inspectOpts.hideDate = true;
createDebug.log = (...values: unknown[]) => console.log(format(...values));
const log = createDebug("app:db");
log("query %s took %d ms: %o", "select", 12, { rows: [1, 2] });
log.extend("pool")("idle %O", new Map([[1, "a"]]));
createDebug("app:noisy")("hidden");
console.log(log.enabled, createDebug.enabled("other"));
