import { argumentCount, define } from "morph:intrinsics";
import { morph_url_is_valid, morph_url_parse, morph_url_part, morph_url_set_part } from "morph:runtime";
import { toStringTag } from "../../../core/features/symbol/symbol.ts";
import { missingArguments, withCode } from "../errors/coded.ts";
import { type URLSearchParams, forgetPairs, paramsOf } from "./search_params.ts";

// The parts, as `runtime/url/src/parts.rs` numbers them.
const HREF = 0;
const ORIGIN = 1;
const PROTOCOL = 2;
const USERNAME = 3;
const PASSWORD = 4;
const HOST = 5;
const HOSTNAME = 6;
const PORT = 7;
const PATHNAME = 8;
export const SEARCH = 9;
const HASH = 10;

/** @shared */
function invalid(input: string, base: string | undefined): Error {
  const error = withCode(new TypeError("Invalid URL"), "ERR_INVALID_URL");
  define(error, "input", input, 7);
  if (base !== undefined) define(error, "base", base, 7);
  return error;
}

function baseText(base: unknown): string | undefined {
  return base === undefined ? undefined : `${base}`;
}

/** `runtime/url/src/presentation.rs` reads the private fields by name. */
export class URL {
  readonly #parsedUrl: unknown;
  readonly #searchParams: URLSearchParams;

  constructor(input: unknown, base?: unknown) {
    if (argumentCount() === 0) throw missingArguments('"url" argument');
    const text = `${input}`;
    const against = baseText(base);
    const parsed = morph_url_parse(text, against);
    if (!morph_url_is_valid(parsed)) throw invalid(text, against);
    this.#parsedUrl = parsed;
    this.#searchParams = paramsOf(parsed);
  }

  static canParse(input: unknown, base?: unknown): boolean {
    return morph_url_is_valid(morph_url_parse(`${input}`, baseText(base)));
  }

  static parse(input: unknown, base?: unknown): URL | null {
    const text = `${input}`;
    const against = baseText(base);
    return URL.canParse(text, against) ? new URL(text, against) : null;
  }

  get href(): string {
    return morph_url_part(this.#parsedUrl, HREF);
  }

  set href(value: unknown) {
    const text = `${value}`;
    if (!morph_url_set_part(this.#parsedUrl, HREF, text)) throw invalid(text, undefined);
    forgetPairs(this.#searchParams);
  }

  get origin(): string {
    return morph_url_part(this.#parsedUrl, ORIGIN);
  }

  get protocol(): string {
    return morph_url_part(this.#parsedUrl, PROTOCOL);
  }

  set protocol(value: unknown) {
    morph_url_set_part(this.#parsedUrl, PROTOCOL, `${value}`);
  }

  get username(): string {
    return morph_url_part(this.#parsedUrl, USERNAME);
  }

  set username(value: unknown) {
    morph_url_set_part(this.#parsedUrl, USERNAME, `${value}`);
  }

  get password(): string {
    return morph_url_part(this.#parsedUrl, PASSWORD);
  }

  set password(value: unknown) {
    morph_url_set_part(this.#parsedUrl, PASSWORD, `${value}`);
  }

  get host(): string {
    return morph_url_part(this.#parsedUrl, HOST);
  }

  set host(value: unknown) {
    morph_url_set_part(this.#parsedUrl, HOST, `${value}`);
  }

  get hostname(): string {
    return morph_url_part(this.#parsedUrl, HOSTNAME);
  }

  set hostname(value: unknown) {
    morph_url_set_part(this.#parsedUrl, HOSTNAME, `${value}`);
  }

  get port(): string {
    return morph_url_part(this.#parsedUrl, PORT);
  }

  set port(value: unknown) {
    morph_url_set_part(this.#parsedUrl, PORT, `${value}`);
  }

  get pathname(): string {
    return morph_url_part(this.#parsedUrl, PATHNAME);
  }

  set pathname(value: unknown) {
    morph_url_set_part(this.#parsedUrl, PATHNAME, `${value}`);
  }

  get search(): string {
    return morph_url_part(this.#parsedUrl, SEARCH);
  }

  set search(value: unknown) {
    morph_url_set_part(this.#parsedUrl, SEARCH, `${value}`);
    forgetPairs(this.#searchParams);
  }

  get hash(): string {
    return morph_url_part(this.#parsedUrl, HASH);
  }

  set hash(value: unknown) {
    morph_url_set_part(this.#parsedUrl, HASH, `${value}`);
  }

  get searchParams(): URLSearchParams {
    return this.#searchParams;
  }

  toString(): string {
    return morph_url_part(this.#parsedUrl, HREF);
  }

  toJSON(): string {
    return morph_url_part(this.#parsedUrl, HREF);
  }

  /** @prototype */
  [toStringTag] = "URL";
}
