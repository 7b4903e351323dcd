import type { Point, Tree } from "./shapes.ts";

export { sum } from "./shapes.ts";
export const VERSION = "1.0";

export function mirror(tree: Tree): Tree {
  return { ...tree, label: tree.label ?? "none", children: tree.children.map(mirror).reverse() };
}

export function describe(text: string, times = 2, ...flags: boolean[]): string {
  return `${text.repeat(times)}:${text.length}:${flags.filter(Boolean).length}`;
}

export function invert(bytes: Uint8Array): Int16Array {
  for (let index = 0; index < bytes.length; index++) bytes[index] = 255 - bytes[index];
  return Int16Array.from(bytes, (byte) => -byte);
}

export function adder(step: number): (point: Point) => number {
  return (point) => point.x + point.y + step;
}

let kept: (() => void) | undefined;
export function keep(callback?: () => void) {
  kept = callback;
}

export function attempt(work: (value: number) => number): string {
  try {
    return `gave ${work(20)}`;
  } catch (error) {
    return `caught ${error}`;
  }
}

export function lie(): number {
  return "seven" as any;
}

export function recurse(depth: number): number {
  return recurse(depth + 1) + 1;
}

export function say(text: string): void {
  console.log(text);
}

export async function later(fails: boolean) {
  await new Promise((resolve) => setTimeout(resolve, 1));
  if (fails) throw new TypeError("late");
}

class Base {
  protected secret = 1;
  name(): string {
    return "base";
  }
}

export class Stack extends Base {
  static created: number = 0;
  #items: number[] = [];

  constructor(readonly limit: number) {
    super();
    Stack.created++;
  }

  push(item: number): Stack {
    if (this.#items.length === this.limit) throw new RangeError("full");
    this.#items.push(item);
    return this;
  }

  delete(): number | undefined {
    return this.#items.pop();
  }
}
