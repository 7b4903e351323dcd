// Runs FILE as a module, or with `--script` after it, as a global script.
const { readFileSync } = require("node:fs");
const vm = require("node:vm");

const [filename, flag] = process.argv.slice(2);
process.on("unhandledRejection", () => {});
if (flag === "--script") {
  const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
  vm.runInThisContext(readFileSync(filename, "utf8"), { filename, importModuleDynamically });
} else {
  import(filename).catch((error) => {
    console.error(error);
    process.exitCode = 1;
  });
}
