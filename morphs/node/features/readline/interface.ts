/** What the interfaces of `readline` and `readline/promises` share. @sharedFile */

import { codeUnit, elementAt, isObject } from "morph:intrinsics";
import { morph_clock_steady, morph_lines_split } from "morph:runtime";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { asyncIterator, dispose } from "../../../core/features/symbol/symbol.ts";
import { EventEmitter } from "../emitter/emitter.ts";
import { requireSignal } from "../errors/arguments.ts";
import { codedError, wrongValue } from "../errors/coded.ts";
import { StringDecoder } from "../string_decoder/string_decoder.ts";
import { enqueueTick } from "../timers/loop.ts";
import { Editor, type Position, positionAfter } from "./editor.ts";
import { type Key, emitKeypressEvents } from "./keys.ts";
import { LineIterator } from "./lines.ts";

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const MIN_CRLF_DELAY = 100;
const HISTORY_SIZE = 30;

/** The older form passes the options one by one. */
export function optionsOf(input: any, output: unknown, completer: unknown, terminal: unknown): any {
  return isObject(input) && (input as any).input !== undefined ? input : { input, output, completer, terminal };
}

export class Interface extends EventEmitter {
  input: any;
  output: any;
  completer: any;
  terminal: boolean;
  crlfDelay: number;
  escapeCodeTimeout: unknown;
  history: string[];
  historySize: number;
  removeHistoryDuplicates: boolean;
  line: string = "";
  cursor: number = 0;
  paused: boolean = false;
  closed: boolean = false;

  #prompt: string;
  #question: { answer: Callback; prompt: string } | undefined;
  readonly #decoder: StringDecoder = new StringDecoder();
  /** What has come since the last line break, unless an editor holds it. */
  #unfinished: string = "";
  /** When a chunk ended in a carriage return, whose line feed may follow. */
  #returnedAt: number | undefined;
  #editor: Editor | undefined;
  #iterator: LineIterator | undefined;
  /** Takes its listeners off the streams. */
  #detach: () => void;

  constructor(options: any) {
    super();
    const { input, output, completer, terminal } = options;
    if (completer !== undefined && typeof completer !== "function") throw wrongValue("completer", completer);
    this.input = input;
    this.output = output;
    this.completer = completer;
    this.terminal = !!(terminal ?? output?.isTTY);
    this.crlfDelay = options.crlfDelay > MIN_CRLF_DELAY ? options.crlfDelay : MIN_CRLF_DELAY;
    this.escapeCodeTimeout = options.escapeCodeTimeout;
    this.history = options.history ?? [];
    this.historySize = options.historySize ?? HISTORY_SIZE;
    this.removeHistoryDuplicates = !!options.removeHistoryDuplicates;
    this.#prompt = options.prompt ?? "> ";
    this.#detach = (terminal ?? output?.isTTY) ? this.#attachToKeys(input, output) : this.#attachToData(input);
    input.on("error", (error: unknown): unknown => this.closed || this.emit("error", error));
    const signal = requireSignal(options.signal, "options.signal");
    if (signal?.aborted) enqueueTick((): void => this.close());
    else signal?.addEventListener("abort", (): void => this.close(), { once: true });
    input.resume();
  }

  #attachToData(input: any): () => void {
    const onData = (chunk: unknown): void => this.#receive(this.#decoder.write(chunk));
    const onEnd = (): void => {
      const rest = this.#unfinished + this.#decoder.end();
      if (rest !== "") this.emit("line", rest);
      this.close();
    };
    input.on("data", onData);
    input.on("end", onEnd);
    return (): void => {
      input.removeListener("data", onData);
      input.removeListener("end", onEnd);
    };
  }

  #attachToKeys(input: any, output: any): () => void {
    const editor = new Editor(this, (line: string): void => this.#finishLine(line));
    const onKey = (text: unknown, key: Key): void => editor.press(text, key);
    const onResize = (): void => editor.redraw();
    const onEnd = (): void => {
      if (this.line !== "") this.emit("line", this.line);
      this.close();
    };
    this.#editor = editor;
    emitKeypressEvents(input, this);
    input.on("keypress", onKey);
    input.on("end", onEnd);
    output?.on("resize", onResize);
    input.setRawMode?.(true);
    return (): void => {
      input.setRawMode?.(false);
      input.removeListener("keypress", onKey);
      input.removeListener("end", onEnd);
      output?.removeListener("resize", onResize);
    };
  }

  #receive(text: string): void {
    if (text === "") return;
    const returnedAt = this.#returnedAt;
    const endsPair =
      returnedAt !== undefined &&
      codeUnit(text, 0) === LINE_FEED &&
      morph_clock_steady() - returnedAt <= this.crlfDelay;
    this.#returnedAt = codeUnit(text, text.length - 1) === CARRIAGE_RETURN ? morph_clock_steady() : undefined;
    const lines = morph_lines_split(text);
    const first = endsPair ? 1 : 0;
    const last = lines.length - 1;
    const start = this.#unfinished;
    this.#unfinished = first === last ? start + elementAt(lines, last) : elementAt(lines, last);
    for (let index = first; index < last; index++) {
      this.#finishLine(index === first ? start + elementAt(lines, index) : elementAt(lines, index));
    }
  }

  #finishLine(line: string): void {
    const question = this.#question;
    if (question === undefined) return void this.emit("line", line);
    this.#question = undefined;
    this.#prompt = question.prompt;
    question.answer(line);
  }

  #requireOpen(): void {
    if (this.closed) throw codedError("ERR_USE_AFTER_CLOSE", "readline was closed");
  }

  /** While one question is open, another only repeats it. Gives what withdraws it. */
  static ask(owner: Interface, query: string, answer: Callback): () => void {
    owner.#requireOpen();
    const question = { answer, prompt: owner.#prompt };
    if (owner.#question === undefined) {
      owner.#question = question;
      owner.#prompt = query;
    }
    owner.prompt();
    return (): void => {
      if (owner.#question !== question) return;
      owner.#question = undefined;
      owner.#prompt = question.prompt;
      owner.clearLine();
    };
  }

  get columns(): number {
    return this.output?.columns || Infinity;
  }

  getPrompt(): string {
    return this.#prompt;
  }

  setPrompt(prompt: string): void {
    this.#prompt = prompt;
  }

  prompt(keepsCursor?: unknown): void {
    if (this.paused) this.resume();
    if (this.#editor === undefined) return void this.output?.write(this.#prompt);
    if (!keepsCursor) this.cursor = 0;
    this.#editor.redraw();
  }

  getCursorPos(): Position {
    return positionAfter(this.#prompt + this.line.slice(0, this.cursor), this.columns);
  }

  clearLine(): void {
    if (this.#editor === undefined) this.output?.write("\r\n");
    else this.#editor.leaveLine();
  }

  write(data: unknown, key?: Key): void {
    this.#requireOpen();
    if (this.paused) this.resume();
    if (this.#editor !== undefined) this.#editor.press(data, key);
    else if (data !== undefined) this.#receive(this.#decoder.write(data));
  }

  pause(): this | undefined {
    this.#requireOpen();
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit("pause");
    return this;
  }

  resume(): this | undefined {
    this.#requireOpen();
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit("resume");
    return this;
  }

  close(): void {
    if (this.closed) return;
    this.pause();
    this.#detach();
    this.closed = true;
    this.emit("close");
  }

  [dispose](): void {
    this.close();
  }

  [asyncIterator](): LineIterator {
    return (this.#iterator ??= new LineIterator(this));
  }
}
