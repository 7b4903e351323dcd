// Editing a line on a terminal. The text, the cursor and the history are the interface's own fields.
/** @sharedFile */

import { ceil, floor, max, min } from "morph:intrinsics";
import { morph_text_width } from "morph:runtime";
import { stripVTControlCharacters } from "../util/text.ts";
import type { Interface } from "./interface.ts";
import type { Key } from "./keys.ts";
import { CLEAR_DOWN, moveCode, placeCode } from "./screen.ts";

export interface Position {
  rows: number;
  cols: number;
}

/** Where the cursor is once the text is written. */
export function positionAfter(text: string, columns: number): Position {
  const widths = stripVTControlCharacters(text)
    .split("\n")
    .map((line: string): number => morph_text_width(line));
  const last = widths.pop()!;
  const above = widths.reduce((rows: number, width: number): number => rows + (ceil(width / columns) || 1), 0);
  return { cols: last % columns, rows: above + floor(last / columns) };
}

function isWordCharacter(character: string): boolean {
  return character.toLowerCase() !== character.toUpperCase() || "0123456789_".includes(character);
}

export class Editor {
  readonly #owner: Interface;
  readonly #finish: (line: string) => void;
  /** How many rows below the prompt's first the cursor is. */
  #row: number = 0;
  /** Into the history, or -1 on a line of its own. */
  #recalled: number = -1;
  /** What was typed before the history was entered, which entries must start with. */
  #sought: string | undefined;
  #killed: string = "";
  #previous: string | undefined;

  constructor(owner: Interface, finish: (line: string) => void) {
    this.#owner = owner;
    this.#finish = finish;
  }

