// Sloppy constructor functions, and the order of jobs after a CommonJS entry.
function Point(x, y) {
  this.x = x;
  if (y > 0) this.up = true;
  this.y = y;
}
console.log(new Point(1, 2), new Point(3, -4.5));

function Guarded(size) {
  this.first = size;
  this.fixed = size;
  this.watched = size;
  this.last = size;
}
Object.defineProperty(Guarded.prototype, "fixed", { value: "kept" });
Object.defineProperty(Guarded.prototype, "watched", {
  set(value) {
    console.log("before last:", this.first, this.last, value);
    if (value < 0) throw new RangeError("negative");
  },
});
const guarded = new Guarded(5);
console.log(guarded, guarded.fixed);
try {
  new Guarded(-1);
} catch (error) {
  console.log(error.message);
}

function Frozen() {
  this.before = 1;
  Object.freeze(this);
  this.before = 2;
  this.after = 3;
}
function Labelled(label) {
  Point.call(this, "wide", 1);
  this.label = label;
}
console.log(new Frozen(), new Labelled("a"));
Point.call(7, 1, 1);

setTimeout(() => console.log("timer"), 0);
Promise.resolve().then(() => console.log("microtask"));
process.nextTick(() => console.log("tick"));
