// Sudoku generator: bit-mask candidates, most-constrained-cell backtracking and clue removal that keeps the solution unique.
// small: 4
const puzzles = Number(process.argv[2] ?? 180);

let rngState = 0x2545f491;
function below(limit: number): number {
  rngState = (Math.imul(rngState, 1103515245) + 12345) & 0x7fffffff;
  return (rngState >> 8) % limit;
}

type Grid = number[][];

const ALL_DIGITS = 0x1ff;
let placements = 0;

function popCount(mask: number): number {
  mask -= (mask >> 1) & 0x5555;
  mask = (mask & 0x3333) + ((mask >> 2) & 0x3333);
  mask = (mask + (mask >> 4)) & 0x0f0f;
  return (mask + (mask >> 8)) & 0x1f;
}

function boxOf(row: number, col: number): number {
  return Math.floor(row / 3) * 3 + Math.floor(col / 3);
}

function shuffled(count: number): number[] {
  const values = [...Array(count).keys()];
  for (let i = count - 1; i > 0; i--) {
    const j = below(i + 1);
    [values[i], values[j]] = [values[j], values[i]];
  }
  return values;
}

function solve(puzzle: Grid, limit: number): Grid[] {
  const grid = puzzle.map((row) => row.slice());
  const rows: number[] = new Array(9).fill(0);
  const cols: number[] = new Array(9).fill(0);
  const boxes: number[] = new Array(9).fill(0);
  const solutions: Grid[] = [];

  function toggle(row: number, col: number, bit: number): void {
    rows[row] ^= bit;
    cols[col] ^= bit;
    boxes[boxOf(row, col)] ^= bit;
  }

  function search(): void {
    let bestRow = -1;
    let bestCol = -1;
    let options = 0;
    let fewest = 10;
    scan: for (let row = 0; row < 9; row++) {
      for (let col = 0; col < 9; col++) {
        if (grid[row][col]) continue;
        const free = ALL_DIGITS & ~(rows[row] | cols[col] | boxes[boxOf(row, col)]);
        const count = popCount(free);
        if (count >= fewest) continue;
        bestRow = row;
        bestCol = col;
        options = free;
        fewest = count;
        if (count <= 1) break scan;
      }
    }
    if (bestRow < 0) {
      solutions.push(grid.map((row) => [...row]));
      return;
    }
    for (; options !== 0 && solutions.length < limit; options &= options - 1) {
      const bit = options & -options;
      placements++;
      grid[bestRow][bestCol] = popCount(bit - 1) + 1;
      toggle(bestRow, bestCol, bit);
      search();
      toggle(bestRow, bestCol, bit);
    }
    grid[bestRow][bestCol] = 0;
  }

  for (let row = 0; row < 9; row++) {
    for (let col = 0; col < 9; col++) {
      if (grid[row][col]) toggle(row, col, 1 << (grid[row][col] - 1));
    }
  }
  search();
  return solutions;
}

function generate(): Grid {
  const start: Grid = Array.from({ length: 9 }, () => new Array(9).fill(0));
  // The diagonal boxes share no row or column, so any filling is consistent.
  for (let corner = 0; corner < 9; corner += 3) {
    shuffled(9).forEach((digit, i) => {
      start[corner + Math.floor(i / 3)][corner + (i % 3)] = digit + 1;
    });
  }
  const [grid] = solve(start, 1);
  for (const cell of shuffled(81)) {
    const row = Math.floor(cell / 9);
    const digit = grid[row][cell % 9];
    grid[row][cell % 9] = 0;
    if (solve(grid, 2).length > 1) grid[row][cell % 9] = digit;
  }
  return grid;
}

let clues = 0;
let checksum = 0;
for (let i = 0; i < puzzles; i++) {
  for (const digit of generate().flat()) {
    if (digit > 0) clues++;
    checksum = (checksum * 11 + digit) % 999999937;
  }
}

console.log(`clues ${clues}, placements ${placements}`);
console.log(`checksum ${checksum}`);

export {};
