export function bare(value): void {}
export function noResult() { return 1; }
export function anything(value: any): void {}
export function generic<T>(id: T): void {}
export function waits(promise: Promise<number>): void {}
export class Box { map: Map<string, number> = new Map(); }
interface Endless { next?: Endless }
export function walk(list: Endless): void {}
export function fine(text: string): void {}
