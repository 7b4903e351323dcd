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

function hex(unit: number, digits: number): string {
  return unit.toString(16).toUpperCase().padStart(digits, "0");
}

export function escape(text: unknown): string {
  return `${text}`.replace(/[^\w@*+./-]/g, (character: string): string => {
    const unit = character.charCodeAt(0);
    return unit < 0x100 ? `%${hex(unit, 2)}` : `%u${hex(unit, 4)}`;
  });
}

export function unescape(text: unknown): string {
  return `${text}`.replace(/%u([\da-fA-F]{4})|%([\da-fA-F]{2})/g, (_: string, wide?: string, narrow?: string): string =>
    String.fromCharCode(parseInt(wide ?? narrow!, 16)),
  );
}
