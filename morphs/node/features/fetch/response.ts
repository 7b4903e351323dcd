/** `Response`. @sharedFile */

import { define, wellKnownSymbol } from "morph:intrinsics";
import { morph_http_is_field_value } from "morph:runtime";
import { toStringTag } from "../../../core/features/symbol/symbol.ts";
import { type Content, Message, contentOf, setContent, toContent } from "./body.ts";
import { Headers, freeze } from "./headers.ts";
import { parseUrl } from "./request.ts";

export interface Head {
  readonly type: string;
  readonly url: string;
  readonly redirected: boolean;
  readonly status: number;
  readonly statusText: string;
  readonly headers: Headers;
}

const headSlot: any = wellKnownSymbol("#head");

export function isRedirection(status: number): boolean {
  return [301, 302, 303, 307, 308].includes(status);
}

export function forbidsBody(status: number): boolean {
  return [204, 205, 304].includes(status);
}

function headOf(response: any): Head {
  return response[headSlot];
}

/** Without the constructor's checks. */
export function responseOf(head: Head, content: Content | null): Response {
  const response: any = new Response();
  response[headSlot] = head;
  setContent(response, content);
  return response;
}

export class Response extends Message {
  constructor(body?: unknown, options?: any) {
    super();
    const status = (options?.status ?? 200) & 0xffff;
    const statusText = `${options?.statusText ?? ""}`;
    if (status < 200 || status > 599)
      throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
    if (!morph_http_is_field_value(statusText)) throw new TypeError("Invalid statusText");
    const head: Head = {
      type: "default",
      url: "",
      redirected: false,
      status,
      statusText,
      headers: new Headers(options?.headers),
    };
    define(this, headSlot, head, 1);
    setContent(this, toContent(body, head.headers));
    if (contentOf(this) !== null && forbidsBody(status)) {
      throw new TypeError(`Response constructor: Invalid response status code ${status}`);
    }
  }

  static json(value: unknown, options?: any): Response {
    const text = JSON.stringify(value);
    if (text === undefined) throw new TypeError("Value is not JSON serializable");
    const headers = new Headers(options?.headers);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    return new Response(text, { status: options?.status, statusText: options?.statusText, headers });
  }

  static redirect(url: unknown, status: number = 302): Response {
    const location = parseUrl(url).href;
    if (!isRedirection(status)) throw new RangeError(`Invalid status code ${status}`);
    const response = new Response(null, { status, headers: { location } });
    freeze(response.headers);
    return response;
  }

  static error(): Response {
    const headers = new Headers();
    freeze(headers);
    return responseOf({ type: "error", url: "", redirected: false, status: 0, statusText: "", headers }, null);
  }

  get type(): string {
    return headOf(this).type;
  }

  get url(): string {
    return headOf(this).url;
  }

  get redirected(): boolean {
    return headOf(this).redirected;
  }

  get status(): number {
    return headOf(this).status;
  }

  get statusText(): string {
    return headOf(this).statusText;
  }

  get headers(): Headers {
    return headOf(this).headers;
  }

  get ok(): boolean {
    return this.status >= 200 && this.status <= 299;
  }

  clone(): Response {
    const content = contentOf(this);
    if (content?.isUnusable) throw new TypeError("Response.clone: Body has already been consumed.");
    return responseOf({ ...headOf(this), headers: new Headers(this.headers) }, content?.copy() ?? null);
  }

  /** @prototype */
  [toStringTag]: string = "Response";
}
