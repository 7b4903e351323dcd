// Object, Reflect, Symbol, Function's methods, errors and structuredClone.
function attempt(action: () => unknown): unknown {
  try {
    return action();
  } catch (error) {
    return `${(error as Error).name}: ${(error as Error).message}`;
  }
}

const tag = Symbol("tag");
const source = { b: 1, 2: "two", a: [0], [tag]: true };
const { b, ...others } = source;
console.log(Object.keys(source), Object.values(source), Object.entries(source)[0], Reflect.ownKeys(source), b, others);
console.log(Object.assign({ z: 0 }, null, source, { b: 2 }), Object.fromEntries(new Map([["k", 1]])));
console.log(
  Object.groupBy([1, 2, 3], (v) => (v % 2 ? "odd" : "even")),
  Object.is(0, -0),
  Object.is(NaN, NaN),
);

const guarded = Object.defineProperty({}, "fixed", { value: 1 });
Object.defineProperties(guarded, { twice: { get: () => 2, enumerable: true } });
console.log(
  Object.getOwnPropertyDescriptor(guarded, "fixed"),
  Object.keys(guarded),
  Object.getOwnPropertyNames(guarded),
);
console.log(
  attempt(() => Object.defineProperty(guarded, "fixed", { value: 2 })),
  Reflect.set(guarded, "twice", 1),
);
const sealed = Object.seal({ n: 1 });
console.log(
  Object.isSealed(sealed),
  Object.isFrozen(sealed),
  Reflect.deleteProperty(sealed, "n"),
  Reflect.set(sealed, "n", 2),
  sealed,
);

const heir = Object.create({ inherited: 1, shadowed: 1 }, { shadowed: { value: 2 } });
heir.own = 3;
for (const name in heir) console.log(name, heir.hasOwnProperty(name));
console.log(
  [[], null, 1, "", () => 0, new Map(), new Error(), tag].map((v) => Object.prototype.toString.call(v)).join(),
);
console.log(
  tag.description,
  tag.toString(),
  Symbol.for("s") === Symbol.for("s"),
  Symbol.keyFor(Symbol.for("s")),
  Symbol.keyFor(tag),
);
const price = { [Symbol.toPrimitive]: (hint: string) => (hint === "number" ? 5 : hint) };
console.log(
  +price,
  `${price}`,
  price + "",
  attempt(() => `${Object.create(null)}`),
);

function describe(this: unknown, ...values: unknown[]): string {
  return `${this}:${values}`;
}
const bound = describe.bind("self", 1);
console.log(
  describe.call("a", 1, 2, 3, 4),
  describe.apply("b", [5]),
  bound(2),
  bound.name,
  Reflect.apply(describe, 0, [6]),
);

class Missing extends RangeError {
  name = "Missing";
}
const failure = new Missing("gone", { cause: 404 });
console.log(String(failure), failure.cause, failure instanceof Error, Object.keys(failure), String(TypeError()));
console.log(new AggregateError([1, 2], "many").errors, Reflect.construct(Error, ["x"], Missing) instanceof Missing);

const shared = { list: [1, , 3] };
const original = {
  first: shared,
  second: shared,
  index: new Map([[shared, new Set([1])]]),
  bytes: Uint8Array.of(1, 2),
};
const copy = structuredClone(original);
console.log(copy.first === copy.second, copy.first === shared, copy.index.get(copy.first), copy.first, copy.bytes);
console.log(attempt(() => structuredClone(tag)));
