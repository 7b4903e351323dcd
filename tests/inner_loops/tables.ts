// A table of numbers that is filled from its own rows.
function paths(costs: number[]): number[][] {
  const size = costs.length;
  const table: number[][] = [];
  while (table.length < size) table.push(new Array<number>(size).fill(0));
  for (let row = 1; row < size; row++) {
    for (let column = 1; column < size; column++) {
      const best = Math.max(table[row - 1][column], table[row][column - 1]);
      table[row][column] = (best + (costs[row] === costs[column] ? 2 : costs[column])) % 1000003;
    }
  }
  return table;
}

const costs: number[] = [];
while (costs.length < Number(process.argv[2])) costs.push(costs.length % 7);
console.log(paths(costs));

export {};
