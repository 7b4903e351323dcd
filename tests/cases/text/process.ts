// The process: arguments, environment, raw writes, and leaving early with output still buffered.
console.log(process.argv.length, process.argv === process.argv, process.argv[0].startsWith("/"));
process.env.MORPH_TEST_VARIABLE = "set";
console.log(typeof process.env.PATH, process.env.MORPH_TEST_VARIABLE, process.env.MORPH_TEST_ABSENT);

console.log(process.exitCode);
process.exitCode = 3;
try {
  process.exitCode = 1.5;
} catch (error: any) {
  console.log(error.code, error.message, process.exitCode);
}

console.log(process.stdout.write("é日😀\ud800 "), process.stdout.write(new Uint8Array([104, 105, 10])));
process.stdout.write("no line break");
try {
  process.exit(0);
} finally {
  console.log("never");
}
