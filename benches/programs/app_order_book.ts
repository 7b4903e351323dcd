// Exchange matching engine: price levels kept by binary search, limit and market orders, cancels, accounts and candles.
// small: 15000
const orderCount = Number(process.argv[2] ?? 600000);

let seed = 60221;
function random(limit: number): number {
  seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
  return (seed >>> 10) % limit;
}

type Side = "buy" | "sell";

interface Account {
  cash: number;
  positions: Record<string, number>;
}

interface Order {
  id: number;
  account: Account;
  side: Side;
  quantity: number;
  limit?: number;
}

interface Level {
  price: number;
  queue: Order[];
}

interface Trade {
  buyer: Account;
  seller: Account;
  price: number;
  quantity: number;
}

class OrderBook {
  // Each side keeps its best price last.
  private levels: Record<Side, Level[]> = { buy: [], sell: [] };
  private resting = new Map<number, Order>();
  lastPrice = 10000;

  submit(order: Order): Trade[] {
    const trades: Trade[] = [];
    const buying = order.side === "buy";
    const opposite = this.levels[buying ? "sell" : "buy"];
    while (order.quantity > 0 && opposite.length > 0) {
      const { price, queue } = opposite[opposite.length - 1];
      if (order.limit !== undefined && (buying ? price > order.limit : price < order.limit)) break;
      const maker = queue[0];
      const quantity = Math.min(order.quantity, maker.quantity);
      const [buyer, seller] = buying ? [order.account, maker.account] : [maker.account, order.account];
      trades.push({ buyer, seller, price, quantity });
      this.lastPrice = price;
      order.quantity -= quantity;
      maker.quantity -= quantity;
      if (maker.quantity === 0) this.cancel(maker.id);
    }
    if (order.quantity > 0 && order.limit !== undefined) {
      const levels = this.levels[order.side];
      const index = this.locate(order.side, order.limit);
      if (levels[index]?.price === order.limit) levels[index].queue.push(order);
      else levels.splice(index, 0, { price: order.limit, queue: [order] });
      this.resting.set(order.id, order);
    }
    return trades;
  }

  cancel(id: number): boolean {
    const order = this.resting.get(id);
    if (!order) return false;
    const index = this.locate(order.side, order.limit!);
    const { queue } = this.levels[order.side][index];
    queue.splice(queue.indexOf(order), 1);
    if (queue.length === 0) this.levels[order.side].splice(index, 1);
    return this.resting.delete(id);
  }

  private locate(side: Side, price: number): number {
    const levels = this.levels[side];
    let low = 0;
    let high = levels.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (side === "buy" ? levels[middle].price < price : levels[middle].price > price) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

const markets = ["CORN", "GOLD", "OIL", "TEA"].map((symbol) => ({
  symbol,
  book: new OrderBook(),
  candles: [] as { period: number; low: number; high: number; volume: number }[],
}));
const accounts: Account[] = Array.from({ length: 200 }, () => ({ cash: 0, positions: {} }));

let expired = 0;
for (let id = 0; id < orderCount; id++) {
  const { symbol, book, candles } = markets[id % markets.length];
  const side: Side = random(2) ? "buy" : "sell";
  const order: Order = { id, account: accounts[random(accounts.length)], side, quantity: 1 + random(100) };
  if (random(10) > 0) order.limit = book.lastPrice + (side === "buy" ? -1 : 1) * (random(40) - 8);
  for (const { buyer, seller, price, quantity } of book.submit(order)) {
    buyer.cash -= price * quantity;
    seller.cash += price * quantity;
    buyer.positions[symbol] = (buyer.positions[symbol] ?? 0) + quantity;
    seller.positions[symbol] = (seller.positions[symbol] ?? 0) - quantity;
    const period = Math.floor(id / 1000);
    let candle = candles.at(-1);
    if (candle?.period !== period) {
      candle = { period, low: price, high: price, volume: 0 };
      candles.push(candle);
    }
    candle.low = Math.min(candle.low, price);
    candle.high = Math.max(candle.high, price);
    candle.volume += quantity;
  }
  if (book.cancel(id - 1000 * markets.length)) expired++;
}

for (const { symbol, book, candles } of markets) {
  const activity = candles.reduce((sum, { low, high, volume }) => sum + (high - low) * volume, 0);
  console.log(`${symbol}: last ${book.lastPrice}, activity ${activity}, first account ${accounts[0].positions[symbol]}`);
}
console.log(`expired ${expired}, richest ${Math.max(...accounts.map(({ cash }) => cash))}`);

export {};
