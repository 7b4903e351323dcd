// The layout of console.log: nesting, collections, errors, long lists and format strings.
function frameless<T extends Error>(error: T): T {
  error.stack = `${error.name}: ${error.message}`;
  return error;
}
class Shape {
  sides = 3;
  #table = 1;
  #state = 1;
  get area(): number {
    return this.#table + this.#state;
  }
}
class Registry extends Map<string, number> {}
class SortedMap extends Map<string, number> {}
class Failure extends Error {}
class ParseError extends Error {}

console.log(1, -0, "text", true, null, undefined, Symbol("s"), [-0, "text", Symbol("s")]);
console.log({ a: { b: { c: { d: 1 }, e: [], f: [1] } } }, new Shape(), Shape, Object.create(null), Math);
console.log({ "a-b": 1, 3: 2, $x: 3, plain_1: 4, [Symbol("key")]: 5, get read() { return 1; }, set write(_: number) {} });
console.log(["it's", `'"`, "'\"`", "\x00\x1b\t\ud800é"], { text: `${"x".repeat(70)}\nsecond\nthird` });
console.log([1, , , 4, ,], new Array(200), Object.assign([1, 2], { extra: true }));

const ring: any = { list: [] };
ring.list.push(ring, ring.list);
console.log(ring);

console.log(new Map<unknown, unknown>([["k", { v: 1 }], [[1], new Set([1])]]), new Registry([["a", 1]]), new SortedMap());
console.log(new Map([[1, 2]]).entries(), new Map([[1, 2]]).values(), new Set(["a"]).keys(), "ab"[Symbol.iterator]());
console.log(Promise.resolve({ ok: true }), new Promise(() => {}), /a\/b/gi, new Number(-0), new String("ab"), new Boolean(false));
console.log(new Int16Array([1, -2]), new ArrayBuffer(3), function named() {}, async () => {}, function* walk() {});

console.log([frameless(new Failure("a")), frameless(new ParseError("b"))], Object.assign(frameless(new TypeError("c")), { code: 7 }));
console.log(frameless(new Error("outer", { cause: frameless(new RangeError("two\nlines")) })));

for (const length of [6, 7, 26, 101]) console.log(Array.from({ length }, (_, i) => (i * i * 37) % 1009));
console.log({ nested: { words: Array.from({ length: 17 }, (_, i) => "w".repeat(1 + ((i * 5) % 9))) } });
console.log(Array.from({ length: 9 }, (_, i) => "日本語".slice(0, 1 + (i % 3))));
for (let width = 26; width <= 29; width++) console.log({ first: "a".repeat(width), b: "b".repeat(width) });

console.log("%s|%s|%s|%d|%i|%f|%j|%O|%c|%%|%x", "s", -0, { a: { b: 1 } }, "0x10", "12.5px", "1.5x", { a: [1] }, "q", "css", "left");
console.log("%s and %s", "one");
console.log("100%");
console.log(1, 2, 3, 4, 5, 6, 7, "eight");
console.group("group");
console.info("two\nlines", [1]);
console.groupEnd();
console.dir({ a: { b: { c: { d: { e: 1 } } } } }, { depth: null });
console.count();
console.count();
console.log();

// The mark of a cycle counts towards the line's width, but the space after it does not.
for (const length of [30, 31]) {
  const looped: any = { text: "x".repeat(length) };
  looped.self = looped;
  console.log(length, looped);
}
