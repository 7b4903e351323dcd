/** `fs.watchFile`, which compares a file's status at intervals. @sharedFile */

import { morph_file_status } from "morph:runtime";
import { EventEmitter } from "../emitter/emitter.ts";
import { requireFunction } from "../errors/arguments.ts";
import { absolute } from "../path/posix.ts";
import { completeLater } from "../timers/completions.ts";
import { clearTimeout, setInterval } from "../timers/timeouts.ts";
import { pathText, requirePath, settings } from "./arguments.ts";
import { latestStats } from "./stats.ts";

const INTERVAL = 5007;

let watchers: Map<string, StatWatcher> | undefined;

/** The figures of a file that is not there are zero. */
function statusOf(path: string, isBig: unknown): any {
  morph_file_status(path, true);
  return latestStats(isBig);
}

function fingerprint({ dev, ino, mode, uid, gid, size, mtimeMs, ctimeMs }: any): string {
  return [dev, ino, mode, uid, gid, size, mtimeMs, ctimeMs].join();
}

class StatWatcher extends EventEmitter {
  readonly #timer: any;

  constructor(path: string, options: any) {
    super();
    let previous = statusOf(path, options?.bigint);
    const compare = (): void => {
      const before = previous;
      previous = statusOf(path, options?.bigint);
      if (fingerprint(previous) !== fingerprint(before)) this.emit("change", previous, before);
    };
    this.#timer = setInterval(compare, options?.interval ?? INTERVAL);
    if (options?.persistent === false) this.unref();
    if (!previous.mode) completeLater((): void => void this.emit("change", previous, previous));
  }

  ref(): this {
    this.#timer.ref();
    return this;
  }

  unref(): this {
    this.#timer.unref();
    return this;
  }

  stop(): void {
    clearTimeout(this.#timer);
  }
}

/** The listener may stand in for the options. */
export function watchFile(file: unknown, options: unknown, listener?: unknown): object {
  const path = absolute(pathText(requirePath(file, "filename")));
  const onChange = requireFunction(listener ?? options, "listener");
  const watcher = (watchers ??= new Map()).get(path) ?? new StatWatcher(path, settings(options));
  watchers.set(path, watcher);
  return watcher.on("change", onChange);
}

export function unwatchFile(file: unknown, listener?: unknown): void {
  const path = absolute(pathText(requirePath(file, "filename")));
  const watcher = watchers?.get(path);
  if (watcher === undefined) return;
  if (typeof listener === "function") watcher.removeListener("change", listener);
  else watcher.removeAllListeners("change");
  if (watcher.listenerCount("change") > 0) return;
  watcher.stop();
  watchers?.delete(path);
}
