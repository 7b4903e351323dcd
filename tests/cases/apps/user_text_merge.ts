// Differences between texts, patches, and a three-way merge over a small history.

type Edit = { kind: " " | "-" | "+"; line: string };
type Hunk = { start: number; removed: number; added: string[] };

function difference(before: readonly string[], after: readonly string[]): Edit[] {
  const most = before.length + after.length;
  const furthest = new Int32Array(2 * most + 2);
  const trace: Int32Array[] = [];
  const goesDown = (row: Int32Array, k: number, d: number) => k === -d || (k !== d && row[most + k - 1] < row[most + k + 1]);
  search: for (let d = 0; d <= most; d++) {
    trace.push(furthest.slice());
    for (let k = -d; k <= d; k += 2) {
      let x = goesDown(furthest, k, d) ? furthest[most + k + 1] : furthest[most + k - 1] + 1;
      while (x < before.length && x - k < after.length && before[x] === after[x - k]) x++;
      furthest[most + k] = x;
      if (x >= before.length && x - k >= after.length) break search;
    }
  }
  let [x, y] = [before.length, after.length];
  return trace.reduceRight<Edit[]>((edits, row, d) => {
    const k = x - y + (goesDown(row, x - y, d) ? 1 : -1);
    const [fromX, fromY] = [row[most + k], row[most + k] - k];
    for (; x > fromX && y > fromY; y--) edits.unshift({ kind: " ", line: before[--x] });
    if (d > 0) edits.unshift(x === fromX ? { kind: "+", line: after[--y] } : { kind: "-", line: before[--x] });
    return edits;
  }, []);
}

function hunks(edits: Edit[]): Hunk[] {
  const found: Hunk[] = [];
  let position = 0;
  let open: Hunk | undefined;
  for (const { kind, line } of edits) {
    if (kind === " ") open = undefined;
    else if (!open) found.push((open = { start: position, removed: 0, added: [] }));
    if (kind === "+") open!.added.push(line);
    else position++;
    if (kind === "-") open!.removed++;
  }
  return found;
}

const applyHunks = (lines: readonly string[], all: Hunk[], offset = 0) =>
  all.reduceRight((text, { start, removed, added }) => text.toSpliced(start - offset, removed, ...added), [...lines]);

class Commit {
  static #next = 0;
  static all = new Map<string, WeakRef<Commit>>();
  readonly id = Commit.#hash(`${Commit.#next++}`);
  readonly lines: readonly string[];
  readonly parents: Commit[];
  message: string;

  constructor(message: string, lines: string[], ...parents: Commit[]) {
    Object.assign(this, { message, parents, lines: Object.freeze(lines) });
    Commit.all.set(this.id, new WeakRef(this));
  }

  static #hash(text: string): string {
    let hash = 0x811c9dc5;
    for (const byte of new TextEncoder().encode(`commit ${text}`)) hash = Math.imul(hash ^ byte, 0x01000193);
    return (hash >>> 0).toString(16).padStart(8, "0").substring(0, 7);
  }

  *ancestry(seen = new Set<Commit>()): Generator<Commit> {
    if (seen.has(this)) return;
    seen.add(this);
    yield this;
    for (const parent of this.parents) yield* parent.ancestry(seen);
  }

  edit(message: string, change: (text: string) => string): Commit {
    return new Commit(message, change(this.lines.join("\n")).split("\n"), this);
  }

  [Symbol.for("nodejs.util.inspect.custom")]() {
    return `Commit<${this.id} ${this.message}>`;
  }
}

function merge(ours: Commit, theirs: Commit): { commit: Commit; conflicts: number } {
  const [base] = new Set(ours.ancestry()).intersection(new Set(theirs.ancestry()));
  const changes = [ours, theirs]
    .flatMap((side) => hunks(difference(base.lines, side.lines)).map((hunk) => ({ ...hunk, side })))
    .sort((a, b) => a.start - b.start || a.removed - b.removed);
  const merged: Hunk[] = [];
  let conflicts = 0;
  while (changes.length) {
    const group = [changes.shift()!];
    const start = group[0].start;
    const end = () => Math.max(...group.map((hunk) => hunk.start + hunk.removed));
    while (changes[0]?.start < end()) group.push(changes.shift()!);
    const versions = Array.from(Map.groupBy(group, ({ side }) => side).values(), (own) =>
      applyHunks(base.lines.slice(start, end()), own, start),
    );
    const agree = new Set(versions.map(String)).size === 1;
    conflicts += +!agree;
    const added = agree ? versions[0] : ["<".repeat(7), ...versions[0], "=".repeat(7), ...versions[1], ">".repeat(7)];
    merged.push({ start, removed: end() - start, added });
  }
  return { commit: new Commit(`merge ${theirs.id}`, applyHunks(base.lines, merged), ours, theirs), conflicts };
}

function show(commit: Commit): void {
  const edits = difference(commit.parents[0]?.lines ?? [], commit.lines);
  const { "+": added = [], "-": removed = [] } = Object.groupBy(edits, (edit) => edit.kind);
  console.group("%s %o +%i -%i", commit.id, commit.message, added.length, removed.length);
  edits.forEach(({ kind, line }, index) => {
    const isNear = edits.slice(Math.max(index - 1, 0), index + 2).some((edit) => edit.kind !== " ");
    if (isNear) console.log(kind, line);
  });
  console.groupEnd();
}

const first = new Commit("start the recipe", [
  "# Crêpes",
  "250 g flour",
  "4 eggs",
  "500 ml milk",
  "a pinch of salt",
  "",
  "Whisk everything.",
  "Rest for 30 minutes.",
  "Fry thinly.",
]);
const doubled = first.edit("double it", (text) => text.replace(/^\d+(?= (g|eggs))/gm, (amount) => String(2 * +amount)));
const vegan = first
  .edit("leave out the eggs", (text) => text.replace("4 eggs\n", "2 tbsp oil\n"))
  .edit("serve", (text) => text.concat("\nServe with lemon 🍋."));
const patient = first.edit("rest longer", (text) => text.replace(/(?<amount>\d+) minutes/, "$<amount> to 60 minutes"));

const clean = merge(doubled, patient);
const messy = merge(clean.commit, vegan);
for (const { commit, conflicts } of [clean, messy]) {
  show(commit);
  console.log({ commit, conflicts, parents: commit.parents });
}
console.log(messy.commit.ancestry().map(({ message }) => message).toArray());
console.log(Commit.all.get(first.id)?.deref() === first, Commit.all.size);

try {
  (first.lines as string[]).push("secret ingredient");
} catch (error) {
  console.log((error as Error).message);
}

const words = (text: string) => text.split(/(\s+)/);
const marks = { " ": "$&", "-": "[-$&-]", "+": "{+$&+}" };
const byWord = difference(words("the quick brown fox jumps"), words("the slow brown fox sleeps soundly"));
console.log(byWord.map(({ kind, line }) => line.replace(/.+/s, marks[kind])).join(""));
