// Turns what a terminal sends into `keypress` events.
/** @sharedFile */

import { wellKnownSymbol } from "morph:intrinsics";
import { StringDecoder } from "../string_decoder/string_decoder.ts";
import { clearTimeout, setTimeout } from "../timers/timeouts.ts";

export interface Key {
  sequence: string;
  name: string | undefined;
  ctrl: boolean;
  meta: boolean;
  shift: boolean;
  code?: string;
}

const ESCAPE = "\x1b";
/** How many milliseconds an escape waits for the rest of a sequence. */
const ESCAPE_TIMEOUT = 500;

/** The keys whose sequences end in a letter, and those that end in a number and a tilde. */
const LETTERED = "A up,B down,C right,D left,E clear,F end,H home,P f1,Q f2,R f3,S f4,Z tab";
const NUMBERED =
  "1 home,2 insert,3 delete,4 end,5 pageup,6 pagedown,7 home,8 end,11 f1,12 f2,13 f3,14 f4,15 f5,17 f6,18 f7," +
  "19 f8,20 f9,21 f10,23 f11,24 f12,200 paste-start,201 paste-end";

const decodesKeys: any = wellKnownSymbol("keypress-decoder");

function lookUp(table: string, code: string): string {
  const row = table.split(",").find((entry: string): boolean => entry.startsWith(`${code} `));
  return row?.slice(code.length + 1) ?? "undefined";
}

function readSequence(key: Key, introducer: string, parameters: string, last: string): void {
  const [number, modifiers] = parameters.split(";");
  const isNumbered = last === "~";
  const bits = (+(modifiers ?? (isNumbered ? 1 : number)) || 1) - 1;
  key.name = isNumbered ? lookUp(NUMBERED, number) : lookUp(LETTERED, last);
  key.ctrl = (bits & 4) !== 0;
  key.meta = (bits & 10) !== 0;
  key.shift = (bits & 1) !== 0 || last === "Z";
  key.code = introducer + (isNumbered ? number : "") + last;
}

function readCharacter(key: Key, character: string): void {
  key.meta = key.sequence.startsWith(ESCAPE);
  if (character === "\r") key.name = "return";
  else if (character === "\n") key.name = "enter";
  else if (character === "\t") key.name = "tab";
  else if (character === "\b" || character === "\x7f") key.name = "backspace";
  else if (character === ESCAPE) key.name = "escape";
  else if (character === " ") key.name = "space";
  else if (character <= "\x1a") {
    key.name = String.fromCharCode(character.charCodeAt(0) + 0x60);
    key.ctrl = true;
  } else if (character < "\x7f") {
    const isLetter = character.toLowerCase() !== character.toUpperCase();
    if (isLetter || (character >= "0" && character <= "9")) key.name = character.toLowerCase();
    key.shift = isLetter && character < "a";
  }
}

function isWithin(text: string, index: number, low: string, high: string): boolean {
  return index < text.length && text[index] >= low && text[index] <= high;
}

/** The key at `start`, or `undefined` if more text may yet complete it. */
function keyAt(text: string, start: number, isFinal: boolean): Key | undefined {
  const key: Key = { sequence: "", name: undefined, ctrl: false, meta: false, shift: false };
  const isEscaped = text[start] === ESCAPE;
  if (isEscaped && start + 1 === text.length && !isFinal) return undefined;
  const first = isEscaped && start + 1 < text.length ? start + 1 : start;
  if (first > start && (text[first] === "[" || text[first] === "O")) {
    let last = first + 1;
    while (isWithin(text, last, "0", "?")) last++;
    if (last === text.length && !isFinal) return undefined;
    key.sequence = text.slice(start, last + 1);
    readSequence(key, text[first], text.slice(first + 1, last), text.charAt(last));
  } else {
    const character = String.fromCodePoint(text.codePointAt(first)!);
    key.sequence = text.slice(start, first) + character;
    readCharacter(key, character);
  }
  return key;
}

export function emitKeypressEvents(stream: any, owner?: any): void {
  if (stream[decodesKeys]) return;
  stream[decodesKeys] = true;
  const decoder = new StringDecoder();
  let unfinished = "";
  let timer: unknown;

  const emitKeys = (text: string, isFinal: boolean): void => {
    clearTimeout(timer);
    let start = 0;
    for (let key; start < text.length && (key = keyAt(text, start, isFinal)) !== undefined;) {
      start += key.sequence.length;
      stream.emit("keypress", key.sequence.startsWith(ESCAPE) ? undefined : key.sequence, key);
    }
    unfinished = text.slice(start);
    if (unfinished === "") return;
    timer = setTimeout((): void => emitKeys(unfinished, true), owner?.escapeCodeTimeout ?? ESCAPE_TIMEOUT);
  };

  // The stream is read only while something listens for keys.
  const onData = (chunk: unknown): void => {
    if (stream.listenerCount("keypress") > 0) return emitKeys(unfinished + decoder.write(chunk), false);
    stream.removeListener("data", onData);
    stream.on("newListener", onNewListener);
  };
  const onNewListener = (type: unknown): void => {
    if (type !== "keypress") return;
    stream.removeListener("newListener", onNewListener);
    stream.on("data", onData);
  };
  if (stream.listenerCount("keypress") > 0) stream.on("data", onData);
  else stream.on("newListener", onNewListener);
}
