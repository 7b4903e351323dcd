// Entries stay for as long as their keys can be reached, through other entries too.
// max-rss-mb: 48
const next = new WeakMap<object, object>();
const notes = new WeakMap<object | symbol, { owner: unknown; text: string; filler: number[] }>();
const note = (owner: unknown, text: string) => ({ owner, text, filler: new Array(400).fill(0.5) });

// A chain whose links are added from its far end.
let head = { id: 0 };
for (let id = 1; id <= 500; id++) {
  const link = { id };
  next.set(link, head);
  notes.set(link, note(link, `link ${id}`));
  head = link;
}

const symbol = Symbol("kept");
function hideUnder(key: object | symbol): void {
  const hidden = {};
  notes.set(key, note(hidden, "outer"));
  notes.set(hidden, note(hidden, "inner"));
}
hideUnder(symbol);
hideUnder(Math);

// Pairs that only hold each other, through two tables.
for (let round = 0; round < 40000; round++) {
  const left = { round };
  const right = { round };
  next.set(left, right);
  notes.set(right, note(left, "short-lived"));
}

let length = 0;
let characters = 0;
for (let link: object | undefined = head; link; link = next.get(link)) {
  length++;
  characters += notes.get(link)?.text.length ?? 0;
}
console.log(length, characters);
for (const key of [symbol, Math]) console.log(notes.get(notes.get(key)!.owner as object)!.text);
