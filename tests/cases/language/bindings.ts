function attempt(label: string, run: () => unknown): void {
  try {
    console.log(label, run());
  } catch (error) {
    console.log(label, (error as Error).name);
  }
}

attempt("hoisted after its constants", () => {
  const step = 2;
  function even(n: number): boolean { return n === 0 || odd(n - 1); }
  function odd(n: number): boolean { return n !== 0 && even(n - step + 1); }
  return [even(4), odd(4)];
});
attempt("hoisted before its constants", () => {
  const early = read();
  const late = 1;
  function read(): number { return late; }
  return early;
});
attempt("reached through another function", () => {
  const first = (): number => second();
  const value = first();
  const second = (): number => 1;
  return value;
});
attempt("reached through a subclass", () => {
  class Base { size(): number { return limit; } }
  class Child extends Base {}
  const size = new Child().size();
  const limit = 3;
  return size;
});
attempt("reached through a static initialiser", () => {
  class Early { static read(): number { return limit; } static value = this.read(); }
  const limit = 3;
  return Early.value;
});
attempt("class seen from outside while initialising", () => {
  const outside = (): unknown => Pending;
  class Pending { static inner = Pending.name; static outer = outside(); }
  return Pending.inner;
});
attempt("declaration skipped by break", () => {
  var read!: () => number;
  for (;;) {
    read = () => skipped;
    if (read) break;
    const skipped = 1;
  }
  return read();
});
attempt("each iteration", () => {
  const reads: (() => number)[] = [];
  for (let i = 0; i < 2; i++) reads.push(() => i);
  for (let i = 0; i < 4; i++) reads.push(() => i++);
  for (let i = 0, first = () => i; i < 2; i++) reads.push(first);
  for (let i = 0; i < 2; reads.push(() => i), i++);
  for (var shared = 0; shared < 2; shared++) reads.push(() => shared);
  return reads.map((read) => read()).join();
});
attempt("own loop variable", () => { for (const item of [item]) return item; });
attempt("parameter and var", () => ((x: number) => { var x: number; const read = () => x; var x = x + 1; return read(); })(1));
attempt("later parameter", () => ((a = b, b = 1) => a)());
attempt("own name", () => (function self(n: number): number { return n ? (() => self(n - 1))() + 1 : 0; })(3));
attempt("own name is constant", () => (function self() { (self as unknown) = 1; })());
attempt("reassigned function", () => {
  function swap(): unknown { return swap; }
  const original = swap;
  (swap as unknown) = 5;
  return original();
});
attempt("undeclared", () => [typeof nowhere, nowhere]);
attempt("arguments", () => (function (...rest: unknown[]) {
  return [arguments.length, (() => arguments[1])(), Array.isArray(arguments), [...arguments], rest];
})(1, 2));
attempt("function in a switch", () => { switch (1 as number) { case 0: function f() { return 7; } case 1: return f(); } });
attempt("catch binding", () => { try { throw { a: 1 }; } catch ({ a, b = () => a }: any) { a++; return b(); } });

// A default value cannot see what the body declares.
function shadowsGlobal(root = Math.sqrt(16), read = () => declaredLater) {
  const Math = "inner";
  let declaredLater = "inner";
  return [root, read(), Math, declaredLater];
}
const declaredLater = "outer";
const shadowsInArrow = (name = JSON.stringify(1)) => {
  var JSON = 2;
  return name + JSON;
};
console.log(shadowsGlobal(), shadowsInArrow());
