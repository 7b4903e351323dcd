// `util.parseArgs`.

import { createObject, hasOwn, isArray } from "morph:intrinsics";
import { requireArray, requireBoolean, requireObject, requireString } from "../errors/arguments.ts";
import { codedTypeError, wrongKind, wrongValue } from "../errors/coded.ts";
import { process } from "../process/process.ts";

interface Option {
  type: unknown;
  short?: unknown;
  multiple?: unknown;
  default?: unknown;
}

interface OptionToken {
  kind: "option";
  name: string;
  rawName: string;
  index: number;
  value: string | undefined;
  inlineValue: boolean | undefined;
}

type Token =
  OptionToken | { kind: "positional"; index: number; value: string } | { kind: "option-terminator"; index: number };
type Options = Map<string, Option>;

function checkOption(name: string, option: Option): void {
  const label = `options.${name}`;
  const { type, short, multiple, default: standard } = requireObject(option, label) as Option;
  if (type !== "string" && type !== "boolean") throw wrongKind(`${label}.type`, "('string|boolean')", type);
  if (hasOwn(option, "short") && requireString(short, `${label}.short`).length !== 1) {
    throw wrongValue(`${label}.short`, short, "must be a single character");
  }
  if (hasOwn(option, "multiple")) requireBoolean(multiple, `${label}.multiple`);
  if (standard === undefined) return;
  const check = type === "string" ? requireString : requireBoolean;
  if (!multiple) check(standard, `${label}.default`);
  else requireArray(standard, `${label}.default`).forEach((item, index) => check(item, `${label}.default[${index}]`));
}

function longName(short: string, options: Options): string {
  for (const [name, option] of options) {
    if (option.short === short) return name;
  }
  return short;
}

function tokenize(words: string[], options: Options): Token[] {
  const tokens: Token[] = [];
  let hasEnded = false;
  for (let next = 0; next < words.length;) {
    const index = next;
    const word = words[next++];
    const takesValue = (name: string): boolean => options.get(name)?.type === "string";
    const addOption = (name: string, rawName: string, inline: string | undefined): void => {
      const value = inline ?? (takesValue(name) && next < words.length ? words[next++] : undefined);
      const inlineValue = value === undefined ? undefined : inline !== undefined;
      tokens.push({ kind: "option", name, rawName, index, value, inlineValue });
    };
    if (hasEnded || word.length < 2 || !word.startsWith("-")) {
      tokens.push({ kind: "positional", index, value: word });
    } else if (word === "--") {
      tokens.push({ kind: "option-terminator", index });
      hasEnded = true;
    } else if (word.startsWith("--")) {
      const equals = word.indexOf("=", 3);
      const rawName = equals < 0 ? word : word.slice(0, equals);
      addOption(rawName.slice(2), rawName, equals < 0 ? undefined : word.slice(equals + 1));
    } else {
      for (let letter = 1; letter < word.length; letter++) {
        const name = longName(word[letter], options);
        const rest = takesValue(name) && letter + 1 < word.length ? word.slice(letter + 1) : undefined;
        addOption(name, `-${word[letter]}`, rest);
        if (rest !== undefined) break;
      }
    }
  }
  return tokens;
}

function checkUse(
  { name, rawName, value, inlineValue }: OptionToken,
  option: Option | undefined,
  allowsPositionals: boolean,
): void {
  if (option === undefined) {
    const way = `place it at the end of the command after '--', as in '-- ${JSON.stringify(rawName)}`;
    const hint = allowsPositionals ? `. To specify a positional argument starting with a '-', ${way}` : "";
    throw codedTypeError("ERR_PARSE_ARGS_UNKNOWN_OPTION", `Unknown option '${rawName}'${hint}`);
  }
  const refusal = (message: string): Error => codedTypeError("ERR_PARSE_ARGS_INVALID_OPTION_VALUE", message);
  const spelling = `${option.short ? `-${option.short}, ` : ""}--${name}`;
  if (option.type === "boolean") {
    if (value !== undefined) throw refusal(`Option '${spelling}' does not take an argument`);
  } else if (value === undefined) {
    throw refusal(`Option '${spelling} <value>' argument missing`);
  } else if (!inlineValue && value.length > 1 && value.startsWith("-")) {
    const example = `'--${name}=-XYZ'${rawName.startsWith("--") ? "" : ` or '${rawName}-XYZ'`}`;
    throw refusal(
      `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
        `To specify an option argument starting with a dash use ${example}.`,
    );
  }
}

export function parseArgs(config: any = {}): object {
  const words: string[] = requireArray(config.args ?? process.argv.slice(2), "args");
  const isStrict = requireBoolean(config.strict ?? true, "strict");
  const allowsPositionals = requireBoolean(config.allowPositionals ?? !isStrict, "allowPositionals");
  const allowsNegative = requireBoolean(config.allowNegative ?? false, "allowNegative");
  const options: Options = new Map(Object.entries<Option>(requireObject(config.options ?? {}, "options")));
  for (const [name, option] of options) checkOption(name, option);

  const tokens = tokenize(words, options);
  const values: Record<string, unknown> = createObject(null);
  const positionals: string[] = [];
  for (const token of tokens) {
    if (token.kind === "positional") {
      if (!allowsPositionals) {
        const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
        throw codedTypeError("ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL", message);
      }
      positionals.push(token.value);
    } else if (token.kind === "option") {
      const mayNegate = allowsNegative && token.name.startsWith("no-") && token.value === undefined;
      const negated = mayNegate ? options.get(token.name.slice(3)) : undefined;
      if (isStrict) checkUse(token, negated?.type === "boolean" ? negated : options.get(token.name), allowsPositionals);
      if (mayNegate) token.name = token.name.slice(3);
      if (token.name === "__proto__") continue;
      const value = token.value ?? !mayNegate;
      const earlier = values[token.name];
      values[token.name] = !options.get(token.name)?.multiple
        ? value
        : isArray(earlier)
          ? [...earlier, value]
          : [value];
    }
  }
  for (const [name, option] of options) {
    if (option.default !== undefined && name !== "__proto__") values[name] ??= option.default;
  }
  return requireBoolean(config.tokens ?? false, "tokens") ? { values, positionals, tokens } : { values, positionals };
}
