// Spelling helper: a trie of Map children with queue-based completion, wildcard search and union-find word families.
// small: 900
const wordCount = Number(process.argv[2] ?? 28000);

let seed = 424243;
function pick(limit: number): number {
  seed = (seed * 69621) % 2147483647;
  return seed % limit;
}

interface TrieNode {
  children: Map<string, TrieNode>;
  word?: string;
  uses: number;
}

const ONSETS = "b c d f g l m n p r s t st tr ch".split(" ");
const VOWELS = ["a", "e", "i", "o", "u", "ou"];

function inventWord(): string {
  let word = "";
  for (let left = 2 + pick(2); left > 0; left--) word += ONSETS[pick(ONSETS.length)] + VOWELS[pick(VOWELS.length)];
  return word;
}

function insert(root: TrieNode, word: string): void {
  let node = root;
  for (const letter of word) {
    if (!node.children.has(letter)) node.children.set(letter, { children: new Map(), uses: 0 });
    node = node.children.get(letter)!;
  }
  node.word = word;
  node.uses++;
}

function complete(root: TrieNode, prefix: string, limit: number): string[] {
  let start: TrieNode | undefined = root;
  for (const letter of prefix) start = start?.children.get(letter);
  const queue: TrieNode[] = start ? [start] : [];
  const found: TrieNode[] = [];
  while (queue.length > 0 && found.length < limit) {
    const node = queue.shift()!;
    if (node.word !== undefined) found.push(node);
    queue.push(...node.children.values());
  }
  return found.sort((a, b) => b.uses - a.uses).map((node) => node.word!);
}

function match(node: TrieNode, pattern: string, at = 0, found: string[] = []): string[] {
  if (at === pattern.length) {
    if (node.word) found.push(node.word);
  } else if (pattern[at] === "?") {
    node.children.forEach((child) => match(child, pattern, at + 1, found));
  } else {
    const child = node.children.get(pattern[at]);
    if (child) match(child, pattern, at + 1, found);
  }
  return found;
}

class DisjointSets<T> {
  private parents = new Map<T, T>();

  find(item: T): T {
    let root = item;
    while (this.parents.has(root)) root = this.parents.get(root)!;
    while (item !== root) {
      const next = this.parents.get(item)!;
      this.parents.set(item, root);
      item = next;
    }
    return root;
  }

  union(a: T, b: T): void {
    const rootA = this.find(a);
    const rootB = this.find(b);
    if (rootA !== rootB) this.parents.set(rootB, rootA);
  }
}

const trie: TrieNode = { children: new Map(), uses: 0 };
const words = Array.from({ length: wordCount }, inventWord);
for (const word of words) insert(trie, word);

const families = new DisjointSets<string>();
const byInitial: Record<string, Record<number, number>> = {};
for (const word of words) {
  const gap = pick(word.length);
  for (const similar of match(trie, `${word.slice(0, gap)}?${word.slice(gap + 1)}`)) families.union(word, similar);
  for (const suggestion of complete(trie, word.slice(0, 3 + pick(3)), 5)) {
    const lengths = (byInitial[suggestion[0]] ??= {});
    lengths[suggestion.length] = (lengths[suggestion.length] ?? 0) + 1;
  }
}

const groups = Map.groupBy(new Set(words), (word) => families.find(word));
let largest = 0;
for (const members of groups.values()) largest = Math.max(largest, members.length);
let checksum = 0;
for (const initial of Object.keys(byInitial).sort()) {
  for (const [length, count] of Object.entries(byInitial[initial])) {
    checksum = (checksum * 131 + Number(length) * count) % 1000000007;
  }
}

console.log(`families ${groups.size}, largest ${largest}`);
console.log(`suggestions ${checksum}`);

export {};
