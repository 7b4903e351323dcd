// Terminal styles with chalk.
import chalk, { Chalk } from "chalk";
const colour = new Chalk({ level: 3 });
console.log(chalk.level, chalk.red("plain"));
console.log(
  JSON.stringify([colour.bold.red(`a${colour.green("b")}c\nd`), colour.hex("#ff8800").bgAnsi256(17).underline("x", 1)]),
);
