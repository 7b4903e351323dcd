// Map and Set: keys, order, iterators that outlive changes, and the set operations.
const key = {};
const map = new Map<unknown, string>([
  [1, "one"],
  ["1", "text"],
  [NaN, "nan"],
  [-0, "zero"],
  [key, "object"],
]);
console.log(map.get(1), map.get("" + 1), map.get(0 / 0), map.get(0), map.get(key), map.get({}), map.size);
console.log(map.delete(1), map.delete(1), map.set(1, "again").has(1), [...map.keys()], [...map.values()]);

const recent = new Map<string, number>();
for (let step = 0; step < 5000; step++) {
  const name = `k${(step * 7919) % 97}`;
  recent.delete(name);
  recent.set(name, step);
  if (recent.size > 20) recent.delete(recent.keys().next().value!);
}
console.log([...recent].slice(0, 3), recent.size);

const numbers = new Set(Array.from({ length: 100 }, (_, i) => i));
const cursor = numbers.values();
for (const value of cursor) if (value === 10) break;
for (let value = 0; value < 97; value++) numbers.delete(value);
console.log(cursor.next(), [...cursor], numbers.add(0).size, cursor.next());

const odd = new Set([1, 3, 5, 7]);
const small = new Set([3, 2, 1]);
console.log(odd.union(small), odd.intersection(small), odd.difference(small), odd.symmetricDifference(small));
console.log(odd.isSubsetOf(small), odd.isSupersetOf(new Set([5])), odd.isDisjointFrom(new Map([[2, 0]])), [
  ...small.entries(),
]);
console.log(Map.groupBy([1, 2, 3, 4, 5], (v) => v % 2 === 0));

class Tally extends Map<string, number> {
  get(name: string): number {
    return super.get(name) ?? 0;
  }
}
const tally = new Tally();
for (const letter of "abca") tally.set(letter, tally.get(letter) + 1);
tally.forEach((count, letter, owner) => console.log(letter, count, owner === tally));

for (const action of [
  () => new Map([1] as never),
  () => new Set(5 as never),
  () => Map.prototype.has.call(new Set(), 1),
]) {
  try {
    action();
  } catch (error) {
    console.log((error as Error).name);
  }
}
