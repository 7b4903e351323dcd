import { codeUnit } from "morph:intrinsics";
import { DOMException } from "../events/dom_exception.ts";

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const WHITESPACE = " \t\n\f\r";

function refuse(message: string): never {
  throw new DOMException(message, "InvalidCharacterError");
}

export function btoa(data: unknown): string {
  const bytes = `${data}`;
  let encoded = "";
  let bits = 0;
  let count = 0;
  for (let index = 0; index < bytes.length; index++) {
    const byte = codeUnit(bytes, index);
    if (byte > 0xff) refuse("Invalid character");
    bits = (bits << 8) | byte;
    for (count += 8; count >= 6; count -= 6) encoded += ALPHABET.charAt((bits >> (count - 6)) & 63);
  }
  if (count === 0) return encoded;
  return encoded + ALPHABET.charAt((bits << (6 - count)) & 63) + (count === 2 ? "==" : "=");
}

export function atob(data: unknown): string {
  let decoded = "";
  let bits = 0;
  let count = 0;
  let digits = 0;
  let padding = 0;
  for (const character of `${data}`) {
    if (character === "=") {
      padding++;
    } else if (!WHITESPACE.includes(character)) {
      const digit = ALPHABET.indexOf(character);
      if (digit < 0 || padding > 0) refuse("Invalid character");
      digits++;
      bits = (bits << 6) | digit;
      count += 6;
      if (count >= 8) decoded += String.fromCharCode((bits >> (count -= 8)) & 0xff);
    }
  }
  if (padding > 2 || (padding > 0 && (digits + padding) % 4 !== 0)) refuse("Invalid character");
  return digits % 4 === 1 ? refuse("The string to be decoded is not correctly encoded.") : decoded;
}
