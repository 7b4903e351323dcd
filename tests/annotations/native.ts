const samples = [0, -0, 1.9, -1.9, 0.1, 2 ** 31, -(2 ** 31) - 1, 2 ** 32 + 5, 2 ** 63, -(2 ** 64) - 4096, 1e300, NaN, Infinity];
let checked = 0;
let differing = 0;

function expect(found: unknown, wanted: unknown) {
  checked++;
  if (!Object.is(found, wanted)) console.log(++differing, found, wanted);
}

function stored(Type: any, value: number) {
  return Type.of(value)[0];
}

type Pixel = uint32;
const parameter = (value: int32) => value;
const optional = (value?: int) => value;
function result(value: number): float {
  return value;
}

class Counter {
  total: int;
  #wide: Pixel = 0;
  add(value: number) {
    this.total += value;
    this.#wide = value;
    return this.#wide;
  }
}

let shared: int = 0;
const assign = (value: number) => (shared = value);

for (const sample of samples) {
  const wide: int64 = sample;
  expect(wide, Number.isFinite(sample) ? Number(BigInt.asIntN(64, BigInt(Math.trunc(sample)))) : 0);
  let exact: double;
  exact = sample;
  expect(exact, sample);
  expect(parameter(sample), stored(Int32Array, sample));
  expect(optional(sample), stored(Int32Array, sample));
  expect(optional(), undefined);
  expect(result(sample), stored(Float32Array, sample));
  const counter = new Counter();
  expect(counter.add(sample), stored(Uint32Array, sample));
  expect(counter.total, stored(Int32Array, sample));
  expect(assign(sample), sample);
  expect(shared, stored(Int32Array, sample));
}
console.log(`${differing} of ${checked} differ`);

export {};
