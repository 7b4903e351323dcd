// Each line is a hash of all the bits of a function's results.
const float = new Float64Array(1);
const words = new Int32Array(float.buffer);
const special = [0, -0, 1, -1, NaN, Infinity, -Infinity, 5e-324, 1e-310, 1e-20, 1 + 1e-7, 1 - 1e-7, 27, 1000, 710, Math.PI, Math.PI / 2];
for (let power = 0; power < 23; power++) special.push(Number(`1e${power}`));
for (let turns = 1; turns < 200; turns++) special.push((turns * Math.PI) / 2);
function fingerprint(apply: (x: number) => number, scale: number, limit = Infinity): number {
  let [hash, seed] = [0, 1];
  const add = (x: number): void => {
    float[0] = Math.abs(x) > limit ? 0 : apply(x);
    hash = (Math.imul(hash, 31) + (float[0] === float[0] ? words[0] + words[1] : 1)) | 0;
  };
  special.forEach(add);
  for (let count = 0; count < 20000; count++) add((((seed = (seed * 48271) % 2147483647) / 2147483647) * 2 - 1) * scale);
  return hash;
}
for (const scale of [1, 30, 1e5]) {
  console.log(scale, "sin", fingerprint(Math.sin, scale, 8e5), "cos", fingerprint(Math.cos, scale, 8e5));
  for (const apply of [Math.tan, Math.exp, Math.expm1, Math.log, Math.log2, Math.log10, Math.cbrt, Math.sinh, Math.cosh, Math.tanh, Math.atan]) {
    console.log(scale, apply.name, fingerprint(apply, scale));
  }
}
