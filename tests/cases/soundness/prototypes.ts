// Constructor functions, classes made more than once, and properties that objects gain late.
function Shape(this: any, name: string) {
  this.name = name;
}
Shape.prototype.describe = function () {
  return `${this.name} ${this.area()}`;
};
Shape.prototype.area = () => 0;
function Square(this: any, side: number) {
  Shape.call(this, "square");
  this.side = side;
}
const early = new (Square as any)(1);
Square.prototype = Object.create(Shape.prototype);
const middle = new (Square as any)(2);
console.log(early.area, middle.describe(), early instanceof Square, middle instanceof Shape);
Square.prototype.area = function () {
  return this.side ** 2;
};
(Square as any).made = 2;
console.log(middle.describe(), Object.keys(Square), Object.keys(Shape.prototype), Shape.prototype.constructor === Shape);
Square.prototype.area = undefined;
console.log(middle.area, "area" in middle, String(Shape.prototype.toString === Object.prototype.toString));

function counter(step: number) {
  return class {
    count = 0;
    onTick = () => this.tick();
    label = `by ${step}`;
    tick(): number {
      return (this.count += step);
    }
  };
}
const counters = [counter(1), counter(10)].map((Counter) => new Counter());
console.log(counters.map((each) => each.tick() + each.onTick()), counters.map((each) => each.label));

interface Entry {
  id: number;
  note?: string;
  rank?: number;
}
const entries: Entry[] = [0, 1, 2, 3].map((id) => ({ id }));
entries[0].note = "first";
entries[0].rank = 1;
entries[1].rank = 2;
entries[1].note = undefined;
entries[1].note = "second" + entries.length;
entries[0].note += "!";
console.log(entries, entries.map((entry) => "note" in entry), JSON.stringify(entries));
console.log({ ...entries[1], ...{ id: 9, extra: true } }, { a: 1, ...{ b: 2 }, c: 3, ...{ a: 4 }, d: 5 });

let text = "";
const kept: string[] = [];
for (let turn = 0; turn < 300; turn++) {
  text += turn % 10;
  text += "-";
  if (turn % 97 === 0) kept.push(text, text.slice(1));
}
console.log(kept.map((each) => each.length), text.length, kept[2].slice(-6), text.slice(-6));
for (const value of [-7, -6, -1, 0, 5, 6, 2 ** 53 - 1, NaN, 7.5]) {
  console.log(Math.floor(value / 3), (value / 3) | 0, Math.floor(value / 4), ["a", "b", "c"][Math.floor(value / 2) - 1]);
}
