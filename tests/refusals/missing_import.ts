import { total } from "./absent.ts";

console.log(total);
