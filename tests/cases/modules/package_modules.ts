import process, { argv, stdout } from "node:process";
import * as namespace from "process";

stdout.write("named\n");
namespace.stdout.write("namespace\n");
console.log(argv.length, process === namespace.default, argv === process.argv);
const whole: any = namespace;
console.log(whole[Symbol.toStringTag], whole.default === process);
