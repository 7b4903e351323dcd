import { pong } from "./pong.ts";
export const limit = 1;
export function ping(n: number): string { return n < limit ? "ping" : pong(n - 1); }
export function label(): string { return "hoisted"; }
