// The iteration protocol, generators and the iterator helpers.
function* count(name: string, limit: number): Generator<number, string, number | undefined> {
  try {
    for (let value = 0; value < limit; value++) value += (yield value) ?? 0;
    return "end";
  } finally {
    console.log(name, "closed");
  }
}

const stepped = count("stepped", 10);
console.log(stepped.next(), stepped.next(5), stepped.return("early"), stepped.next());
console.log(count("unstarted", 1).return("never ran"));
const [first, , third] = count("pattern", 9);
const [head, ...tail] = "x😀z";
console.log(first, third, head, tail);

function* outer(): Generator<unknown> {
  yield yield* count("inner", 2);
}
console.log([...outer()]);

const thrown = count("thrown", 3);
thrown.next();
try {
  thrown.throw(new Error("inside"));
} catch (error) {
  console.log((error as Error).message, thrown.next());
}

const custom = {
  [Symbol.iterator]: () => ({
    next: () => ({ value: 1, done: false }),
    return(): never {
      throw new Error("from return");
    },
  }),
};
try {
  for (const value of custom) throw new Error(`from body ${value}`);
} catch (error) {
  console.log((error as Error).message);
}

console.log(
  count("chain", Infinity)
    .drop(1)
    .filter((v) => v % 2 === 1)
    .map((v, i) => v * 10 + i)
    .take(3)
    .toArray(),
);
console.log(
  [1, 2]
    .values()
    .flatMap((v) => [v, -v])
    .reduce((text, v) => `${text} ${v}`, ">"),
);
console.log(
  count("some", 9).some((v) => v > 1),
  new Set([2, 4]).values().every((v) => v % 2 === 0),
  [7, 8].keys().find((v) => v > 0),
);
let remaining = 2;
console.log(
  Iterator.from({ next: () => ({ value: remaining, done: remaining-- === 0 }) })
    .map(String)
    .toArray(),
);
