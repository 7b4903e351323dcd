// max-rss-mb: 150
const [kept, other, symbol] = [{ id: 1 }, { id: 2 }, Symbol("key")];
const map = new WeakMap<WeakKey, unknown>([[kept, "one"]]);
const set = new WeakSet<WeakKey>([other]);
const reference = new WeakRef(kept);
map.set(symbol, [2]).set(other, 3);
// Together these values take 800 MB, and both collections hold each key.
for (let index = 0; index < 10000; index++) {
  const key = { index };
  set.add(key);
  map.set(key, new Array(20000).fill(index));
}
console.log(map.get(kept), map.get(symbol), map.get({}), map.get(1 as any), map.delete(other), map.has(other), set.has(other));
console.log(map, set, String(map), reference.deref() === kept);
for (const bad of [() => map.set(1 as any, 1), () => set.add(Symbol.for("shared")), () => new WeakRef(null as any)]) {
  try { bad(); } catch (error) { console.log((error as Error).name); }
}
