// Reading a command line with minimist.
import minimist from "minimist";
const words = ["-x", "3", "-abc", "--beep=boop", "--no-cache", "--db.port", "5432", "file", "--", "-z"];
console.log(minimist(words, { alias: { x: "count" }, default: { mode: "fast" }, "--": true }));
