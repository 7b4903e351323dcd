// Patterns: state, groups, templates and callbacks, on ASCII, Latin-1 and wide text.
console.log(/(\d)(x)?(?<rest>.*)/.exec("a1bc"));
console.log(/(?<k>b)(c)/d.exec("abc")!.indices);
for (const text of ["one two", "één twö", "一二 三😀"]) {
  console.log(text.match(/\S+/g), text.search(/ /), text.split(/( )|x/), text.split(/(?:)/u, 5));
  console.log(text.replace(/(\S+) (?<last>\S+)/, "$<last> $1 $3 $10"), text.replace(/\S/gu, (found, at) => `${at}${found}`));
}
console.log("abcde".replace(/(a)(b)(c)(d)(?<e>e)/, (...parts) => JSON.stringify(parts)), "aXbx".replaceAll(/x/gi, "-"));
console.log("ab".replace(/x*/g, "-"), "".split(/x/), "".split(/(?:)/), "a1b".match("\\d")![0], "x".match(/y/g));
console.log([..."a1b22".matchAll(/\d+/g)].map((found) => [found[0], found.index]), [..."😀".matchAll(/(?:)/gu)].length);

const sticky = /\d+|(-)/y;
for (const at of [0, 1, 3, 9]) {
  sticky.lastIndex = at;
  console.log(sticky.exec("a12-")?.slice(), sticky.lastIndex);
}
const global = /a/g;
console.log([1, 2, 3].map(() => `${global.test("aba")}@${global.lastIndex}`), "aaba".replace(/a/gy, "-"), /a\1/y.test("a\x01"));

console.log(/日*a/.test("a"), /\u65e5?a/.test("a"), /\ud83d\ude00/.test("😀"), /^.$/.test("😀"), /^.$/u.test("😀"), /^.$/v.test("😀"));
console.log(/é/i.test("É"), /k/iu.test("\u212a"), /\p{Lu}/u.exec("aÉ")![0], /[\p{L}--[a-z]]/v.exec("abZ")![0], /(?<=\$)\d+/.exec("1 $42")![0]);
console.log(new RegExp("a/[/]\n", "yig"), new RegExp("").source, new RegExp(global, "m").flags, RegExp(global) === global, `${sticky}`);
console.log(RegExp.escape("a.b-c d\n"), global.global, global.sticky);

for (const [source, flags] of [["[", ""], ["*", ""], ["a", "gg"], ["a", "uv"]]) {
  try {
    console.log(new RegExp(source, flags));
  } catch (error) {
    console.log(String(error));
  }
}
