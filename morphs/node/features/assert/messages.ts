// What a failed assertion says. It works on the values' text, so one copy serves all callers.
/** @sharedFile */

import { IN_BOTH, ONLY_IN_FIRST, diff } from "../util/diff.ts";

/** Two values stand side by side if their texts, without quotes, are no longer than this together. */
const MAX_SHORT_LENGTH = 12;
const LINE_WIDTH = 80;
/** How many equal lines follow a difference, before the rest are left out. */
const CONTEXT = 5;
const MAX_SHOWN_LINES = 50;
const MAX_LOOSE_LENGTH = 1024;
const MAX_OPERAND_LENGTH = 512;

export interface Shown {
  readonly text: string;
  /** What `typeof` gives, except that `null` is `"null"`. */
  readonly type: string;
}

function heading(operator: string): string {
  if (operator === "strictEqual") return "Expected values to be strictly equal:";
  if (operator === "deepStrictEqual") return "Expected values to be strictly deep-equal:";
  return "Expected values to be partially and strictly deep-equal:";
}

function cut(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 3)}...` : text;
}

function sideBySide(actual: Shown, expected: Shown): string {
  const quotes = (actual.type === "string" ? 2 : 0) + (expected.type === "string" ? 2 : 0);
  const length = actual.text.length + expected.text.length;
  const areZeros = [actual, expected].every(({ text }: Shown): boolean => text === "0" || text === "-0");
  if (length - quotes <= MAX_SHORT_LENGTH && !areZeros) return `\n\n${actual.text} !== ${expected.text}\n`;
  let same = 0;
  while (same < actual.text.length && actual.text[same] === expected.text[same]) same++;
  const hasMark = quotes === 4 && length <= LINE_WIDTH && same > 2 && same < actual.text.length;
  return `\n+ actual - expected\n\n+ ${actual.text}\n- ${expected.text}${hasMark ? `\n${" ".repeat(same + 2)}^` : ""}\n`;
}

function lineByLine(actual: string[], expected: string[], ignoresCommas: boolean): string {
  const comparable = (line: string): string => (ignoresCommas && line.endsWith(",") ? line.slice(0, -1) : line);
  let text = "";
  let hasSkipped = false;
  let same: string[] = [];
  let inActual = 0;
  let inExpected = 0;
  for (const [kind] of diff(actual.map(comparable), expected.map(comparable))) {
    if (kind === IN_BOTH) {
      const line = actual[inActual++];
      const other = expected[inExpected++];
      same.push(`  ${line.length > other.length ? line : other}\n`);
      continue;
    }
    if (same.length > CONTEXT + 2) {
      same = [...same.slice(0, CONTEXT), "...\n", same[same.length - 1]];
      hasSkipped = true;
    }
    text += same.join("") + (kind === ONLY_IN_FIRST ? `+ ${actual[inActual++]}\n` : `- ${expected[inExpected++]}\n`);
    same = [];
  }
  return `\n+ actual - expected${hasSkipped ? "\n... Skipped lines" : ""}\n\n${text}${same.slice(0, CONTEXT).join("")}`;
}

function difference(actual: Shown, expected: Shown, operator: string, message: string | undefined): string {
  const isReference = ({ type }: Shown): boolean => type === "object" || type === "function";
  const isIdentity = operator === "strictEqual" && isReference(actual) && actual.type === expected.type;
  const title = message || (isIdentity ? 'Expected "actual" to be reference-equal to "expected":' : heading(operator));
  const actualLines = actual.text.split("\n");
  const expectedLines = expected.text.split("\n");
  const areObjects = actual.type === "object" && expected.type === "object";
  if (actualLines.length === 1 && expectedLines.length === 1 && !areObjects)
    return title + sideBySide(actual, expected);
  if (actual.text !== expected.text) return title + lineByLine(actualLines, expectedLines, actual.type === "object");
  const isLong = actualLines.length > MAX_SHOWN_LINES;
  const text = isLong ? `${actualLines.slice(0, MAX_SHOWN_LINES).join("\n")}\n...}` : actual.text;
  const sameTitle = message || "Values have same structure but are not reference-equal:";
  return `${sameTitle}${isLong ? "\n... Skipped lines" : ""}\n\n${text}\n`;
}

function sameness(actual: Shown, operator: string): string {
  let title = 'Expected "actual" not to be strictly deep-equal to:';
  if (operator === "notStrictEqual") {
    const isReference = actual.type === "object" || actual.type === "function";
    title = isReference
      ? 'Expected "actual" not to be reference-equal to "expected":'
      : 'Expected "actual" to be strictly unequal to:';
  }
  const lines = actual.text.split("\n");
  if (lines.length === 1) return `${title}${actual.text.length > 5 ? "\n\n" : " "}${actual.text}`;
  return `${title}\n\n${(lines.length > MAX_SHOWN_LINES ? [...lines.slice(0, MAX_SHOWN_LINES - 4), "..."] : lines).join("\n")}\n`;
}

export function showsDifference(operator: string): boolean {
  return operator === "strictEqual" || operator === "deepStrictEqual" || operator === "partialDeepStrictEqual";
}

export function explain(actual: Shown, expected: Shown, operator: string, message: string | undefined): string {
  if (showsDifference(operator)) return difference(actual, expected, operator, message);
  if (operator === "notStrictEqual" || operator === "notDeepStrictEqual") return sameness(actual, operator);
  if (operator === "notDeepEqual" && actual.text === expected.text) {
    return `Expected "actual" not to be loosely deep-equal to:\n\n${cut(actual.text, MAX_LOOSE_LENGTH)}`;
  }
  const left = cut(actual.text, MAX_OPERAND_LENGTH);
  const right = cut(expected.text, MAX_OPERAND_LENGTH);
  if (operator !== "deepEqual" && operator !== "notDeepEqual") return `${left} ${operator} ${right}`;
  const not = operator === "deepEqual" ? "" : "not ";
  return `Expected values ${not}to be loosely deep-equal:\n\n${left}\n\nshould ${not}loosely deep-equal\n\n${right}`;
}
