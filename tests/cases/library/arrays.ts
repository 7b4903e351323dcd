// Array's methods on arrays, holes, array-likes and subclasses.
function attempt(action: () => unknown): unknown {
  try {
    return action();
  } catch (error) {
    return `${(error as Error).name}: ${(error as Error).message}`;
  }
}
const digits = (): number[] => [3, 1, 4, 1, 5, 9, 2, 6];

console.log(
  Array(2),
  new Array(1, 2),
  Array("2"),
  Array.of(7),
  attempt(() => new Array(-1)),
);
console.log(
  Array.from("a😀b"),
  Array.from({ length: 3 }, (_, i) => i * i),
  Array.from(new Set([1, 1, 2]), (v, i) => v + i),
);
console.log(
  digits().at(-1),
  digits().at(8),
  digits().indexOf(1, 2),
  digits().lastIndexOf(1),
  digits().lastIndexOf(1, -6),
);
console.log(
  [NaN].includes(NaN),
  [NaN].indexOf(NaN),
  digits().findLast((v) => v < 3),
  digits().findLastIndex((v) => v > 9),
);
console.log(
  digits().slice(-3),
  digits().slice(5, 2),
  digits().fill(0, 2, -2).join(""),
  digits().copyWithin(2, 0, 4).join(""),
);
console.log(
  [1].concat(2, [3, [4]], []),
  [1, [2, [3, [4]]]].flat(2),
  [1, 2].flatMap((v) => [v, [v]]),
);
console.log(
  digits().reduceRight((text, v) => text + v, ""),
  attempt(() => [].reduce((a) => a)),
  attempt(() => [1].map(5 as never)),
);

const edited = digits();
console.log(edited.splice(1, 2), edited.splice(-2, 0, 7, 8), edited.splice(0, 3, 0), edited.splice(5), edited.join());
console.log(
  edited.unshift(-2, -1),
  edited.unshift(-3),
  edited.shift(),
  edited.pop(),
  edited.push(1, 2, 3, 4),
  edited.join(),
);
console.log(
  digits().toSpliced(1, 5, 0),
  digits().with(-1, 0).join(),
  digits().toReversed().join(),
  attempt(() => [1].with(1, 0)),
);

console.log([10, 9, 1, undefined, 2].sort(), ["b", "a", "B"].toSorted(), [, 2, , 1].sort(), [1, , 3, ,].reverse());
const records = Array.from({ length: 200 }, (_, id) => ({ id, rank: (id * 37) % 11 }));
records.sort((a, b) => a.rank - b.rank);
console.log(
  records.every((r, i) => i === 0 || records[i - 1].rank < r.rank || records[i - 1].id < r.id),
  records[100],
);

const cycle: unknown[] = [1, null, [2, [true]]];
cycle.push(cycle);
console.log(cycle.join("|"), String([[], {}]), [1.5, -0, "x"].join(undefined));
cycle.length = 0;

const like = { 0: "a", 2: "c", length: 3 };
console.log(
  Array.prototype.push.call(like, "d"),
  Array.prototype.shift.call(like),
  like,
  Array.prototype.slice.call(like),
);
console.log(
  [...["x", "y"].entries()],
  [...[5, 6].keys()],
  attempt(() => (Object.freeze([1, 2]) as number[]).shift()),
);

class Stack extends Array<number> {
  top(): number | undefined {
    return this.at(-1);
  }
}
const doubled = Stack.from([1, 2, 3]).map((v) => v * 2) as Stack;
console.log(doubled instanceof Stack, Array.isArray(doubled), doubled.top(), doubled.length);
