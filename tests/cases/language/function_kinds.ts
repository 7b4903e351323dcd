function* counter() {
  yield 1;
}
async function* stream() {
  yield 2;
}
const above = Object.getPrototypeOf;
for (const kind of [counter, stream, async () => {}]) {
  console.log(kind, kind.constructor.name, above(above(kind)) === Function.prototype, Object.hasOwn(kind, "prototype"));
}
counter.prototype.extra = "inherited";
const made: any = counter();
console.log(made, made.extra, made instanceof counter, above(above(made)) === above(counter).prototype);
stream()
  .next.call({})
  .catch((error) => console.log(error.name));

class Point {}
const Bound = Point.bind(null);
console.log(new Point() instanceof Bound, {} instanceof Bound, new Bound() instanceof Point);
console.log(Function.prototype[Symbol.hasInstance].call(Point, new Point()), typeof Function.prototype);
try {
  class Wrong extends (counter as any) {}
} catch (error) {
  console.log(error.name);
}

const child: any = { own: 1 };
child.__proto__ = { shared: 2 };
child.__proto__ = 3;
child.__defineGetter__("lazy", () => 4);
console.log(child.shared, child.lazy, Object.keys(child), typeof child.__lookupGetter__("lazy"));
const bare = Object.create(null);
bare.__proto__ = child;
console.log(above(bare), Object.keys(bare));

new Promise((resolve, reject) => console.log([resolve.name, reject.name]));
console.log(((...values: unknown[]) => values.length).apply(null, []));
