interface Node {
  parent: Node | null;
  size: number;
}

const make = (size: number): Node => ({ parent: null, size });
const nodes = [1, 2, 3].map(make);
for (const node of nodes) node.parent = nodes[node.size % 3];
console.log(nodes[0].parent?.size);

export {};
