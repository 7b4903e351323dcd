// The text of `console.table`.

import { append, createObject, hasOwn, isArray, isObject, max } from "morph:intrinsics";
import { morph_inspect, morph_text_width } from "morph:runtime";

/** A heading, then a cell for each row. A cell that is absent is empty. */
type Column = (string | undefined)[];

const MAX_ITEMS = 3;
const MAX_OPENED_KEYS = 2;

function cell(value: unknown): string {
  const isLarge = isObject(value) && !isArray(value) && Object.keys(value).length > MAX_OPENED_KEYS;
  const lines = morph_inspect(value, isLarge ? -1 : 0, MAX_ITEMS).split("\n");
  return lines.map((line: string): string => line.trimStart()).join(" ");
}

function collectionColumns(collection: Map<unknown, unknown> | Set<unknown>): Column[] {
  const indices: Column = ["(iteration index)"];
  const keys: Column = ["Key"];
  const values: Column = ["Values"];
  collection.forEach((value: unknown, key: unknown): void => {
    append(indices, `${indices.length - 1}`);
    append(keys, cell(key));
    append(values, cell(value));
  });
  return collection instanceof Map ? [indices, keys, values] : [indices, values];
}

function recordColumns(rows: any, properties: string[] | undefined): Column[] {
  const indices: Column = ["(index)"];
  const named: Record<string, Column> = createObject(null);
  const primitives: Column = ["Values"];
  for (const index of Object.keys(rows)) {
    const position = indices.length;
    append(indices, index);
    const row = rows[index];
    if (properties === undefined && !isObject(row)) {
      primitives[position] = cell(row);
      continue;
    }
    for (const key of properties ?? Object.keys(row)) {
      const column = (named[key] ??= [`${key}`]);
      if (isObject(row) && hasOwn(row, key)) column[position] = cell((row as any)[key]);
    }
  }
  const columns = [indices, ...Object.values(named)];
  if (primitives.length > 1) append(columns, primitives);
  return columns;
}

export function renderTable(data: object, properties: string[] | undefined): string {
  const columns = data instanceof Map || data instanceof Set ? collectionColumns(data) : recordColumns(data, properties);
  const widths = columns.map((column: Column): number => {
    let widest = 0;
    for (const text of column) widest = max(widest, morph_text_width(text ?? ""));
    return widest;
  });
  const rule = (left: string, middle: string, right: string): string =>
    left + widths.map((width: number): string => "─".repeat(width + 2)).join(middle) + right;
  const row = (position: number): string => {
    let line = "│";
    for (let index = 0; index < columns.length; index++) {
      const text = columns[index][position] ?? "";
      line += ` ${text}${" ".repeat(widths[index] - morph_text_width(text))} │`;
    }
    return line;
  };
  const lines = [rule("┌", "┬", "┐"), row(0), rule("├", "┼", "┤")];
  for (let position = 1; position < columns[0].length; position++) append(lines, row(position));
  append(lines, rule("└", "┴", "┘"));
  return lines.join("\n");
}
