import { define, isObject } from "morph:intrinsics";
import { morph_console_text, morph_process_id } from "morph:runtime";
import { wrongType } from "../errors/coded.ts";
import { enqueueTick } from "../timers/loop.ts";
import { emit } from "./lifetime.ts";

const STDERR = 2;

function toWarning(warning: unknown, type: any, code: unknown): any {
  if (warning instanceof Error) return warning;
  if (typeof warning !== "string") throw wrongType("warning", "string or an instance of Error", warning);
  const options: any = isObject(type) ? type : { type, code };
  const error = new Error(warning);
  define(error, "name", typeof options.type === "string" ? options.type : "Warning", 7);
  if (typeof options.code === "string") define(error, "code", options.code, 7);
  if (typeof options.detail === "string") define(error, "detail", options.detail, 7);
  return error;
}

/** An object may stand in for the type and the code. */
export function emitWarning(message: unknown, type?: unknown, code?: unknown): void {
  const warning = toWarning(message, type, code);
  enqueueTick((): void => {
    const label = warning.code === undefined ? "" : `[${warning.code}] `;
    const detail = warning.detail === undefined ? "" : `\n${warning.detail}`;
    morph_console_text(STDERR, `(node:${morph_process_id()}) ${label}${warning.name}: ${warning.message}${detail}`);
    emit("warning", warning, undefined);
  });
}
