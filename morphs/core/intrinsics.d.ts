/**
 * What a package's TypeScript can do that a program cannot. Each call is one NIR operation, or one
 * constant, and never a function value. Where a comment states a condition, the caller guarantees it.
 */
declare module "morph:intrinsics" {
  /**
   * Only as the initialiser of a module-level `const`: a symbol that is known at compile time. With a
   * description that starts with `#` it is a private name, which other modules may import.
   */
  export function wellKnownSymbol(description: string): symbol;

  export function argumentCount(): number;
  /** What the function was called on. A derived `@callable` class has no other way to see it. */
  export function receiver(): any;
  /** A fresh array of the arguments from a literal position on. It costs nothing where unreachable. */
  export function restArguments<T = unknown>(from: number): T[];
  export function call<R>(callee: (...values: any[]) => R, receiver: unknown, ...values: unknown[]): R;
  /** `values` is a fresh array without holes. */
  export function apply<R>(callee: (...values: any[]) => R, receiver: unknown, values: unknown[]): R;

  /** Any object, functions included. */
  export function isObject(value: unknown): value is object;
  export function isArray(value: unknown): value is any[];
  export function isTypedArray(value: unknown): boolean;
  /** Converts an object as a property key does, and leaves a primitive as it is. */
  export function toKey(value: unknown): PropertyKey;
  export function toNumeric(value: unknown): number | bigint;

  /** `prototype` is an object or `null`. */
  export function createObject(prototype: object | null): any;
  /** `value` is not `null` or `undefined`. */
  export function getPrototype(value: unknown): any;
  export function setPrototype(target: object, prototype: object | null): void;
  export function getOwn(target: unknown, key: PropertyKey): any;
  export function hasOwn(target: unknown, key: PropertyKey): boolean;
  /** `attributes` is a literal: 1 writable, 2 enumerable, 4 configurable. */
  export function define(target: object, key: PropertyKey, value: unknown, attributes: number): void;

  /** `list[index]`, for an integer with `0 <= index < list.length`. */
  export function elementAt<T>(list: ArrayLike<T>, index: number): T;
  /** `index in list`, on the same condition. Free for an array that analysis knows has no holes. */
  export function hasElement(list: ArrayLike<unknown>, index: number): boolean;
  /** `list[index] = value`, on the same condition. */
  export function storeElement<T>(list: ArrayLike<T>, index: number, value: T): void;
  /** The next three take true arrays. */
  export function append<T>(array: T[], value: T): void;
  /** `0 <= from <= to <= source.length`. Holes are copied. */
  export function appendRange<T>(array: T[], source: readonly T[], from: number, to: number): void;
  /** As `pop` does: an empty array gives `undefined`, and throws if it is frozen. */
  export function removeLast<T>(array: T[]): T | undefined;
  /**
   * `elementType` is a literal index into Int8, Uint8, Uint8Clamped, Int16, Uint16, Int32, Uint32,
   * Float32, Float64, Float16, BigInt64, BigUint64. `prototype` is a package's own. The range lies within `bytes`, which `buffer`
   * wraps. Reading `length` from the view gives its length, whatever its prototype says.
   */
  export function createTypedArray(
    elementType: number,
    prototype: object,
    buffer: object,
    bytes: unknown,
    byteOffset: number,
    length: number,
  ): any;

  /** For an integer with `0 <= index < text.length`. */
  export function codeUnit(text: string, index: number): number;

  /** Tells analysis that the runtime now holds `value` for `holder`, in a literal compartment. */
  export function keep(holder: object, compartment: string, value: unknown): void;
  /** `value`, which a runtime symbol just returned, typed as what was kept in that compartment. */
  export function kept<T>(holder: object, compartment: string, value: unknown): T;

  export function floor(value: number): number;
  export function ceil(value: number): number;
  export function trunc(value: number): number;
  export function abs(value: number): number;
  export function sqrt(value: number): number;
  export function fround(value: number): number;
  export function clz32(value: number): number;
  export function min(left: number, right: number): number;
  export function max(left: number, right: number): number;
  export function imul(left: number, right: number): number;
}
