import assert from "node:assert";
import strict, { throws } from "assert/strict";
import { isDeepStrictEqual } from "node:util";

function attempt(action: () => unknown): void {
  try {
    action();
    console.log("passed");
  } catch (error: any) {
    console.log(error.name, error.code, error.operator, error.generatedMessage, error.message);
  }
}

const loop = (): object => {
  const made: any = { list: [1] };
  made.self = made;
  return made;
};
const key = Symbol("key");
const pairs: [unknown, unknown][] = [
  [NaN, NaN], [0, -0], [1, "1"], [[1, , 2], [1, undefined, 2]], [{ a: 1, b: 2 }, { b: 2, a: 1 }], [{}, Object.create(null)],
  [new Date(1), new Date(2)], [/a/g, /a/g], [new Error("a"), new Error("b")], [new Number(1), new Number(2)], [loop(), loop()],
  [new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 2 }, { a: 1 }])], [new Map([[{}, 1]]), new Map([[{}, 2]])], [new Set([1]), new Set(["1"])],
  [Buffer.of(1), Uint8Array.of(1)], [Float64Array.of(0), Float64Array.of(-0)], [{ [key]: 1 }, { [key]: 2 }], [Object.assign([], { a: 1 }), []],
];
const passes = (action: () => void): boolean => {
  try {
    return action(), true;
  } catch {
    return false;
  }
};
console.log(pairs.map(([left, right]) => +isDeepStrictEqual(left, right)).join(""));
console.log(pairs.map(([left, right]) => +passes(() => assert.deepEqual(left, right))).join(""));

attempt(() => assert(0, "own words"));
attempt(() => assert.equal(1, "1"));
attempt(() => strict.equal(1, 2));
attempt(() => strict.equal(1, 2, "counted"));
attempt(() => strict.equal("hello world", "hello there"));
attempt(() => strict.equal({}, {}));
attempt(() => strict.notEqual("hello", "hello"));
attempt(() => strict.deepEqual({ a: 1, b: [1, 2, 3] }, { a: 2, b: [1, 2, 3, 4] }));
attempt(() => strict.deepEqual([...Array(20).keys(), "a", ...Array(9).keys()], [...Array(20).keys(), "b", ...Array(9).keys()]));
attempt(() => strict.deepEqual([1, 2, 3], [3, 4, 1]));
attempt(() => strict.notDeepEqual({ a: 1 }, { a: 1 }));
attempt(() => assert.deepEqual({ a: 1 }, { a: 2 }));
attempt(() => assert.partialDeepStrictEqual({ a: [1, 2, 3], b: 2 }, { a: [1, 3] }));
attempt(() => assert.partialDeepStrictEqual({ a: 1, b: 2 }, { a: 2 }));
attempt(() => assert.match("a", /b/));
attempt(() => assert.ifError(new Error("left over")));
attempt(() => assert.fail(new RangeError("as it is")));

const burst = (): never => {
  throw new RangeError("boom");
};
attempt(() => throws(burst, RangeError));
attempt(() => throws(burst, { name: "RangeError", message: /oo/ }));
attempt(() => throws(() => {}, TypeError, "nothing"));
attempt(() => throws(burst, TypeError));
attempt(() => throws(burst, /x/));
attempt(() => throws(burst, { name: "RangeError", message: "x" }));
attempt(() => throws(burst, () => 1));
attempt(() => assert.doesNotThrow(burst));
attempt(() => assert.doesNotThrow(burst, TypeError));
await assert.rejects(async () => burst(), /boom/);
await assert.rejects(async () => {}).catch((error) => console.log(`${error}`, error instanceof assert.AssertionError, Object.keys(error)));
