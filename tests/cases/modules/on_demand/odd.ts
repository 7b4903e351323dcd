import { isEven, label } from "./even.ts";

export function isOdd(n: number): boolean {
  return n !== 0 && isEven(n - 1);
}
try {
  console.log("odd", isOdd(3));
  console.log(label);
} catch (error: any) {
  console.log(error.message);
}
