export * from "./counter.ts";
export * as counter from "./counter.ts";
export interface Options { name: string }
export interface Shape {}
export default function (options: Options): string { return `hello ${options.name}`; }
