// A small reactive store with computed values, batched effects and undo.

type Effect = { run(): void; sources: Set<Set<Effect>>; label: string; isLazy?: boolean };

const subscribers = new WeakMap<object, Map<PropertyKey, Set<Effect>>>();
const proxies = new WeakMap<object, object>();
const RAW = Symbol("raw");
const KEYS = Symbol("keys");
const stack: Effect[] = [];
const queue = new Set<Effect>();
let flushing: Promise<void> | null = null;

function track(target: object, key: PropertyKey): void {
  const effect = stack.at(-1);
  if (!effect) return;
  let byKey = subscribers.get(target);
  if (!byKey) subscribers.set(target, (byKey = new Map()));
  let effects = byKey.get(key);
  if (!effects) byKey.set(key, (effects = new Set()));
  effects.add(effect);
  effect.sources.add(effects);
}

function trigger(target: object, ...keys: PropertyKey[]): void {
  for (const key of keys) {
    for (const effect of [...(subscribers.get(target)?.get(key) ?? [])]) {
      if (effect.isLazy) effect.run();
      else queue.add(effect);
    }
  }
  flushing ??= Promise.resolve().then(() => {
    const pending = Array.from(queue).toSorted((a, b) => a.label.localeCompare(b.label));
    queue.clear();
    flushing = null;
    pending.forEach((effect) => effect.run());
  });
}

interface Change {
  target: object;
  key: PropertyKey;
  before?: PropertyDescriptor;
}
const history: Change[][] = [];
let recording: Change[] | undefined;

function reactive<T extends object>(source: T): T {
  if (proxies.has(source)) return proxies.get(source) as T;
  const proxy = new Proxy(source, {
    get(target, key, receiver) {
      if (key === RAW) return target;
      track(target, key);
      const value = Reflect.get(target, key, receiver);
      return typeof value === "object" && value !== null ? reactive(value) : value;
    },
    set(target, key, value, receiver) {
      const before = Object.getOwnPropertyDescriptor(target, key);
      const raw = value?.[RAW] ?? value;
      if (before && Object.is(before.value, raw)) return true;
      recording?.push({ target, key, before });
      const done = Reflect.set(target, key, raw, receiver);
      trigger(target, key, ...(before ? [] : [KEYS, "length"]));
      return done;
    },
    deleteProperty(target, key) {
      recording?.push({ target, key, before: Object.getOwnPropertyDescriptor(target, key) });
      trigger(target, key, KEYS);
      return Reflect.deleteProperty(target, key);
    },
    ownKeys(target) {
      track(target, KEYS);
      return Reflect.ownKeys(target);
    },
  });
  proxies.set(source, proxy);
  return proxy;
}

function observing<T>(effect: Effect, body: () => T): T {
  effect.sources.forEach((effects) => effects.delete(effect));
  effect.sources.clear();
  stack.push(effect);
  try {
    return body();
  } finally {
    stack.pop();
  }
}

function watch(label: string, body: () => unknown): Disposable {
  const effect: Effect = { label, sources: new Set(), run: () => console.log(`[${label}]`, observing(effect, body)) };
  effect.run();
  return { [Symbol.dispose]: () => observing(effect, () => console.log(`stopped ${label}`)) };
}

class Computed<T> {
  static evaluations = 0;
  #value!: T;
  #isStale = true;
  #compute: () => T;
  #effect: Effect;

  constructor(compute: () => T) {
    this.#compute = compute;
    const run = () => {
      this.#isStale = true;
      trigger(this, "value");
    };
    this.#effect = { label: "computed", sources: new Set(), isLazy: true, run };
  }

  get value(): T {
    track(this, "value");
    if (this.#isStale) {
      Computed.evaluations++;
      this.#value = observing(this.#effect, this.#compute);
      this.#isStale = false;
    }
    return this.#value;
  }
}

async function transaction(name: string, body: () => void): Promise<void> {
  console.group(name);
  history.push((recording = []));
  body();
  recording = undefined;
  await flushing;
  console.groupEnd();
}

async function undo(): Promise<void> {
  console.group("undo");
  for (const { target, key, before } of history.pop()!.toReversed()) {
    if (before) Object.defineProperty(target, key, before);
    else if (Array.isArray(target)) target.length = Number(key);
    else delete (target as any)[key];
    trigger(target, key, KEYS, "length");
  }
  await flushing;
  console.groupEnd();
}

const cart = reactive({
  items: [{ name: "tea", price: 4.5, count: 2 }],
  coupons: { WELCOME: 0.1 } as Record<string, number>,
});
const money = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const subtotal = new Computed(() => cart.items.reduce((sum, { price, count }) => sum + price * count, 0));
const total = new Computed(() => Object.values(cart.coupons).reduce((left, off) => left * (1 - off), subtotal.value));
{
  using _total = watch("total", () => money.format(total.value));
  using _names = watch("names", () => cart.items.map((item) => `${item.count}×${item.name}`).join(", "));
  await transaction("add", () => void cart.items.push({ name: "kettle", price: 1249.99, count: 1 }));
  await transaction("more tea", () => (cart.items[0].count += 3));
  await transaction("swap coupon", () => {
    delete cart.coupons.WELCOME;
    cart.coupons.HALF = 0.5;
  });
  await undo();
  await undo();
}
await transaction("unwatched", () => cart.items.sort((a, b) => b.price - a.price));
console.log(JSON.stringify(cart), Computed.evaluations, structuredClone((cart as any)[RAW]));
