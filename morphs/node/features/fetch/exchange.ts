/** One request of `fetch` on the wire, and the decoding of what comes back. @sharedFile */

import { append } from "morph:intrinsics";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { withCode } from "../errors/coded.ts";
import { Agent } from "../http/agent.ts";
import { ClientRequest } from "../http/client_request.ts";
import type { IncomingMessage } from "../http/incoming.ts";
import { finished } from "../stream/finished.ts";
import { Agent as SecureAgent } from "../tls/https.ts";
import type { URL } from "../url/url.ts";
import { ignore } from "../web_streams/queue.ts";
import { constants } from "../zlib/constants.ts";
import { Zlib } from "../zlib/zlib.ts";
import type { Content } from "./body.ts";
import { type Headers, fieldsOf } from "./headers.ts";

export interface Attempt {
  url: URL;
  method: string;
  content: Content | null;
  readonly headers: Headers;
  readonly signal: any;
}

// In milliseconds.
const IDLE_TIME = 4000;
const SILENCE_LIMIT = 300000;
const MAX_CODINGS = 5;

let plainAgent: Agent | undefined;
let secureAgent: Agent | undefined;

function agentFor(url: URL): Agent {
  const options = { keepAlive: true, timeout: IDLE_TIME };
  return url.protocol === "https:" ? (secureAgent ??= new SecureAgent(options)) : (plainAgent ??= new Agent(options));
}

/** Names and values, in turn. */
function fieldsFor({ url, method, headers, content }: Attempt): string[] {
  const fields = ["host", url.host, "connection", headers.get("connection") ?? "keep-alive"];
  const seen = ["host", "connection", "content-length", "transfer-encoding"];
  const add = (name: string, value: string | null | undefined): void => {
    if (seen.includes(name.toLowerCase())) return;
    append(seen, name.toLowerCase());
    fields.push(name, `${value}`);
  };
  for (const { name } of fieldsOf(headers)) add(name, headers.get(name));
  add("accept", "*/*");
  add("accept-language", "*");
  add("sec-fetch-mode", "cors");
  add("user-agent", "node");
  add("accept-encoding", headers.has("range") ? "identity" : "gzip, deflate");
  const emptySize = method === "POST" || method === "PUT" || method === "PATCH" ? 0 : null;
  const size = content === null ? emptySize : (content.bytes?.length ?? headers.get("content-length"));
  if (size !== null) fields.push("content-length", `${size}`);
  else if (content !== null) fields.push("transfer-encoding", "chunked");
  return fields;
}

async function upload(request: ClientRequest, content: Content): Promise<void> {
  for await (const chunk of content.toStream().values()) {
    await new Promise((resolve: Callback): void => void request.write(chunk, resolve));
    if (request.destroyed) return;
  }
  request.end();
}

/** Settles when the head of the answer is in. An abortion after that fails the body. */
export function exchange(attempt: Attempt): Promise<IncomingMessage> {
  const { url, method, content, signal } = attempt;
  return new Promise((resolve: Callback, reject: Callback): void => {
    const agent = agentFor(url);
    const options = { _defaultAgent: agent, method, headers: fieldsFor(attempt), timeout: SILENCE_LIMIT };
    const request = new ClientRequest(url, options);
    const abort = (): void => {
      reject(signal.reason);
      (request.res ?? request).destroy(signal.reason);
    };
    signal.addEventListener("abort", abort);
    request.on("close", (): void => signal.removeEventListener("abort", abort));
    request.on(
      "timeout",
      (): void => void request.destroy(withCode(new Error("Headers Timeout Error"), "UND_ERR_HEADERS_TIMEOUT")),
    );
    request.on("error", reject);
    // The failure is reported to whatever reads the body.
    request.on("response", (response: IncomingMessage): void => resolve(response.on("error", ignore)));
    request.method = method;
    if (content === null || content.bytes !== undefined) request.end(content?.bytes);
    else upload(request, content).catch((error: unknown): void => void request.destroy(error));
  });
}

function decodeWith(source: any, mode: number): Zlib {
  const decoder = new Zlib(mode, { finishFlush: constants.Z_SYNC_FLUSH }).on("error", ignore);
  finished(source, { writable: false }, (error: unknown): void => void (error && decoder.destroy(error)));
  decoder.on("close", (): void => void source.destroy());
  return source.pipe(decoder);
}

/** With a coding that is not known, the bytes stay as they came. */
export function decoded(response: IncomingMessage, codings: string | null): unknown {
  const names = codings === null ? [] : codings.split(",").map((name: string): string => name.trim().toLowerCase());
  const isKnown = (name: string): boolean => ["gzip", "x-gzip", "deflate"].includes(name);
  if (names.length > MAX_CODINGS || !names.every(isKnown)) return response;
  return names.reduce((source: unknown): unknown => decodeWith(source, constants.UNZIP), response);
}
