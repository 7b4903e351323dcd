// A library for C++. `morph orders.ts --to cpp --lib` writes orders.hpp and orders.cpp.

export interface Item {
  name: string;
  price: number;
  note?: string;
}

export class Cart {
  #items: Item[] = [];
  #listeners: ((total: number) => void)[] = [];
  discount: number = 0;

  add(item: Item): void {
    if (item.price < 0) throw new RangeError(`${item.name} has a negative price`);
    this.#items.push(item);
    for (const listener of this.#listeners) listener(this.total);
  }

  get total(): number {
    return this.#items.reduce((sum, item) => sum + item.price, 0) * (1 - this.discount);
  }

  find(pattern: string): Item | undefined {
    return this.#items.find((item) => new RegExp(pattern, "i").test(item.name));
  }

  onChange(listener: (total: number) => void): void {
    this.#listeners.push(listener);
  }
}

export function normalize(prices: Float64Array): void {
  const highest = Math.max(...prices);
  for (let index = 0; index < prices.length; index++) prices[index] /= highest;
}

export async function checkOut(cart: Cart): Promise<string> {
  await new Promise((resolve) => setTimeout(resolve, 5));
  return `paid ${cart.total.toFixed(2)}`;
}
