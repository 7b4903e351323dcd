let depth = 0;
function descend(list: number[]): number {
  depth++;
  return list.map(() => descend(list))[0] + Math.max(depth, 1, 2);
}
try {
  descend([1]);
} catch (error) {
  console.log(error instanceof RangeError, depth > 5000 ? "deep" : depth);
}

function count(n: number): number {
  return n === 0 ? 0 : count(n - 1) + 1;
}
console.log(count(11000));