  #send(text: string): void {
    if (text !== "") this.#owner.output?.write(text);
  }

  redraw(): void {
    const owner = this.#owner;
    const text = owner.getPrompt() + owner.line;
    const end = positionAfter(text, owner.columns);
    const cursor = owner.getCursorPos();
    // At the right edge, a terminal wraps only once another character comes.
    const wrap = end.cols === 0 ? " " : "";
    const back = placeCode(cursor.cols) + moveCode(0, cursor.rows - end.rows);
    this.#send(moveCode(0, -this.#row) + placeCode(0) + CLEAR_DOWN + text + wrap + back);
    this.#row = cursor.rows;
  }

  #moveTo(cursor: number): void {
    const owner = this.#owner;
    const before = owner.getCursorPos();
    owner.cursor = cursor;
    const after = owner.getCursorPos();
    if (before.rows === after.rows) this.#send(moveCode(after.cols - before.cols, 0));
    else this.redraw();
  }

  #replace(from: number, to: number, text: string): void {
    const owner = this.#owner;
    if (from === to && text === "") return;
    const isAppended = from === owner.line.length;
    owner.line = owner.line.slice(0, from) + text + owner.line.slice(to);
    owner.cursor = from + text.length;
    if (isAppended && owner.getCursorPos().rows === this.#row) this.#send(text);
    else this.redraw();
  }

  #kill(from: number, to: number): void {
    this.#killed = this.#owner.line.slice(from, to) || this.#killed;
    this.#replace(from, to, "");
  }

  /** The position one character away, or one word. */
  #step(direction: number, isWord: boolean): number {
    const { line, cursor } = this.#owner;
    const characters = direction < 0 ? [...line.slice(0, cursor)].reverse() : [...line.slice(cursor)];
    let count = 0;
    const skip = (test: (character: string) => boolean): void => {
      while (count < characters.length && test(characters[count])) count++;
    };
    if (isWord) {
      if (direction < 0) skip((character: string): boolean => character === " ");
      const kind = count < characters.length && isWordCharacter(characters[count]);
      skip((character: string): boolean => character !== " " && isWordCharacter(character) === kind);
      if (direction > 0) skip((character: string): boolean => character === " ");
    }
    return cursor + direction * characters.slice(0, isWord ? count : 1).join("").length;
  }

  #recall(direction: number): void {
    const { history, line, cursor } = this.#owner;
    const sought = (this.#sought ??= line.slice(0, cursor));
    let index = this.#recalled + direction;
    while (index >= 0 && index < history.length && (!history[index].startsWith(sought) || history[index] === line)) {
      index += direction;
    }
    this.#recalled = min(max(index, -1), history.length);
    this.#replace(0, line.length, history[index] ?? sought);
  }

  #remember(line: string): void {
    const owner = this.#owner;
    const { history } = owner;
    if (line.trim() === "" || owner.historySize === 0) return;
    if (history[0] !== line) {
      const earlier = owner.removeHistoryDuplicates ? history.indexOf(line) : -1;
      if (earlier >= 0) history.splice(earlier, 1);
      if (history.unshift(line) > owner.historySize) history.pop();
    }
    owner.emit("history", history);
  }

  /** Leaves the line on the screen, and starts an empty one below. */
  leaveLine(): void {
    this.#moveTo(this.#owner.line.length);
    this.#send("\r\n");
    this.#owner.line = "";
    this.#owner.cursor = 0;
    this.#row = 0;
    this.#recalled = -1;
  }

  #submit(): void {
    const { line } = this.#owner;
    this.#remember(line);
    this.leaveLine();
    this.#finish(line);
  }

  #offer([choices, typed]: [string[], string], lists: boolean): void {
    const { line, cursor } = this.#owner;
    const names = choices.filter((choice: string): boolean => choice !== "");
    if (names.length === 0) return;
    let shared = names[0];
    while (!names.every((name: string): boolean => name.startsWith(shared))) shared = shared.slice(0, -1);
    if (shared.length > typed.length) return this.#replace(max(cursor - typed.length, 0), cursor, shared);
    if (!lists) return;
    const width = names.reduce((widest: number, name: string): number => max(widest, morph_text_width(name)), 0) + 2;
    const perRow = this.#owner.columns === Infinity ? 1 : floor(this.#owner.columns / width) || 1;
    const cells = names.map((name: string, index: number): string => {
      return (index + 1) % perRow === 0 || index + 1 === names.length ? `${name}\r\n` : name.padEnd(width);
    });
    this.#moveTo(line.length);
    this.#send(`\r\n${cells.join("")}\r\n`);
    this.#owner.cursor = cursor;
    this.#row = 0;
    this.redraw();
  }

  /** The completer gives its result, a promise of it, or takes a callback. */
  #complete(lists: boolean): void {
    const { completer, line, cursor } = this.#owner;
    const offer = (result: any): void => this.#offer(result, lists);
    const fail = (error: unknown): void => this.#send(`Tab completion error: ${error}`);
    const typed = line.slice(0, cursor);
    if (completer.length === 2)
      return completer(typed, (error: unknown, it: unknown) => (error ? fail(error) : offer(it)));
    const result = completer(typed);
    if (typeof result?.then === "function") result.then(offer, fail);
    else offer(result);
  }

  /** Most control keys are other names for a key of their own. */
  #pressControl(name: string | undefined): void {
    const owner = this.#owner;
    const { line, cursor } = owner;
    if (name === "c" && owner.listenerCount("SIGINT") > 0) owner.emit("SIGINT");
    else if (name === "c" || (name === "d" && line === "")) owner.close();
    else if (name === "u") this.#kill(0, cursor);
    else if (name === "k") this.#kill(cursor, line.length);
    else if (name === "w" || name === "backspace") this.#replace(this.#step(-1, true), cursor, "");
    else if (name === "y") this.#replace(cursor, cursor, this.#killed);
    else if (name === "z") owner.emit("SIGTSTP");
    else if (name === "l") {
      this.#send(placeCode(0, 0) + CLEAR_DOWN);
      this.#row = 0;
      this.redraw();
    } else if (name === "left" || name === "right" || name === "delete") this.#pressNamed(name, true);
    else if (name?.length === 1) {
      const others = ["home", "left", "delete", "end", "right", "backspace", "down", "up"];
      this.#pressNamed(others["abdefhnp".indexOf(name)], false);
    }
  }

  /** Tells whether the key has a meaning of its own. */
  #pressNamed(name: string | undefined, isWord: boolean): boolean {
    const { line, cursor } = this.#owner;
    if (name === "left" || name === "right") this.#moveTo(this.#step(name === "left" ? -1 : 1, isWord));
    else if (name === "backspace") this.#replace(this.#step(-1, isWord), cursor, "");
    else if (name === "delete") this.#replace(cursor, this.#step(1, isWord), "");
    else if (name === "home" || name === "end") this.#moveTo(name === "home" ? 0 : line.length);
    else if (name === "up" || name === "down") this.#recall(name === "up" ? 1 : -1);
    else return false;
    return true;
  }

  press(text: unknown, key: Partial<Key> | undefined): void {
    const name = key?.name;
    const previous = this.#previous;
    this.#previous = name;
    if (name !== "up" && name !== "down" && !(key?.ctrl && (name === "p" || name === "n"))) this.#sought = undefined;
    if (key?.ctrl) return this.#pressControl(name);
    if (key?.meta)
      return void this.#pressNamed(
        name === "b" ? "left" : name === "f" ? "right" : name === "d" ? "delete" : name,
        true,
      );
    if (name === "enter" && previous === "return") return;
    if (name === "return" || name === "enter") return this.#submit();
    if (name === "tab" && typeof this.#owner.completer === "function") return this.#complete(previous === "tab");
    if (this.#pressNamed(name, false) || typeof text !== "string") return;
    text
      .replaceAll("\r\n", "\n")
      .split("\n")
      .forEach((part: string, index: number): void => {
        if (index > 0) this.#submit();
        this.#replace(this.#owner.cursor, this.#owner.cursor, part);
      });
  }
}
