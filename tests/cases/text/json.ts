// JSON in both directions: layout, hooks, changing shapes, and what malformed text is told.
function attempt(action: () => unknown): void {
  try {
    console.log(action());
  } catch (error) {
    console.log((error as Error).name, (error as Error).message);
  }
}

const sample = { n: [1, -0, 0.1, 1e21, NaN], s: 'a"b\\\n\u0001é日😀\ud800', gone: undefined, f() {}, 2: [undefined, , {}, []] };
console.log(JSON.stringify(sample));
console.log(JSON.stringify({ a: [1, { b: null }], c: {}, d: [] }, null, 2));
console.log(JSON.stringify([[true]], null, "--"), JSON.stringify(undefined), JSON.stringify([new Number(1), new String("s")]));

class Money {
  cents = 250;
  toJSON(key: string): string {
    return `${key}:${this.cents}`;
  }
}
console.log(JSON.stringify({ price: new Money(), all: [new Money()], get total() { return 5; } }));
const shrinking: any = { get first() { delete shrinking.second; return 1; }, second: 2, third: 3 };
console.log(JSON.stringify(shrinking));
console.log(JSON.stringify({ a: 1, b: { a: 2, c: 3 } }, (key, value) => (key === "a" ? value * 10 : value), 1));
console.log(JSON.stringify({ a: 1, b: 2, 1: 3 }, ["b", 1, "b"]));

const ring: any = { a: [{ b: { c: {} } }] };
ring.a[0].b.c.back = ring;
attempt(() => JSON.stringify(ring));

console.log(JSON.parse('[{"a":1,"b":2},{"a":1,"b":2},{"a":1},{"a":1,"c":3,"b":2},{"a":1,"a":2},{"ab":1},{"b":1,"0":2}]'));
console.log(JSON.parse('[{"a\\"b":1},{"a\\"b":2},{"__proto__":3},{"日":"本\\u00e9\\ud83d\\ude00"},{"日":""}]'));
console.log(JSON.parse(" [ -0 , 0.3, 1E+2, 123456789012345678, 0.000000000000001, 1e400 ] "));
console.log(JSON.parse('{"a":[1,2],"b":3}', (key, value) => (key === "b" ? undefined : typeof value === "number" ? value + 1 : value)));

const malformed = ["", "{a", '{"a" 1', '{"a":1,}', "[1 2]", "[1,]", '"a', '"\n"', '"\\x"', '"\\u12g"', "-", "1.", "1e", "01", "1\n x"];
for (const text of [...malformed, "trux", "undefined", `[${"1,".repeat(15)}x${",1".repeat(15)}]`]) attempt(() => JSON.parse(text));
