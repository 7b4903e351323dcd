import { morph_uri_decode, morph_uri_encode } from "morph:runtime";

function requireWellFormed(result: string | undefined): string {
  if (result === undefined) throw new URIError("URI malformed");
  return result;
}

export function encodeURI(text: unknown): string {
  return requireWellFormed(morph_uri_encode(`${text}`, true));
}

export function encodeURIComponent(text: unknown): string {
  return requireWellFormed(morph_uri_encode(`${text}`, false));
}

export function decodeURI(text: unknown): string {
  return requireWellFormed(morph_uri_decode(`${text}`, true));
}

export function decodeURIComponent(text: unknown): string {
  return requireWellFormed(morph_uri_decode(`${text}`, false));
}
