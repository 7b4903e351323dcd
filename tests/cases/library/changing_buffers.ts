function attempt(action: () => unknown): unknown {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}

const buffer = new ArrayBuffer(4, { maxByteLength: 16 });
const tracking = new Uint8Array(buffer).fill(7);
const fixed = new Uint16Array(buffer, 0, 2);
const data = new DataView(buffer, 1);
buffer.resize(8);
console.log(tracking, fixed, data.byteLength, tracking.subarray(6), buffer.resizable, buffer.maxByteLength);
buffer.resize(2);
console.log(
  tracking,
  fixed.length,
  fixed[0],
  attempt(() => fixed.at(0)),
  attempt(() => buffer.resize(17)),
);
buffer.resize(4);
console.log(fixed);
const seen: unknown[] = [];
tracking.forEach((value, index) => {
  if (index === 1) buffer.resize(2);
  seen.push(value);
});
console.log(seen);

const moved = buffer.transfer(3);
console.log(buffer.detached, tracking.length, new Uint8Array(moved), moved.resizable);
console.log([() => [...tracking], () => data.getInt8(0), () => buffer.slice(0)].map(attempt));
console.log(structuredClone(moved, { transfer: [moved] }).byteLength, moved.detached);

const shared = new SharedArrayBuffer(2, { maxByteLength: 4 });
const ofShared = new Uint8Array(shared);
shared.grow(4);
console.log(
  ofShared.length,
  attempt(() => shared.grow(1)),
);

const big = new BigInt64Array([3n, -1n, 2n ** 63n]);
big[0] += 1n;
console.log(big, new BigUint64Array(big.buffer), big.toSorted(), [...big.map((value) => value * 2n)]);
console.log([() => (big[0] = 1 as any), () => new Int8Array(big as any)].map(attempt), Object.keys(big));
const halves = new Float16Array([0.1, 65519, 65520, 2049, -1e-7, NaN]);
const halfView = new DataView(new ArrayBuffer(2));
halfView.setFloat16(0, 1.5);
console.log(halves.sort(), halfView.getUint16(0), halfView.getFloat16(0));

const bytes = Uint8Array.fromBase64(" /+8gaGk= ");
console.log(bytes, bytes.toHex(), bytes.toBase64({ alphabet: "base64url", omitPadding: true }));
console.log(new Uint8Array(4).setFromBase64("Zm9vYmFy"), Uint8Array.fromHex("cafE"));
console.log([() => Uint8Array.fromHex("a"), () => Uint8Array.fromBase64("Zg", { lastChunkHandling: "strict" })].map(attempt));
console.log(halfView, buffer, new DataView(shared, 1));
