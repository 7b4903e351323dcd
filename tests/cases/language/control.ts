const log: unknown[] = [];
const flush = (label: string, result?: unknown): void => console.log(label, log.splice(0).join(" "), result);

function watched(name: string, length = 3): Iterable<number> {
  let next = 0;
  const iterator = {
    next: () => (log.push(`${name}.next`), { value: next, done: next++ >= length }),
    return: () => (log.push(`${name}.return`), { value: undefined, done: true as const }),
  };
  return { [Symbol.iterator]: () => iterator };
}

outer: for (const a of watched("a")) {
  for (const b of watched("b")) {
    try {
      if (a === 0) continue outer;
      if (b === 1) break outer;
    } finally {
      log.push(`finally ${a}${b}`);
    }
  }
}
flush("labels");
try { for (const _ of watched("t")) throw "thrown"; } catch (error) { flush("throw", error); }
block: { switch (2 as number) { default: log.push("default"); case 1: log.push(1); break block; case 3: } log.push("no"); }
flush("switch");

const target: any = {};
const at = (key: string): string => (log.push(key), key);
[target[at("x")], , target[at("y")] = at("z"), ...target.rest] = watched("p", 2);
flush("array pattern", target);
const [only] = watched("q");
try { const [, { missing }] = [...watched("r", 1), null] as any; } catch { flush("closing", only); }
const { x, [at("y")]: renamed = 0, ...others } = target;
let left = 1, right = 2;
[left, right] = [right, left + right];
({ left, right = 9 } = { left: right } as any);
flush("object pattern", [x, renamed, others, left, right]);

const maybe: any = { get: function () { return this.value; }, value: 5, none: null };
console.log(maybe.none?.a.b(at("no")), maybe?.get(), (maybe?.get)(), maybe.absent?.(), delete maybe.none?.a, maybe.none?.[0] ?? "else");
maybe.none ??= at("assigned"); maybe.value ||= at("no"); maybe.value &&= maybe.value + 1;
maybe[{ toString: () => at("value") } as any] **= 1;
log.length = 0;
for (const name in maybe) { delete maybe.none; log.push(name); }
flush("for-in", maybe.value);

const tag = (strings: TemplateStringsArray, ...values: unknown[]) => ({ strings, values });
const tagged = () => tag`a${1}\u{b`;
console.log(tagged().strings === tagged().strings, tagged().strings[1], tagged().strings.raw[1], "\ud83d".length, `${"\uFFFD\ud83d"}`.charCodeAt(1));
console.log([1, , ...[2, 3], , 4], -0, ~5, 2n ** 70n, /a+/gi.flags, typeof null === "object", void 0 == null);
