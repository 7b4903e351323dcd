import {
  morph_segment_graphemes,
  morph_segment_sentences,
  morph_segment_words,
  morph_throw_range_error,
} from "morph:runtime";
import { toIntegerOrInfinity } from "../protocols/coercion.ts";
import { iterator, toStringTag } from "../symbol/symbol.ts";

interface Segment {
  segment: string;
  index: number;
  input: string;
  isWordLike?: boolean;
}

type Split = (input: string) => Segment[];

function locate(pieces: string[], input: string): Segment[] {
  let end = 0;
  return pieces.map((segment: string): Segment => {
    end += segment.length;
    return { segment, index: end - segment.length, input };
  });
}

function splitWords(input: string): Segment[] {
  if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u.test(input)) {
    morph_throw_range_error("Morph has no dictionary to find the words of a script that is written without spaces");
  }
  const describe = (found: Segment): Segment => ({ ...found, isWordLike: /[\p{L}\p{N}]|__/u.test(found.segment) });
  return locate(morph_segment_words(input), input).map(describe);
}

/** A program links only the rules that it may ask for. */
function splitterFor(granularity: unknown): Split {
  if (granularity === "grapheme") return (input: string): Segment[] => locate(morph_segment_graphemes(input), input);
  if (granularity === "sentence") return (input: string): Segment[] => locate(morph_segment_sentences(input), input);
  if (granularity === "word") return splitWords;
  return morph_throw_range_error(`Value ${granularity} out of range for Intl.Segmenter options property granularity`);
}

class Segments {
  readonly #all: Segment[];

  constructor(all: Segment[]) {
    this.#all = all;
  }

  containing(position: unknown): Segment | undefined {
    const unit = toIntegerOrInfinity(position);
    return this.#all.find(({ segment, index }: Segment): boolean => unit >= index && unit < index + segment.length);
  }

  [iterator](): object {
    return this.#all.values();
  }
}

/** The rules are the same for every locale. */
export class Segmenter {
  readonly #split: Split;

  constructor(_locales?: unknown, options?: any) {
    this.#split = splitterFor(options?.granularity ?? "grapheme");
  }

  segment(text: unknown): Segments {
    return new Segments(this.#split(`${text}`));
  }

  /** @prototype */
  [toStringTag] = "Intl.Segmenter";
}
