import { morph_process_folder } from "morph:runtime";
import { withCode } from "../errors/coded.ts";

export function workingFolder(): string {
  const folder = morph_process_folder();
  if (folder !== undefined) return folder;
  throw withCode(new Error("ENOENT: no such file or directory, uv_cwd"), "ENOENT");
}
