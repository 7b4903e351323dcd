/** `fs.watch`. All watchers share one queue of the system's. @sharedFile */

import { morph_watch_add, morph_watch_open, morph_watch_read, morph_watch_remove } from "morph:runtime";
import { UTF8 } from "../buffer/encodings.ts";
import { EventEmitter } from "../emitter/emitter.ts";
import { iterateEvents } from "../emitter/waiting.ts";
import { requireSignal } from "../errors/arguments.ts";
import { READABLE, Watcher } from "../io/poller.ts";
import { lastName } from "../path/segments.ts";
import { countHandles, enqueueTick } from "../timers/loop.ts";
import { checked, pathText, present, requirePath, resultEncoding, settings } from "./arguments.ts";
import { readdirSync } from "./listing.ts";
import { isFolder } from "./names.ts";

/** The name is empty for a change to the watched file itself. */
type Notify = (kind: string, name: string) => void;

let queue: Watcher | undefined;
/** By the system's number for each watched file. */
let notified: Map<number, Set<Notify>> | undefined;

function openQueue(): Watcher {
  const descriptor = checked(morph_watch_open(), "watch");
  const watcher = new Watcher(descriptor, (): void => {
    const fields = morph_watch_read(descriptor);
    for (let index = 0; index < fields.length; index += 3) {
      for (const notify of notified?.get(+fields[index]) ?? []) notify(fields[index + 1], fields[index + 2]);
    }
  });
  watcher.setKeepsRunning(false);
  checked(watcher.watch(READABLE), "watch");
  return watcher;
}

/** Gives what ends the watch. */
function subscribe(path: string, notify: Notify): () => void {
  const descriptor = (queue ??= openQueue()).descriptor | 0;
  const number = checked(morph_watch_add(descriptor, path), "watch", path);
  const all = (notified ??= new Map());
  const listeners: Set<Notify> = all.get(number) ?? new Set();
  all.set(number, listeners.add(notify));
  return (): void => {
    listeners.delete(notify);
    if (listeners.size > 0) return;
    all.delete(number);
    morph_watch_remove(descriptor, number);
  };
}

export class FSWatcher extends EventEmitter {
  readonly #root: string;
  readonly #encoding: number;
  readonly #isRecursive: boolean;
  /** What ends each watch, by its folder's path from the root, with a slash. Empty once it is closed. */
  readonly #watches: Map<string, () => void> = new Map();
  #keepsRunning: boolean = false;

  constructor(path: unknown, options: unknown) {
    super();
    this.#root = pathText(requirePath(path, "filename"));
    this.#encoding = resultEncoding(options, UTF8);
    this.#isRecursive = !!settings(options)?.recursive;
    const signal = requireSignal(settings(options)?.signal, "options.signal");
    this.#add("");
    if (settings(options)?.persistent ?? true) this.ref();
    if (signal?.aborted) enqueueTick((): void => this.close());
    else signal?.addEventListener("abort", (): void => this.close(), { once: true });
  }

  #add(below: string): void {
    const path = below === "" ? this.#root : `${this.#root}/${below}`;
    this.#watches.get(below)?.();
    this.#watches.set(
      below,
      subscribe(path, (kind: string, name: string): void => this.#report(below, kind, name)),
    );
    if (!this.#isRecursive || !isFolder(path, true)) return;
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      if (entry.isDirectory()) this.#add(`${below}${entry.name}/`);
    }
  }

  #report(below: string, kind: string, name: string): void {
    // A folder's own changes also reach the watch on its parent.
    if (name === "" && below !== "") return;
    if (this.#isRecursive && kind === "rename" && name !== "") this.#follow(`${below}${name}/`);
    this.emit("change", kind, present(name === "" ? lastName(this.#root, 0, "") : below + name, this.#encoding));
  }

  /** After something of this name has come or gone. */
  #follow(folder: string): void {
    for (const [below, end] of this.#watches) {
      if (below.startsWith(folder) && this.#watches.delete(below)) end();
    }
    try {
      if (isFolder(`${this.#root}/${folder.slice(0, -1)}`, false)) this.#add(folder);
    } catch (error: any) {
      if (error.code !== "ENOENT") this.emit("error", error);
    }
  }

  ref(): this {
    if (!this.#keepsRunning && this.#watches.size > 0) {
      this.#keepsRunning = true;
      countHandles(1);
    }
    return this;
  }

  unref(): this {
    if (this.#keepsRunning) countHandles(-1);
    this.#keepsRunning = false;
    return this;
  }

  close(): void {
    if (this.#watches.size === 0) return;
    this.#watches.forEach((end: () => void): void => end());
    this.#watches.clear();
    this.unref();
    enqueueTick((): void => void this.emit("close"));
  }
}

/** The listener may stand in for the options. */
export function watch(path: unknown, options?: unknown, listener?: unknown): FSWatcher {
  const watcher = new FSWatcher(path, options);
  const onChange = typeof options === "function" ? options : listener;
  if (onChange !== undefined) watcher.on("change", onChange);
  return watcher;
}

export async function* changes(path: unknown, options?: unknown): AsyncGenerator<object> {
  const watcher = new FSWatcher(path, options);
  const describe = ([eventType, filename]: unknown[]): object => ({ __proto__: null, eventType, filename });
  try {
    yield* iterateEvents(watcher, "change", { signal: settings(options)?.signal }, describe) as AsyncIterable<object>;
  } finally {
    watcher.close();
  }
}
