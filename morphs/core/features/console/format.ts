// Format strings, for callers that may run the program's code: Node's `util.format`.
// `runtime/output/src/console.rs` does the same for those that may not.

import { elementAt, isObject } from "morph:intrinsics";
import { morph_inspect_converts_itself } from "morph:runtime";
import { type Options, show, withDefaults } from "./inspect.ts";

const DIRECTIVES = "sdifjoOc";

function showPlainly(value: unknown, options: Options): string {
  return show(value, { ...options, colors: false });
}

function asText(value: unknown, options: Options): string {
  if (typeof value === "number" || typeof value === "bigint") return showPlainly(value, options);
  if (!isObject(value) || morph_inspect_converts_itself(value)) return String(value);
  return show(value, { ...options, depth: 0, colors: false, compact: 3 });
}

function asNumber(directive: string, value: any, options: Options): string {
  if (typeof value === "symbol") return "NaN";
  if (directive === "f") return showPlainly(parseFloat(value), options);
  if (typeof value === "bigint") return showPlainly(value, options);
  return showPlainly(directive === "d" ? Number(value) : parseInt(value), options);
}

function asJson(value: unknown): string {
  try {
    return `${JSON.stringify(value)}`;
  } catch (error) {
    if (error instanceof TypeError && error.message.startsWith("Converting circular")) return "[Circular]";
    throw error;
  }
}

function convert(directive: string, value: unknown, options: Options): string {
  if (directive === "s") return asText(value, options);
  if (directive === "j") return asJson(value);
  if (directive === "O") return show(value, options);
  if (directive === "o") return show(value, { ...options, showHidden: true, showProxy: true, depth: 4 });
  return directive === "c" ? "" : asNumber(directive, value, options);
}

/** @shared */
export function formatValues(values: unknown[], given: Partial<Options> | undefined): string {
  const options = withDefaults(given);
  const format = values[0];
  let line = "";
  let used = 0;
  if (typeof format === "string" && values.length > 1) {
    let copied = 0;
    used = 1;
    for (let at = format.indexOf("%"); at >= 0 && at + 1 < format.length; at = format.indexOf("%", at + 2)) {
      const directive = format.charAt(at + 1);
      if (directive !== "%" && (used === values.length || !DIRECTIVES.includes(directive))) continue;
      line +=
        format.slice(copied, at) + (directive === "%" ? "%" : convert(directive, elementAt(values, used++), options));
      copied = at + 2;
    }
    line += format.slice(copied);
  }
  for (; used < values.length; used++) {
    const value = elementAt(values, used);
    line += (used > 0 ? " " : "") + (typeof value === "string" ? value : show(value, options));
  }
  return line;
}
