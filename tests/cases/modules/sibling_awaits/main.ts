import { slow } from "./after_slow.ts";
import { quick } from "./quick.ts";
import "./plain.ts";

console.log("main", slow, quick);
