import { hooks, use } from "probing";

console.log(hooks);
use();
