import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { requireInteger, requireSignal } from "../errors/arguments.ts";
import { abortError } from "../errors/coded.ts";
import { enqueueTick } from "../timers/loop.ts";
import { Interface as BaseInterface, optionsOf } from "./interface.ts";
import { CLEAR_DOWN, clearCode, moveCode, placeCode } from "./screen.ts";

class Interface extends BaseInterface {
  constructor(input: unknown, output?: unknown, completer?: unknown, terminal?: unknown) {
    super(optionsOf(input, output, completer, terminal));
  }

  question(query: unknown, options?: any): Promise<string> {
    return new Promise((resolve: Callback, reject: Callback): void => {
      const signal = requireSignal(options?.signal, "options.signal");
      if (signal?.aborted) throw abortError(signal.reason);
      const abort = (): void => {
        withdraw();
        reject(abortError(signal.reason));
      };
      const withdraw = BaseInterface.ask(this, `${query}`, (line: string): void => {
        signal?.removeEventListener("abort", abort);
        resolve(line);
      });
      signal?.addEventListener("abort", abort, { once: true });
    });
  }
}

/** Collects changes to a terminal, to send them at once. */
class Readline {
  readonly #stream: any;
  readonly #commitsAlone: boolean;
  #pending: string = "";

  constructor(stream: unknown, options?: any) {
    this.#stream = stream;
    this.#commitsAlone = !!options?.autoCommit;
  }

  #add(code: string): this {
    if (!this.#commitsAlone) this.#pending += code;
    else if (code !== "") enqueueTick((): void => void this.#stream.write(code));
    return this;
  }

  cursorTo(column: unknown, row?: unknown): this {
    const checkedRow = row === undefined || row === null ? undefined : requireInteger(row, "y");
    return this.#add(placeCode(requireInteger(column, "x"), checkedRow));
  }

  moveCursor(across: unknown, down: unknown): this {
    return this.#add(moveCode(requireInteger(across, "dx"), requireInteger(down, "dy")));
  }

  clearLine(direction: unknown): this {
    return this.#add(clearCode(requireInteger(direction, "dir", -1, 1)));
  }

  clearScreenDown(): this {
    return this.#add(CLEAR_DOWN);
  }

  commit(): Promise<unknown> {
    const codes = this.#pending;
    this.#pending = "";
    return new Promise((resolve: Callback): void => void this.#stream.write(codes, resolve));
  }

  rollback(): this {
    this.#pending = "";
    return this;
  }
}

/** @enumerable */
export const promises = {
  Interface,
  Readline,

  createInterface(input: unknown, output?: unknown, completer?: unknown, terminal?: unknown): Interface {
    return new Interface(input, output, completer, terminal);
  },
};

export default promises;
