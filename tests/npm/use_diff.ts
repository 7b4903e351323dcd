// Patches with diff.
import { applyPatch, createPatch, diffJson, diffWords } from "diff";
const [before, after] = ["one\ntwo\nthree\n", "one\n2\nthree\nfour\n"];
const patch = createPatch("numbers.txt", before, after);
console.log(
  patch,
  applyPatch(before, patch) === after,
  diffWords("a quick fox", "a slow fox"),
  diffJson({ a: 1 }, { a: 2 }).length,
);
