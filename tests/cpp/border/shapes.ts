export interface Point {
  x: number;
  y: number;
}

export interface Tree extends Point {
  label: string | null;
  children: Tree[];
}

export const sum = (tree: Tree): number => tree.children.reduce((total, child) => total + sum(child), tree.x);
