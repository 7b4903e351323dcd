// oracle: tsx
import { compiled } from "./src/compiled.js";
import { folder } from "./src/lib";
import { folder as aliased } from "@lib/index";
import { internal } from "#internal";
import { kind } from "resolution-case/dual";
import required from "./src/required.cts";

console.log(compiled, folder, aliased, internal, kind, required);
