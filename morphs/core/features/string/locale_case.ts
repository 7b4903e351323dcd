// Changing case for a locale. Unicode tailors that for Turkish, Azerbaijani and Lithuanian, and Node
// also drops the accents of Greek capitals.

import { morph_text_replace, morph_text_to_lower_case, morph_text_to_upper_case } from "morph:runtime";

/** The language of the first locale. */
function languageOf(locales: any): string {
  if (locales === undefined) return "en";
  const tag = `${typeof locales === "string" ? locales : (locales[0] ?? "en")}`;
  const end = tag.indexOf("-");
  const language = morph_text_to_lower_case(end < 0 ? tag : tag.slice(0, end));
  if (language.length < 2 || tag.includes("_")) throw new RangeError("Incorrect locale information provided");
  return language;
}

function refuse(language: string): never {
  throw new Error(`Changing case for the locale ${language} is not supported; leave the argument out`);
}

function replaced(text: string, sought: string, replacement: string): string {
  return morph_text_replace(text, sought, replacement, true);
}

export function lowerCaseFor(text: string, locales: unknown): string {
  const language = languageOf(locales);
  if (language === "lt") refuse(language);
  if (language !== "tr" && language !== "az") return morph_text_to_lower_case(text);
  return morph_text_to_lower_case(replaced(replaced(replaced(text, "I\u0307", "i"), "İ", "i"), "I", "ı"));
}

export function upperCaseFor(text: string, locales: unknown): string {
  const language = languageOf(locales);
  if (language === "lt" || language === "el") refuse(language);
  return morph_text_to_upper_case(language === "tr" || language === "az" ? replaced(text, "i", "İ") : text);
}
