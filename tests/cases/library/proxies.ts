const calls: string[] = [];
const spy = new Proxy({}, { get: (_, trap: string) => (...values: any[]) => (calls.push(trap), (Reflect as any)[trap](...values)) });
// Reflect's members are linked by name.
void [Reflect.get, Reflect.set, Reflect.has, Reflect.ownKeys, Reflect.deleteProperty, Reflect.defineProperty, Reflect.getOwnPropertyDescriptor];
function show(action: (proxy: any) => unknown, target: object = { a: 1, [Symbol.for("s")]: 2 }): void {
  let result: unknown;
  try { result = action(new Proxy(target, spy)); } catch (error) { result = (error as Error).name; }
  console.log(result, calls.splice(0).join(" "));
}
show((p) => [Object.keys(p), Object.entries(p), Object.values(p)]);
show((p) => [Reflect.ownKeys(p), Object.getOwnPropertyNames(p), Object.getOwnPropertySymbols(p)]);
show((p) => Object.assign({}, p));
show((p) => { const { a, ...rest } = p; return [a, rest]; });
show((p) => [delete p.a, Reflect.deleteProperty(p, "b"), Object.hasOwn(p, "a")]);
show((p) => [Object.isFrozen(p), Object.isFrozen(Object.freeze(p)), Reflect.set(p, "a", 2)]);
show((p) => [p instanceof Object, p instanceof Array, Object.getPrototypeOf(Object.setPrototypeOf(p, null))]);
show((p) => { const child = Object.create(p); child.b = 2; return [child.a, "a" in child, Object.keys(child)]; });
show((p) => Object.getOwnPropertyDescriptor(Object.defineProperty(p, "z", { value: 3 }), "z"));
show((p) => [JSON.stringify(p), [...p], [0].concat(p), Object.prototype.toString.call(p)], [1, 2]);
show((p) => [p.name, p.length, p.call(null, 2), new p(1) instanceof p], function twice(x: number) { return 2 * x; });
for (const key in new Proxy({ x: 1, y: 2 }, {})) console.log(key);

const { proxy, revoke } = Proxy.revocable({ a: [1] }, {});
console.log(proxy, new Proxy(new Proxy([1], {}), {}));
revoke();
console.log(proxy);
const fixed = Object.freeze({ a: 1 });
for (const lie of [
  () => proxy.a,
  () => "a" in new Proxy(fixed, { has: () => false }),
  () => Object.keys(new Proxy(fixed, { ownKeys: () => ["b"] })),
  () => Object.getPrototypeOf(new Proxy(fixed, { getPrototypeOf: () => null })),
  () => new Proxy(1 as any, {}),
]) try { console.log(lie()); } catch (error) { console.log((error as Error).name); }
