import { requireSignal } from "../errors/arguments.ts";
import { Interface as BaseInterface, optionsOf } from "./interface.ts";
import { emitKeypressEvents } from "./keys.ts";
import { promises } from "./promises.ts";
import { clearLine, clearScreenDown, cursorTo, moveCursor } from "./screen.ts";

export class Interface extends BaseInterface {
  constructor(input: unknown, output?: unknown, completer?: unknown, terminal?: unknown) {
    super(optionsOf(input, output, completer, terminal));
  }

  /** The callback may stand in for the options. */
  question(query: unknown, options: any, callback?: unknown): void {
    const answer = typeof options === "function" ? options : callback;
    const signal = typeof options === "function" ? undefined : requireSignal(options?.signal, "options.signal");
    if (signal?.aborted || typeof answer !== "function") return;
    const withdraw = BaseInterface.ask(this, `${query}`, (line: string): void => {
      signal?.removeEventListener("abort", withdraw);
      answer(line);
    });
    signal?.addEventListener("abort", withdraw, { once: true });
  }
}

/** @enumerable */
const readline = {
  Interface,
  clearLine,
  clearScreenDown,

  createInterface(input: unknown, output?: unknown, completer?: unknown, terminal?: unknown): Interface {
    return new Interface(input, output, completer, terminal);
  },

  cursorTo,
  emitKeypressEvents,
  moveCursor,
  promises,
};

export default readline;
