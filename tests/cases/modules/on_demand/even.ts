import { isOdd } from "./odd.ts";
import { log } from "./shared.ts";

log("even");
export function isEven(n: number): boolean {
  return n === 0 || isOdd(n - 1);
}
export const label = "even";
