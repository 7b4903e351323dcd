// Numbers as text and back, over seeded values of many sizes, and the edges of Math.
let seed = 7;
function next(): number {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed;
}

const forms: [string, (value: number, digits: number) => string][] = [
  ["toFixed", (value, digits) => value.toFixed(digits)],
  ["toPrecision", (value, digits) => value.toPrecision(digits + 1)],
  ["toExponential", (value, digits) => value.toExponential(digits) + value.toExponential()],
  ["toString", (value, digits) => value.toString(digits + 2)],
  ["parseInt", (value, digits) => `${parseInt(value.toString(digits + 2), digits + 2)}`],
];
for (const [name, format] of forms) {
  let hash = 0;
  for (let i = 0; i < 4000; i++) {
    // Halves, quarters and eighths are the ties.
    const value = i % 2 === 0 ? (next() % 4000) / 8 - 100 : (next() / 3) * Number(`1e${(next() % 50) - 30}`);
    const text = format(value, (next() >>> 8) % (i % 3 === 0 ? 35 : 4));
    for (let j = 0; j < text.length; j++) hash = (Math.imul(hash, 31) + text.charCodeAt(j)) | 0;
  }
  console.log(name, hash);
}

console.log((2.5).toFixed(0), (1.005).toFixed(2), (-0.001).toFixed(2), (0).toFixed(3), (1e21).toFixed(2), (5e-324).toFixed(1));
console.log((99.99).toPrecision(2), (0.00001234).toPrecision(2), (0).toPrecision(3), (0).toExponential(), (-255.5).toString(16));
for (const text of ["", " 42px", "-0", "-.5e1x", "1e", "0x1F", "Infinityx", "7日"]) console.log(parseInt(text), parseFloat(text), Number(text));
console.log(Number(), isNaN("x" as any), Number.isNaN("x"), isFinite("1" as any), Number.isInteger(Infinity), Number.isSafeInteger(2 ** 53));

console.log([0.5, -0.5, 2.5, -2.5, 0.49999999999999994].map(Math.round), Math.sign(-0), Math.clz32(1), Math.fround(0.1));
console.log(Math.max(), Math.min(0, -0), Math.max(1, NaN, 3), Math.max(1, 2, 3, 4, 9, 5), Math.min(...[4, 2, 8]));
console.log(Math.hypot(3, 4), Math.hypot(1e200, 1e200, 1), Math.hypot(NaN, Infinity), Math.pow(2, 10), Math.cbrt(27), Math.log10(1000));
console.log([1.337, 65519, 65520, 3e-8, -1e-9, 0].map(Math.f16round), Math.atan2(1, 2), Math.exp(1), Math.log2(8));
const draws = Array.from({ length: 100 }, () => Math.random());
console.log(draws.every((draw) => draw >= 0 && draw < 1), new Set(draws).size);
