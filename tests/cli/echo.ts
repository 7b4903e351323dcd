console.log(JSON.stringify(process.argv.slice(1)));
console.error("to stderr");
process.exitCode = 3;
