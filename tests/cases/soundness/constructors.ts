// Constructors that do not run the way that their objects' layout expects.

function Point(this: any, x: number) {
  this.x = x;
  this.label = "at " + x;
}
const point = new (Point as any)(1);
Point.call(point, 2);
console.log(point);

class Base {
  first = 1;
}
class Derived extends Base {
  second = 2;
  text = "t" + this.second;
}
console.log(Reflect.construct(Base, [], Derived), new Derived());

let shared: object | undefined;
class Returning {
  constructor() {
    if (shared) return shared;
  }
}
class Stamped extends Returning {
  stamp: unknown;
  constructor(n: number) {
    super();
    console.log(this.stamp);
    this.stamp = "n" + n;
  }
}
shared = new Stamped(1);
console.log(new Stamped(2) === shared, shared);

class Early {
  a: number;
  b: number;
  constructor(n: number) {
    this.a = n;
    try {
      if (n > 1) throw new Error("skip");
      this.b = n;
    } catch {}
  }
}
console.log(new Early(1), new Early(2));

class Before {
  before = 1;
}
class After {
  after = "x";
}
class Moved extends Before {
  own = 2;
}
console.log(new Moved());
Object.setPrototypeOf(Moved, After);
console.log(new Moved());

class Defaulted {
  constructor() {
    (this as any).size = 1;
  }
}
class Further extends Defaulted {}
(Defaulted.prototype as any).size = 0;
Object.freeze(Defaulted.prototype);
try {
  console.log(new Further());
} catch (error) {
  console.log((error as Error).message);
}
