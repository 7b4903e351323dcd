function add<T extends number>(this: void, left: T, right?: number): number {
  interface Unused {}
  const sum: number = (left as number) + right!;
  return sum satisfies number; // ünïcode
}
abstract class Shape<T> implements Iterable<T> {
  private readonly sides?: number = 3;
  abstract area(): number;
  public static async *[Symbol.asyncIterator]<U>() {}
  get name(): string {
    return "shape";
  }
  *[Symbol.iterator]() {}
}
const literal = { method(a: string) {}, arrow: async (b = 1) => b };
console.log(`${add}`);
console.log(String(Shape));
console.log(Shape[Symbol.asyncIterator].toString(), "" + literal.method, literal.arrow.toString());
console.log(String(Object.getOwnPropertyDescriptor(Shape.prototype, "name")!.get));
console.log(String(Math.max), String(add.bind(undefined)), Function.prototype.toString.call(new Proxy(add, {})));
