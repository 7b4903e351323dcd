// The entries of folders.

import { append, codeUnit, elementAt } from "morph:intrinsics";
import { morph_file_figure, morph_folder_list } from "morph:runtime";
import { asyncDispose, asyncIterator, dispose } from "../../../core/features/symbol/symbol.ts";
import { UTF8 } from "../buffer/encodings.ts";
import { codedError } from "../errors/coded.ts";
import { normalize } from "../path/posix.ts";
import {
  type Path,
  checked,
  pathText,
  present,
  presentRaw,
  rawEncoding,
  requirePath,
  resultEncoding,
  settings,
} from "./arguments.ts";
import { callBack, promised } from "./completion.ts";
import { constants } from "./constants.ts";
import { isFolder } from "./names.ts";
import { Typed } from "./stats.ts";

/** The runtime gives each type as a mode's bits, shifted down by this much. */
const TYPE_SHIFT = 12;

export class Dirent extends Typed {
  name: any;
  parentPath: any;

  constructor(name: unknown, format: number, parentPath: unknown) {
    super(format);
    this.name = name;
    this.parentPath = parentPath;
  }
}

/** Calls `visit` with each name, in order, and its `S_IFMT` bits. */
export function eachEntry(
  folder: Path,
  encoding: number,
  syscall: string,
  visit: (name: string, format: number) => void,
): void {
  const names = morph_folder_list(folder, encoding);
  if (names.length === 0) checked(morph_file_figure(0), syscall, syscall === "opendir" ? undefined : folder);
  const types = elementAt(names, names.length - 1);
  for (let index = 0; index < types.length; index++)
    visit(elementAt(names, index), codeUnit(types, index) << TYPE_SHIFT);
}

/** One level after another. Only a list of plain names follows links. */
function listDeeply(root: string, encoding: number, hasTypes: unknown, syscall: string): any[] {
  const entries: unknown[] = [];
  const pending = [""];
  for (let next = 0; next < pending.length; next++) {
    const below = elementAt(pending, next);
    const folder = below === "" ? root : normalize(`${root}/${below}`);
    eachEntry(folder, UTF8, syscall, (name: string, format: number): void => {
      const path = below === "" ? name : `${below}/${name}`;
      append(entries, hasTypes ? new Dirent(present(name, encoding), format, folder) : present(path, encoding));
      const follows = !hasTypes && format === constants.S_IFLNK;
      if (format === constants.S_IFDIR || (follows && isFolder(`${folder}/${name}`, true))) append(pending, path);
    });
  }
  return entries;
}

function list(path: unknown, options: unknown, hasTypes: unknown, syscall: string): any[] {
  const encoding = resultEncoding(options, UTF8);
  const folder = requirePath(path);
  if (settings(options)?.recursive) return listDeeply(pathText(folder), encoding, hasTypes, syscall);
  const entries: unknown[] = [];
  eachEntry(folder, rawEncoding(encoding), syscall, (raw: string, format: number): void => {
    const name = presentRaw(raw, encoding);
    append(entries, hasTypes ? new Dirent(name, format, folder) : name);
  });
  return entries;
}

export function readdirSync(path: unknown, options?: unknown): any[] {
  return list(path, options, settings(options)?.withFileTypes, "scandir");
}

/** The entries are read when it is opened. */
export class Dir {
  readonly #path: unknown;
  /** The next one last. `undefined` once it is closed. */
  #entries: Dirent[] | undefined;

  constructor(path: unknown, entries: Dirent[]) {
    this.#path = path;
    this.#entries = entries.reverse();
  }

  #open(): Dirent[] {
    if (this.#entries === undefined) throw codedError("ERR_DIR_CLOSED", "Directory handle was closed");
    return this.#entries;
  }

  get path(): unknown {
    return this.#path;
  }

  readSync(): Dirent | null {
    return this.#open().pop() ?? null;
  }

  read(callback?: unknown): Promise<Dirent | null> | void {
    const read = (): Dirent | null => this.readSync();
    return callback === undefined ? promised(read) : callBack(callback, read);
  }

  closeSync(): void {
    this.#open();
    this.#entries = undefined;
  }

  close(callback?: unknown): Promise<void> | void {
    const close = (): void => this.closeSync();
    return callback === undefined ? promised(close) : callBack(callback, close);
  }

  async *[asyncIterator](): AsyncGenerator<Dirent> {
    try {
      for (let entry = this.readSync(); entry !== null; entry = this.readSync()) yield entry;
    } finally {
      this.#entries = undefined;
    }
  }

  [dispose](): void {
    this.#entries = undefined;
  }

  async [asyncDispose](): Promise<void> {
    this.#entries = undefined;
  }
}

export function opendirSync(path: unknown, options?: unknown): Dir {
  return new Dir(path, list(path, options, true, "opendir"));
}
