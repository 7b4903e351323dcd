let calls = 0;
class Counted extends RegExp {
  exec(text: string): RegExpExecArray | null {
    calls++;
    return super.exec(text);
  }
}
const digits = new Counted("(?<digit>\\d)", "g");
console.log("a1b2".replace(digits, "[$<digit>$1$&$`$'$$$3]"), "a1b2".match(digits), "a1b2".search(digits), calls);
console.log(
  "a1b2c".split(digits, 4),
  [..."a1b2".matchAll(digits)].map((found) => found.index),
  calls,
);
console.log(RegExp.prototype.toString.call({ source: "a", flags: "b" }), digits.flags);

const log: string[] = [];
class Logged<T> extends Array<T> {
  constructor(length: number) {
    super(length);
    log.push(`made ${length}`);
  }
}
const list = new Logged<number>(0);
list.push(1, 2);
list.map((value) => log.push(`saw ${value}`));
list.slice(1);
console.log(log);

const source = {
  get next() {
    log.push("read next");
    return () => ({ done: true, value: undefined });
  },
  return() {
    log.push("closed");
    return {};
  },
};
log.length = 0;
const mapped = Iterator.prototype.map.call(source, String);
console.log(log);
mapped[Symbol.dispose]();
console.log(log, Object.hasOwn(Object.getPrototypeOf([].values()), "constructor"));

console.log(Object.getOwnPropertyDescriptor(Math, "PI"), Object.getOwnPropertyDescriptor(Map.prototype, Symbol.toStringTag));
console.log(escape("ä €+"), unescape("%E4%u20AC%"), new Date(0).setYear(99));

const registry = new FinalizationRegistry(() => {});
const token = {};
registry.register(source, "held", token);
console.log(registry.unregister(token), registry.unregister(token));
