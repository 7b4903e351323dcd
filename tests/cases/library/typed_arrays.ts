// Typed arrays: conversion on store, shared buffers, and the bulk methods.
function attempt(action: () => unknown): unknown {
  try {
    return action();
  } catch (error) {
    return `${(error as Error).name}: ${(error as Error).message}`;
  }
}

const samples = [-129, 1.5, 2.5, 300, NaN];
console.log(new Int8Array(samples), new Uint8ClampedArray(samples), Uint16Array.from(samples), new Float32Array([0.1]));
console.log(
  Int32Array.of(1, 2),
  new Float64Array(new Set([4, 5])),
  Uint32Array.from({ length: 2 }, (_, i) => -i),
);

const buffer = new ArrayBuffer(16);
const bytes = new Uint8Array(buffer);
const words = new Uint32Array(buffer, 4, 2);
words.fill(0x01020304);
console.log(bytes.join(), words.byteOffset, words.byteLength, words.buffer === buffer, ArrayBuffer.isView(words));
bytes.subarray(4, -8).reverse();
console.log(words[0].toString(16), new Uint8Array(buffer.slice(6, 10)), bytes.slice(-6, -4), words.BYTES_PER_ELEMENT);

const row = Int16Array.from([1, 2, 3, 4, 5, 6]);
row.set(row.subarray(0, 3), 2);
row.set([9], 5);
console.log(row.join(), row.copyWithin(0, 3).join(), row.with(-1, 0).join(), row.toReversed().join());
bytes.set([1, 2, 3, 4]);
new Uint16Array(buffer).set(bytes.subarray(0, 4));
console.log(bytes.subarray(0, 8).join());

console.log(
  new Float64Array([3, NaN, -0, 0, -Infinity]).sort(),
  row.toSorted((a, b) => b - a),
  new Int8Array([5, -5, 0]).sort(),
);
console.log(
  row.map((v) => v * 10000),
  row.filter((v) => v > 3),
  row.reduce((a, b) => a + b),
  row.at(-1),
  row.lastIndexOf(9),
);
console.log([...words.entries()].length, Object.prototype.toString.call(row), `${row}`);

console.log(
  attempt(() => new Int8Array(-1)),
  attempt(() => new Int32Array(buffer, 1)),
);
console.log(
  attempt(() => new Int32Array(buffer, 8, 3)),
  attempt(() => row.set([1, 2], 5)),
);
