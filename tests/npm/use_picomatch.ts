// Globs with picomatch.
import picomatch from "picomatch";
const files = ["src/a.ts", "src/deep/b.test.ts", ".env", "README.md"];
for (const glob of ["**/*.ts", "src/!(*.test).{js,ts}", "*", "[[:upper:]]*"])
  console.log(files.filter((file) => picomatch(glob)(file)));
console.log(picomatch.makeRe("a/**/*.js"), picomatch.scan("!src/*.js").base);
