/** `fetch`: schemes, redirects, and the wording of failures. @sharedFile */

import { fromString } from "../buffer/creation.ts";
import { BASE64, LATIN1 } from "../buffer/encodings.ts";
import { hash } from "../crypto/hash.ts";
import { URL } from "../url/url.ts";
import { Content, contentOf } from "./body.ts";
import { type Attempt, decoded, exchange } from "./exchange.ts";
import { receivedHeaders } from "./headers.ts";
import { Request } from "./request.ts";
import { type Response, forbidsBody, isRedirection, responseOf } from "./response.ts";

const MAX_REDIRECTS = 20;

function withoutFragment(url: URL): string {
  return url.href.split("#")[0];
}

/** A serialised URL is ASCII, so each character and each escape is one byte. */
function percentDecode(text: string): string {
  const decode = (part: string, position: number): string => {
    const byte = part.length >= 2 && position > 0 ? +`0x${part.slice(0, 2)}` : NaN;
    return byte === byte ? String.fromCharCode(byte) + part.slice(2) : position > 0 ? `%${part}` : part;
  };
  return text.split("%").map(decode).join("");
}

function fromData(url: URL): Response {
  const address = withoutFragment(url);
  const comma = address.indexOf(",");
  if (comma < 0) throw new Error("failed to fetch the data URL");
  const label = address.slice("data:".length, comma).trim();
  const isBase64 = label.toLowerCase().endsWith(";base64");
  const type = isBase64 ? label.slice(0, label.lastIndexOf(";")) : label;
  const content = new Content();
  content.bytes = fromString(percentDecode(address.slice(comma + 1)), isBase64 ? BASE64 : LATIN1);
  const headers = receivedHeaders(["content-type", type.includes("/") ? type : "text/plain;charset=US-ASCII"]);
  return responseOf(
    { type: "basic", url: address, redirected: false, status: 200, statusText: "OK", headers },
    content,
  );
}

function redirect(attempt: Attempt, status: number, location: string): void {
  const target = new URL(fromString(location, LATIN1).toString(), attempt.url);
  const { method, headers, content } = attempt;
  if (status === 303 ? method !== "GET" && method !== "HEAD" : status <= 302 && method === "POST") {
    attempt.method = "GET";
    attempt.content = null;
    for (const name of ["encoding", "language", "location", "type", "length"]) headers.delete(`content-${name}`);
  } else if (content !== null && content.bytes === undefined) {
    throw new Error("a body that is a stream cannot be sent again");
  }
  if (target.origin !== attempt.url.origin) {
    for (const name of ["authorization", "proxy-authorization", "cookie"]) headers.delete(name);
  }
  attempt.url = target;
}

async function follow(request: Request): Promise<Response> {
  const { method, headers, signal } = request;
  const attempt: Attempt = { url: new URL(request.url), method, content: contentOf(request), headers, signal };
  if (attempt.url.protocol === "data:") return fromData(attempt.url);
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    if (attempt.url.protocol !== "http:" && attempt.url.protocol !== "https:") throw new Error("unknown scheme");
    signal.throwIfAborted();
    const answer = await exchange(attempt);
    const status = answer.statusCode ?? 0;
    const received = receivedHeaders(answer.rawHeaders);
    const location = isRedirection(status) && request.redirect !== "manual" ? received.get("location") : null;
    const hasBody = location === null && attempt.method !== "HEAD" && !forbidsBody(status);
    if (!hasBody) answer.resume();
    if (location !== null && request.redirect === "error") throw new Error("unexpected redirect");
    if (location !== null) {
      redirect(attempt, status, location);
      continue;
    }
    const content = hasBody ? new Content() : null;
    if (content !== null) {
      content.wire = decoded(answer, received.get("content-encoding"));
      content.translate = (cause: unknown): unknown =>
        signal.aborted ? signal.reason : new TypeError("terminated", { cause });
    }
    const [url, statusText] = [withoutFragment(attempt.url), answer.statusMessage ?? ""];
    return responseOf({ type: "basic", url, redirected: hops > 0, status, statusText, headers: received }, content);
  }
  throw new Error("redirect count exceeded");
}

/** Only the strongest algorithm that the metadata names counts. */
async function checkIntegrity(response: Response, metadata: string): Promise<void> {
  const claims = metadata.split(" ").map((claim: string): string => claim.split("?")[0].replaceAll("=", ""));
  const isNamed = (name: string): boolean => claims.some((claim: string): boolean => claim.startsWith(`${name}-`));
  const algorithm = ["sha512", "sha384", "sha256"].find(isNamed);
  if (algorithm === undefined) return;
  const digest = hash(algorithm, await response.clone().bytes(), "base64").replaceAll("=", "");
  if (!claims.includes(`${algorithm}-${digest}`)) throw new Error("integrity mismatch");
}

/** @length 1 */
export async function fetch(input: unknown, options?: any): Promise<Response> {
  const request = new Request(input, options);
  const signal = request.signal;
  try {
    signal.throwIfAborted();
    if (options?.dispatcher !== undefined) throw new Error("Morph's fetch has no `dispatcher` option");
    const response = await follow(request);
    if (options?.integrity || input instanceof Request) await checkIntegrity(response, request.integrity);
    return response;
  } catch (cause) {
    throw signal.aborted ? signal.reason : new TypeError("fetch failed", { cause });
  }
}
