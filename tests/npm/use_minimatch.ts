// Globs with minimatch.
import { minimatch } from "minimatch";
console.log(
  minimatch.match(["a.js", "b/c.ts", ".d.js", "e1.md"], "**/{*.@(js|ts),e[[:digit:]].*}"),
  minimatch.braceExpand("v{1..3}{a,b}"),
);
