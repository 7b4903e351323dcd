/** `Request`. @sharedFile */

import { morph_http_is_token } from "morph:runtime";
import { toStringTag } from "../../../core/features/symbol/symbol.ts";
import { AbortController } from "../events/abort.ts";
import { URL } from "../url/url.ts";
import { Content, Message, contentOf, setContent, toContent } from "./body.ts";
import { Headers } from "./headers.ts";

export function parseUrl(input: unknown): URL {
  try {
    return new URL(input);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${input}`, { cause });
  }
}

function toMethod(given: unknown): string {
  const method = `${given}`;
  const upper = method.toUpperCase();
  if (!morph_http_is_token(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (["CONNECT", "TRACE", "TRACK"].includes(upper)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return ["DELETE", "GET", "HEAD", "OPTIONS", "POST", "PUT"].includes(upper) ? upper : method;
}

/** The body moves to the new request. */
function handOver(original: Request | undefined): Content | null {
  const content = original === undefined ? null : contentOf(original);
  if (content === null) return null;
  if (content.isUnusable)
    throw new TypeError("Cannot construct a Request with a Request object that has already been used.");
  const moved = new Content();
  moved.bytes = content.bytes;
  moved.stream = content.bytes === undefined ? content.stream : undefined;
  content.isTaken = true;
  return moved;
}

export class Request extends Message {
  readonly #url: string;
  readonly #method: string;
  readonly #headers: Headers;
  /** The options that are only reported, or that `fetch` reads. */
  readonly #settings: any;

  constructor(input: unknown, options?: any) {
    super();
    const original = input instanceof Request ? input : undefined;
    const url = parseUrl(original?.url ?? input);
    if (url.username !== "" || url.password !== "") {
      throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${input}`);
    }
    this.#url = url.href;
    this.#method = toMethod(options?.method ?? original?.method ?? "GET");
    this.#headers = new Headers(options?.headers ?? original?.headers);
    const inherited = original === undefined ? undefined : original.#settings;
    this.#settings = {
      signal: options?.signal === undefined ? inherited?.signal : options.signal,
      redirect: options?.redirect ?? inherited?.redirect ?? "follow",
      integrity: options?.integrity ?? inherited?.integrity ?? "",
      cache: options?.cache ?? inherited?.cache ?? "default",
      credentials: options?.credentials ?? inherited?.credentials ?? "same-origin",
      mode: options?.mode ?? inherited?.mode ?? "cors",
      keepalive: !!(options?.keepalive ?? inherited?.keepalive),
    };
    const given = toContent(options?.body, this.#headers);
    if (given?.stream !== undefined && options.duplex === undefined) {
      throw new TypeError("RequestInit: duplex option is required when sending a body.");
    }
    setContent(this, given ?? handOver(original));
    if (contentOf(this) !== null && (this.#method === "GET" || this.#method === "HEAD")) {
      throw new TypeError("Request with GET/HEAD method cannot have body.");
    }
  }

  get url(): string {
    return this.#url;
  }

  get method(): string {
    return this.#method;
  }

  get headers(): Headers {
    return this.#headers;
  }

  get signal(): any {
    return (this.#settings.signal ??= new AbortController().signal);
  }

  get redirect(): string {
    return this.#settings.redirect;
  }

  get integrity(): string {
    return this.#settings.integrity;
  }

  get cache(): string {
    return this.#settings.cache;
  }

  get credentials(): string {
    return this.#settings.credentials;
  }

  get mode(): string {
    return this.#settings.mode;
  }

  get keepalive(): boolean {
    return this.#settings.keepalive;
  }

  get duplex(): string {
    return "half";
  }

  clone(): Request {
    const content = contentOf(this);
    if (content?.isUnusable) throw new TypeError("unusable");
    const copy = new Request(this.#url, { ...this.#settings, method: this.#method, headers: this.#headers });
    setContent(copy, content?.copy() ?? null);
    return copy;
  }

  /** @prototype */
  [toStringTag]: string = "Request";
}
