// oracle: tsx
const offset = 10;
enum Color { Red, Green = 5, Blue, Both = Green | Blue, Late = offset + 1, Name = "n", Negative = -1 }
enum Color { More = Red + 20 }
const enum Flag { A = 1 << 3 }
declare enum Ambient { X }
declare const absent: number | undefined;
console.log(Color, Flag.A, Color[Color.Blue], typeof absent);

namespace Outer.Inner { export const depth = 2; }
namespace Outer {
  export let count = 0, unset: number;
  export const { a, b } = { a: 1, b: 2 };
  const hidden = 5;
  export function bump(): number { return ++count + hidden + Inner.depth; }
  export class Item { id = bump(); }
  export enum Kind { One = 1 }
  export interface Shape {}
  export namespace Inner { export const more = count; }
}
namespace Outer { export const twice = (): number => bump() * Kind.One; }
namespace OnlyTypes { export type T = number; }
function merged(): number { return merged.extra; }
namespace merged { export const extra = 3; }
console.log(new Outer.Item().id, Outer.twice(), Outer.count, Object.keys(Outer), Outer.Inner, merged());

function pick(value: string): string;
function pick(value: number): number;
function pick(this: void, value: unknown, unused?: number): unknown { return value; }
abstract class Base { abstract size: number; abstract area(): number; [name: string]: unknown; }
let cast = <number>1;
(cast as number)++;
cast! += pick(1) satisfies number;
console.log(pick.length, cast, Object.keys(new (Base as any)()));
