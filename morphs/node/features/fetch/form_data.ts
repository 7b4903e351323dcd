/** `FormData`, and its form as `multipart/form-data`. @sharedFile */

import { append } from "morph:intrinsics";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { iterator, toStringTag } from "../../../core/features/symbol/symbol.ts";
import { randomUUID } from "../crypto/random.ts";
import { Blob, File } from "./blob.ts";

type Entry = [string, string | File];

function toEntry(name: unknown, value: unknown, fileName: unknown): Entry {
  if (!(value instanceof Blob)) return [`${name}`, `${value}`];
  if (value instanceof File && fileName === undefined) return [`${name}`, value];
  return [`${name}`, new File([value], fileName ?? "blob", value)];
}

export class FormData {
  #entries: Entry[] = [];

  append(name: unknown, value: unknown, fileName?: unknown): void {
    append(this.#entries, toEntry(name, value, fileName));
  }

  set(name: unknown, value: unknown, fileName?: unknown): void {
    const first = this.#entries.findIndex((entry: Entry): boolean => entry[0] === `${name}`);
    this.delete(name);
    this.#entries.splice(first < 0 ? this.#entries.length : first, 0, toEntry(name, value, fileName));
  }

  delete(name: unknown): void {
    this.#entries = this.#entries.filter((entry: Entry): boolean => entry[0] !== `${name}`);
  }

  getAll(name: unknown): unknown[] {
    const matching = this.#entries.filter((entry: Entry): boolean => entry[0] === `${name}`);
    return matching.map((entry: Entry): unknown => entry[1]);
  }

  get(name: unknown): unknown {
    return this.getAll(name)[0] ?? null;
  }

  has(name: unknown): boolean {
    return this.getAll(name).length > 0;
  }

  forEach(visit: Callback, receiver?: unknown): void {
    for (const [name, value] of this.#entries) visit.call(receiver, value, name, this);
  }

  entries(): ArrayIterator<Entry> {
    return this.#entries.map(([name, value]: Entry): Entry => [name, value]).values();
  }

  keys(): Iterator<string> {
    return this.#entries.map((entry: Entry): string => entry[0]).values();
  }

  values(): Iterator<unknown> {
    return this.#entries.map((entry: Entry): unknown => entry[1]).values();
  }

  [iterator](): Iterator<Entry> {
    return this.entries();
  }

  /** @prototype */
  [toStringTag]: string = "FormData";
}

function withCarriageReturns(text: string): string {
  return text.replaceAll("\r\n", "\n").replaceAll("\r", "\n").replaceAll("\n", "\r\n");
}

function quote(text: string): string {
  return `"${text.replaceAll("\r", "%0D").replaceAll("\n", "%0A").replaceAll('"', "%22")}"`;
}

export function toMultipart(form: FormData): Blob {
  const boundary = `----formdata-${randomUUID()}`;
  const parts: unknown[] = [];
  for (const [name, value] of form.entries()) {
    append(parts, `--${boundary}\r\nContent-Disposition: form-data; name=${quote(withCarriageReturns(name))}`);
    if (typeof value === "string") {
      parts.push("\r\n\r\n", withCarriageReturns(value), "\r\n");
    } else {
      const type = value.type || "application/octet-stream";
      parts.push(`; filename=${quote(value.name)}\r\nContent-Type: ${type}\r\n\r\n`, value, "\r\n");
    }
  }
  return new Blob([...parts, `--${boundary}--\r\n`], { type: `multipart/form-data; boundary=${boundary}` });
}

/** A parameter of a header's value, quoted or not. */
function parameter(value: string, name: string): string | undefined {
  const start = value.toLowerCase().replaceAll("; ", ";\0").replaceAll(";", "\0").indexOf(`\0${name}=`);
  if (start < 0) return undefined;
  const rest = value.slice(start + name.length + 2);
  const text = rest.startsWith('"') ? rest.split('"')[1] : rest.split(";")[0];
  return text.replaceAll("%0D", "\r").replaceAll("%0A", "\n").replaceAll("%22", '"');
}

function addPart(form: FormData, part: any): boolean {
  const headEnd = part.indexOf("\r\n\r\n");
  const lines: string[] = part.toString("utf8", 0, headEnd).split("\r\n");
  const field = (name: string): string | undefined =>
    lines
      .find((line: string): boolean => line.toLowerCase().startsWith(name))
      ?.slice(name.length)
      .trim();
  const disposition = field("content-disposition:") ?? "";
  const [name, fileName] = [parameter(disposition, "name"), parameter(disposition, "filename")];
  if (headEnd < 0 || name === undefined) return false;
  const content = part.subarray(headEnd + 4);
  const type = field("content-type:") ?? "text/plain";
  form.append(name, fileName === undefined ? content.toString() : new File([content], fileName, { type }));
  return true;
}

/** `bytes` is a Buffer. `undefined` if they are malformed. */
export function fromMultipart(bytes: any, type: string): FormData | undefined {
  const delimiter = `\r\n--${parameter(type, "boundary")}`;
  const form = new FormData();
  // The first needs no line before it.
  const first = bytes.indexOf(delimiter.slice(2));
  if (first < 0) return undefined;
  for (let start = first + delimiter.length - 2; bytes.toString("latin1", start, start + 2) !== "--";) {
    const end = bytes.indexOf(delimiter, start);
    if (end < 0 || !addPart(form, bytes.subarray(start, end))) return undefined;
    start = end + delimiter.length;
  }
  return form;
}
