import os from "node:os";
import path, { join, posix, win32 } from "path";

const samples = ["", ".", "..", "/", "//a", "///a//b/", "a/../..", "/a/./b/../../..", "./a/", ".rc", "a.b.c/", "a/..b.", "/a.tar.gz"];
for (const sample of samples) {
  const { normalize, dirname, basename, extname, parse, format, isAbsolute } = path;
  console.log(JSON.stringify([normalize(sample), dirname(sample), basename(sample), extname(sample), isAbsolute(sample)]));
  console.log(JSON.stringify([parse(sample), format(parse(sample)), path.resolve("/x/y", sample), join("x", sample, "z")]));
}
console.log(path.relative("/a/b/c", "/a/d"), path.relative("/", "/a"), path.relative("a", "a"), path.relative("/ab", "/a"));
console.log(path.basename("a/b.js", ".js"), path.basename("a/.js", ".js"), path.format({ name: "a", ext: "b", root: "/" }));
console.log(path.resolve() === process.cwd(), join(), path.sep, path.delimiter, posix === path, path.win32.posix === path);

for (const sample of ["C:", "c:\\", "C:a\\..\\..\\b", "C:/a//b.c\\", "\\\\host\\share\\a\\..\\b", "\\a\\b", "a/b"]) {
  const { normalize, dirname, basename, parse, isAbsolute } = win32;
  console.log(JSON.stringify([normalize(sample), dirname(sample), basename(sample), isAbsolute(sample), parse(sample)]));
  console.log(win32.join(sample, "..", "z"), win32.resolve("C:\\x", sample), win32.relative("c:\\A\\q", win32.resolve("C:\\x", sample)));
}

const globs = [["a/b.js", "**/*.js"], ["a/.b.js", "**/*.js"], ["a/b/c", "a/**"], ["b.ts", "[a-c].{js,ts}"], ["ab", "+(a|b)"], ["a.js", "!(a).js"], ["a/b", "*"]];
console.log(globs.map(([name, pattern]) => path.matchesGlob(name, pattern)));

try {
  join("a", 1 as any);
} catch (error: any) {
  console.log(error.code, error.message);
}

console.log(os.platform(), os.type(), os.endianness(), JSON.stringify(os.EOL), os.constants.signals.SIGTERM, os.constants.errno.ENOENT);
console.log(os.cpus().length >= os.availableParallelism(), Object.keys(os.cpus()[0].times), os.totalmem() >= os.freemem());
console.log(os.freemem() > 0, os.uptime() > 0, os.loadavg().length, Object.keys(os.userInfo()), typeof os.hostname(), typeof os.getPriority());
console.log(os.networkInterfaces().lo?.[0]);
process.chdir("/");
console.log(path.resolve("a"), process.version.split(".")[0], process.umask() === process.umask(), process.cpuUsage().user >= 0);
process.env.TMPDIR = "/scratch/";
process.env.HOME = "/home/someone";
console.log(os.tmpdir(), os.homedir());
