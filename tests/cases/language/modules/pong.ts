import { label, limit, ping } from "./ping.ts";
export function pong(n: number): string { return n < limit ? "pong" : ping(n - 1); }
try { console.log(label(), limit); } catch (error) { console.log(label(), (error as Error).name); }
