import { morph_terminal_exists } from "morph:runtime";
import { ReadStream } from "./input.ts";
import { WriteStream } from "./output.ts";

function isatty(descriptor: unknown): boolean {
  return typeof descriptor === "number" && descriptor === (descriptor | 0) && morph_terminal_exists(descriptor | 0);
}

/** @enumerable */
const tty = { isatty, ReadStream, WriteStream };

export default tty;
