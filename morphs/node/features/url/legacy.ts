// The older API, whose objects are plain records of a URL's parts.

import { isObject } from "morph:intrinsics";
import { morph_query_decode, morph_url_domain } from "morph:runtime";
import { requireString } from "../errors/arguments.ts";
import { wrongKind, wrongValue } from "../errors/coded.ts";
import { querystring } from "../querystring/querystring.ts";
import { URL } from "./url.ts";

/** The schemes that are always followed by `//`. */
function isSlashed(protocol: string | null): boolean {
  return /^(?:https?|ftp|gopher|file|wss?):$/.test(protocol ?? "");
}

function percentEncode(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
}

export class Url {
  protocol: string | null = null;
  slashes: boolean | null = null;
  auth: string | null = null;
  host: string | null = null;
  port: string | null = null;
  hostname: string | null = null;
  hash: string | null = null;
  search: string | null = null;
  query: unknown = null;
  pathname: string | null = null;
  path: string | null = null;
  href: string | null = null;

  format(): string {
    return formatParts(this);
  }

  resolve(relative: unknown): string {
    return resolve(formatParts(this), relative);
  }
}

function invalidPort(text: string): Error {
  return wrongValue("url", "Invalid port in url", text);
}

/** Gives what follows the host. */
function readAuthority(url: Url, text: string, whole: string): string {
  const [, auth, name, port, rest] = /^(?:([^/?#]*)@)?(\[[^\]/?#]*\]|[^/?#:\s"%';<>\\^`{|}]*)(?::(\d*))?([^]*)$/.exec(
    text,
  )!;
  if (rest.startsWith(":") || (port !== undefined && /^[^/?#]/.test(rest))) throw invalidPort(whole);
  const isBracketed = name.startsWith("[");
  const hostname = /^[\0-\x7f]*$/.test(name) ? name.toLowerCase() : morph_url_domain(name, false);
  url.auth = auth === undefined ? null : decodeURIComponent(auth);
  url.port = port || null;
  url.hostname = isBracketed ? hostname.slice(1, -1) : hostname;
  url.host = port ? `${hostname}:${port}` : hostname;
  return isBracketed && !rest.startsWith("/") ? `/${rest}` : rest;
}

/** @shared */
function parseText(text: string, parsesQuery: boolean, slashesStartHost: boolean): Url {
  const url = new Url();
  let rest = text.trim().replace(/^[^?#]*/, (start: string): string => start.replaceAll("\\", "/"));
  const protocol = /^[a-z0-9.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  url.protocol = protocol;
  rest = rest.slice(protocol?.length ?? 0);
  if (protocol !== "javascript:") {
    if (rest.startsWith("//") && (slashesStartHost || protocol !== null || /^\/\/[^@/]+@[^@/]/.test(rest)))
      url.slashes = true;
    if (url.slashes || (protocol !== null && !isSlashed(protocol)))
      rest = readAuthority(url, rest.slice(url.slashes ? 2 : 0), text);
    const isBarePath = protocol === null && !url.slashes && /^\/[^#@\s\\]*$/.test(text.trim());
    if (!isBarePath) rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, percentEncode);
  }
  const [, pathname, search, hash] = /^([^?#]*)(\?[^#]*)?(#[^]*)?$/.exec(rest)!;
  url.hash = hash ?? null;
  url.search = search ?? null;
  url.query = parsesQuery ? querystring.parse(search?.slice(1)) : (search?.slice(1) ?? null);
  url.pathname = pathname || (isSlashed(protocol) && url.hostname ? "/" : null);
  url.path = (url.pathname ?? "") + (search ?? "") || null;
  url.href = formatParts(url);
  return url;
}

export function parse(text: unknown, parsesQuery?: unknown, slashesStartHost?: unknown): Url {
  return text instanceof Url ? text : parseText(requireString(text, "url"), !!parsesQuery, !!slashesStartHost);
}

function startingWith(mark: string, part: unknown): string {
  return !part ? "" : `${part}`.startsWith(mark) ? `${part}` : `${mark}${part}`;
}

function formatParts(parts: any): string {
  const protocol: string =
    !parts.protocol || parts.protocol.endsWith(":") ? (parts.protocol ?? "") : `${parts.protocol}:`;
  const hostname: string = parts.hostname ?? "";
  const name = hostname.includes(":") && !hostname.startsWith("[") ? `[${hostname}]` : hostname;
  const host = parts.host || (name && parts.port ? `${name}:${parts.port}` : name);
  const auth = host && parts.auth ? `${encodeURIComponent(parts.auth).replaceAll("%3A", ":")}@` : "";
  const hasSlashes = parts.slashes || (isSlashed(protocol) && host);
  const pathname = `${parts.pathname ?? ""}`.replace(/[#?]/g, percentEncode);
  const search = parts.search || (isObject(parts.query) ? querystring.stringify(parts.query) : "");
  const start = `${protocol}${hasSlashes || protocol === "file:" ? "//" : ""}${auth}${host}`;
  const path = hasSlashes ? startingWith("/", pathname) : pathname;
  return start + path + startingWith("?", search).replaceAll("#", "%23") + startingWith("#", parts.hash);
}

function formatWhole(url: URL, options: any): string {
  const copy = new URL(url);
  if (!(options?.auth ?? true)) copy.username = copy.password = "";
  if (!(options?.search ?? true)) copy.search = "";
  if (!(options?.fragment ?? true)) copy.hash = "";
  const { href, hostname, username, password } = copy;
  if (!options?.unicode) return href;
  const at = href.indexOf(hostname, username || password ? href.indexOf("@") : href.indexOf("//"));
  return href.slice(0, at) + (morph_url_domain(hostname, true) || hostname) + href.slice(at + hostname.length);
}

export function format(url: unknown, options?: unknown): string {
  if (typeof url === "string") return formatParts(parse(url));
  if (url instanceof URL) return formatWhole(url, options);
  if (isObject(url)) return formatParts(url);
  throw wrongKind("urlObject", "one of type object or string", url);
}

/** Stands in for what a base lacks, and is taken off the result. */
const STAND_IN = "resolve://host.invalid";

export function resolve(from: unknown, to: unknown): string {
  const base = requireString(from, "url");
  const target = requireString(to, "url");
  const { href } = new URL(target, new URL(base, `${STAND_IN}/`));
  if (!href.startsWith(STAND_IN)) return href.startsWith("resolve:") ? href.slice("resolve:".length) : href;
  return href.slice(STAND_IN.length + (base.startsWith("/") || target.startsWith("/") ? 0 : 1));
}

export function urlToHttpOptions(url: URL): object {
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  const name = hostname.startsWith("[") ? hostname.slice(1, -1) : hostname;
  const options: any = {
    __proto__: null,
    protocol,
    hostname: name,
    hash,
    search,
    pathname,
    path: pathname + search,
    href,
  };
  if (port !== "") options.port = +port;
  if (username || password) options.auth = `${morph_query_decode(username)}:${morph_query_decode(password)}`;
  return options;
}
