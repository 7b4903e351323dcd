// The methods of strings, on narrow and wide text and at the edges of their ranges.
for (const text of ["banana", "bañaña", "b日n日n日"]) {
  const part = text.slice(1, 3);
  console.log(text.indexOf(part), text.indexOf(part, 2), text.lastIndexOf(part), text.lastIndexOf(part, 2), text.indexOf("", 9));
  console.log(text.startsWith(part, 1), text.endsWith(part, 5), text.includes("x"), text.split(part), text.split("", 2));
  console.log(text.slice(-2), text.substring(4, 1), text.substr(-3, 2), text.at(-1), text.charAt(6), text.charCodeAt(1), text.charCodeAt(6));
  console.log(text.replace(part, "[$&|$`|$'|$$|$1]"), text.replaceAll(part, (found, at) => `${found}${at}`), text.replaceAll("", "."));
  console.log(text.padStart(11, "xy"), text.padEnd(8, "日"), text.repeat(3), text.toUpperCase(), text.toUpperCase().toLowerCase());
}
console.log(`${"ab".repeat(40)}abc`.indexOf("abc"), "".split(""), "".split(","), "a,b,".split(","), "a".split(undefined as any));
console.log(["\u00a0 x\n".trim(), " x ".trimStart(), " x ".trimEnd(), "a".concat("b", "c"), "x".padStart(3, ""), "".repeat(1e10)]);
console.log("Straße ÿ".toUpperCase(), "ΟΔΟΣ İ".toLowerCase(), ["a\ud800b".toUpperCase(), "a\ud800".toWellFormed()], "😀".isWellFormed());
console.log([..."a😀\ud800"], "😀".codePointAt(0), String.fromCodePoint(0x1f600, 97), String.fromCharCode(0x10041), String.raw`a\n${1}`);
console.log(String(), String(null), String(Symbol("s")), typeof new String("ab"), new String("ab").length, Boolean(""), true.toString());

const failures = [() => "a".repeat(-1), () => "ab".repeat(2 ** 29), () => "a".startsWith(/a/ as any), () => String.fromCodePoint(0.5)];
for (const failure of failures) {
  try {
    console.log(failure());
  } catch (error) {
    console.log(String(error));
  }
}
