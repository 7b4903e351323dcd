// What the process is, and the settings that it inherits.

import {
  morph_file_figure,
  morph_process_change_folder,
  morph_process_swap_umask,
  morph_process_usage,
} from "morph:runtime";
import { requireString } from "../errors/arguments.ts";
import { checked, requireMode } from "../fs/arguments.ts";
import { workingFolder } from "./folder.ts";

/** The release of Node that Morph behaves as. */
export const NODE_VERSION = "26.10.0";

// What `morph_process_identity` can give.
export const USER = 0;
export const EFFECTIVE_USER = 1;
export const GROUP = 2;
export const EFFECTIVE_GROUP = 3;
export const PARENT = 4;

/** @enumerable */
export const versions = { node: NODE_VERSION };

/** @enumerable */
export const release = { name: "node" };

export function chdir(directory: unknown): void {
  const folder = requireString(directory, "directory");
  const result = morph_process_change_folder(folder);
  if (result < 0) checked(result, "chdir", workingFolder(), folder);
}

export function umask(mask?: unknown): number {
  const previous = morph_process_swap_umask(mask === undefined ? 0 : requireMode(mask));
  if (mask === undefined) morph_process_swap_umask(previous);
  return previous;
}

/** In microseconds. */
export function cpuUsage(earlier?: { user: number; system: number }): object {
  morph_process_usage();
  const user = morph_file_figure(0);
  const system = morph_file_figure(1);
  return { user: user - (earlier?.user ?? 0), system: system - (earlier?.system ?? 0) };
}
