export { requireFunction } from "../errors/arguments.ts";
export { withCode, wrongType } from "../errors/coded.ts";
