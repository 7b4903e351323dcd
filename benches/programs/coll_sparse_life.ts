// Game of Life on an unbounded plane: Sets and Maps of "x,y" keys, flood-filled clusters and a census of their shapes.
// small: 1
const soups = Number(process.argv[2] ?? 28);

let seed = 1357911;
function chance(): number {
  seed = (seed * 1664525 + 1013904223) % 4294967296;
  return seed / 4294967296;
}

type Point = [x: number, y: number];
type Cells = Set<string>;

const GENERATIONS = 60;
const OFFSETS: Point[] = [
  [-1, -1],
  [0, -1],
  [1, -1],
  [-1, 0],
  [1, 0],
  [-1, 1],
  [0, 1],
  [1, 1],
];

const toKey = (x: number, y: number): string => `${x},${y}`;

function fromKey(key: string): Point {
  const [x, y] = key.split(",").map(Number);
  return [x, y];
}

function neighbours(key: string): string[] {
  const [x, y] = fromKey(key);
  return OFFSETS.map(([dx, dy]) => toKey(x + dx, y + dy));
}

function randomSoup(radius: number): Cells {
  const cells: Cells = new Set();
  for (let y = -radius; y < radius; y++) {
    for (let x = -radius; x < radius; x++) {
      if (chance() < 0.35) cells.add(toKey(x, y));
    }
  }
  return cells;
}

function advance(cells: Cells): Cells {
  const counts = new Map<string, number>();
  for (const cell of cells) {
    for (const key of neighbours(cell)) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const next: Cells = new Set();
  for (const [key, count] of counts) {
    if (count === 3 || (count === 2 && cells.has(key))) next.add(key);
  }
  return next;
}

function clusters(cells: Cells): Point[][] {
  const unvisited = new Set(cells);
  const result: Point[][] = [];
  for (const start of cells) {
    if (!unvisited.delete(start)) continue;
    const stack = [start];
    const cluster: Point[] = [];
    while (stack.length) {
      const key = stack.pop()!;
      cluster.push(fromKey(key));
      stack.push(...neighbours(key).filter((next) => unvisited.delete(next)));
    }
    result.push(cluster);
  }
  return result;
}

function shapeOf(cluster: Point[]): string {
  const left = Math.min(...cluster.map(([x]) => x));
  const top = Math.min(...cluster.map(([, y]) => y));
  return cluster
    .map(([x, y]) => toKey(x - left, y - top))
    .sort()
    .join(" ");
}

const census: Record<string, number> = {};
let population = 0;
for (let soup = 0; soup < soups; soup++) {
  let cells = randomSoup(12);
  for (let generation = 1; generation <= GENERATIONS; generation++) {
    cells = advance(cells);
    population += cells.size;
    if (generation % 10 !== 0) continue;
    for (const shape of clusters(cells).map(shapeOf)) census[shape] = (census[shape] ?? 0) + 1;
  }
}

const ranking = Object.entries(census).sort((a, b) => b[1] - a[1]);
console.log(`population ${population}, shapes ${ranking.length}`);
for (const [shape, count] of ranking.slice(0, 3)) console.log(`${count} of ${shape}`);

export {};
