// Mutable red-black tree with parent pointers: a generic sorted map with rotations, ceiling search and successor walks.
// small: 9
const rounds = Number(process.argv[2] ?? 360);

let seed = 7919;
function nextInt(limit: number): number {
  seed = (seed * 16807) % 2147483647;
  return seed % limit;
}

type Side = "left" | "right";

class TreeNode<K, V> {
  color: "red" | "black" = "red";
  left: TreeNode<K, V> | null = null;
  right: TreeNode<K, V> | null = null;
  parent: TreeNode<K, V> | null;
  readonly key: K;
  value: V;

  constructor(key: K, value: V, parent: TreeNode<K, V> | null) {
    this.key = key;
    this.value = value;
    this.parent = parent;
  }

  get side(): Side {
    return this.parent?.left === this ? "left" : "right";
  }

  get successor(): TreeNode<K, V> | null {
    let node: TreeNode<K, V> = this.right ?? this;
    if (this.right) {
      while (node.left) node = node.left;
      return node;
    }
    while (node.parent && node.parent.right === node) node = node.parent;
    return node.parent;
  }
}

class SortedMap<K, V> {
  static rotations = 0;
  #root: TreeNode<K, V> | null = null;
  #size = 0;
  readonly #compare: (a: K, b: K) => number;

  constructor(compare: (a: K, b: K) => number) {
    this.#compare = compare;
  }

  get size(): number {
    return this.#size;
  }

  set(key: K, value: V): void {
    let parent: TreeNode<K, V> | null = null;
    let order = 0;
    for (let node = this.#root; node; node = order < 0 ? node.left : node.right) {
      order = this.#compare(key, node.key);
      if (order === 0) {
        node.value = value;
        return;
      }
      parent = node;
    }
    const added = new TreeNode(key, value, parent);
    if (!parent) this.#root = added;
    else if (order < 0) parent.left = added;
    else parent.right = added;
    this.#size++;
    this.#rebalance(added);
  }

  ceiling(key: K): TreeNode<K, V> | null {
    let best: TreeNode<K, V> | null = null;
    let node = this.#root;
    while (node) {
      if (this.#compare(key, node.key) <= 0) {
        best = node;
        node = node.left;
      } else {
        node = node.right;
      }
    }
    return best;
  }

  #rebalance(node: TreeNode<K, V>): void {
    while (node.parent?.color === "red") {
      let parent = node.parent;
      const grandparent = parent.parent!;
      const uncle = parent.side === "left" ? grandparent.right : grandparent.left;
      grandparent.color = "red";
      if (uncle?.color === "red") {
        parent.color = uncle.color = "black";
        node = grandparent;
        continue;
      }
      if (node.side !== parent.side) {
        this.#rotateUp(node);
        parent = node;
      }
      parent.color = "black";
      this.#rotateUp(parent);
      break;
    }
    this.#root!.color = "black";
  }

  #rotateUp(node: TreeNode<K, V>): void {
    const parent = node.parent!;
    const side = node.side;
    const opposite: Side = side === "left" ? "right" : "left";
    const inner = node[opposite];
    if (parent.parent) parent.parent[parent.side] = node;
    else this.#root = node;
    node.parent = parent.parent;
    parent[side] = inner;
    if (inner) inner.parent = parent;
    node[opposite] = parent;
    parent.parent = node;
    SortedMap.rotations++;
  }
}

interface Slot {
  day: number;
  minute: number;
}

let entries = 0;
let checksum = 0;
for (let round = 0; round < rounds; round++) {
  const prices = new SortedMap<number, number>((a, b) => a - b);
  const diary = new SortedMap<Slot, string>((a, b) => a.day - b.day || a.minute - b.minute);
  for (let i = 0; i < 2000; i++) {
    prices.set(nextInt(10000), i);
    if (i % 2 === 0) diary.set({ day: nextInt(60), minute: nextInt(96) * 15 }, i % 3 ? "call" : "meeting");
  }
  for (let i = 0; i < 500; i++) {
    const low = nextInt(10000);
    for (let node = prices.ceiling(low); node && node.key < low + 80; node = node.successor) {
      checksum = (checksum * 3 + node.value) % 1000003;
    }
    checksum += diary.ceiling({ day: nextInt(60), minute: 540 })?.value.length ?? 0;
  }
  entries += prices.size + diary.size;
}

console.log(`entries ${entries}, rotations ${SortedMap.rotations}`);
console.log(`checksum ${checksum}`);

export {};
