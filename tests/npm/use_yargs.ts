// A command line with yargs.
import yargs from "yargs";
const parser = () =>
  yargs()
    .scriptName("tool")
    .version("1.0.0")
    .locale("en")
    .wrap(60)
    .command("serve [port]", "start the server", (it) => it.positional("port", { type: "number", default: 80 }))
    .option("dry-run", { alias: "n", type: "boolean", description: "change nothing" });
console.log(parser().parse(["serve", "8080", "-n"]));
console.log(await parser().getHelp());
