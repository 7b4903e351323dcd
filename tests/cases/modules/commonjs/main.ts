import counter, { increment, count } from "./counter.cjs";
import * as whole from "./counter.cjs";
import umd from "./umd.cjs";
import settings from "./settings.json" with { type: "json" };
import "./consumer.cjs";

increment();
console.log(count, counter.count, whole.default === counter, Object.keys(whole));
console.log(umd(2), settings);
