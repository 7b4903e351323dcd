// oracle: tsx
const log: unknown[] = [];
const note = <T>(value: T): T => (log.push(value), value);
const fails = (run: () => unknown): string => {
  try { return `gave ${run()}`; } catch (error) { return (error as Error).name; }
};

class Shape {
  static count = 0;
  static #made: string[] = [];
  static unit = new Shape("unit");
  static { var label = "block"; this.count += label.length; }
  #area = 1;
  sides: number | undefined;
  declare ghost: number;
  [note("computed")] = () => this.#area;
  constructor(public name: string, readonly scale = 2) { Shape.#made.push(name); }
  get area(): number { return this.#scaled; }
  set area(value: number) { this.#scaled = value; }
  get #scaled(): number { return this.#times(this.scale); }
  set #scaled(value: number) { this.#area = value; }
  #times(factor: number): number { return this.#area * factor; }
  static #list(): string { return this.#made.join(); }
  static list(): string { return Shape.#list(); }
  static owns(value: object): boolean[] { return [#area in value, #times in value]; }
  static poke(value: Shape): number { value.#scaled++; return value.#times(1); }
}

class Square extends Shape {
  corners = this.name.length;
  constructor(public side: number) {
    if (side < 0) (() => super("negative"))();
    else if (side > 0) super("square");
    if (side > 9) super("again");
  }
  get area(): number { return (() => super.area)() + 100; }
  set area(value: number) { super.area = value + 1; }
  static list(): string { return `[${super.list()}]`; }
}
class Plain extends Square { extra = new.target; }

const square = new Plain(3);
square.area = 4;
console.log(Object.keys(square), square.area, Shape.count, Square.list(), log, square.computed(), square.computed.name);
console.log(Shape.owns(square), Shape.owns({}), Shape.poke(square), fails(() => Shape.poke({} as Shape)));
console.log(new Square(-1).name, fails(() => new Square(0)), fails(() => new Square(10)), fails(() => (Shape as any)()));
console.log(Object.getOwnPropertyNames(Shape.prototype), Shape.length, Plain.length, Plain.name);

const mixin = (Base: any) => class extends Base { greet(): string { return `${super.greet()}!`; } };
console.log(new (mixin(class { greet(): string { return "hi"; } }))().greet(), fails(() => mixin(1)), fails(() => mixin(() => 1)));
console.log(Object.getPrototypeOf(class extends null {}.prototype));
class Replaced { constructor() { return { other: true } as any; } }
class Wrong extends Replaced { constructor() { try { super(); return 1 as any; } catch { console.log("not here"); } } }
console.log(new Replaced(), fails(() => new Wrong()));

function Legacy(this: any, x: number) { this.x = x; this.made = new.target === Legacy; return 1; }
console.log({ ...new (Legacy as any)(2) });

const key = Symbol("tag");
const literal = {
  __proto__: { inherited: () => "up" },
  b: 1, 2: "two", get a() { return super.inherited(); }, set a(_) {}, b: 3,
  [key]() {}, ["c" + 1]: () => {}, ...{ d: 4 }, e: class {}, 1.5: 0,
} as any;
console.log(Object.keys(literal), literal.a, literal.b, literal[key].name, literal.c1.name, literal.e.name);

// A computed key can name a private method, which does not exist yet.
{
  let callSecret: any;
  class Early {
    #secret() {
      return "secret";
    }
    [((callSecret = (it: Early) => it.#secret()), "key")] = 1;
  }
  console.log(callSecret(new Early()));
  try {
    class Impatient {
      get #name() {
        return "name";
      }
      [({} as any).#name] = 1;
    }
  } catch (error) {
    console.log((error as Error).name);
  }
}
