import { stemmer } from "stemmer";

const FILLER = new Set(
  (
    "a about an and any are as at be best by can do does for from how i in is it its me my of on or our " +
    "please should some that the their there this to us we what whether which with you your"
  ).split(" "),
);

/** Scripts that put no spaces between words are compared character by character. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu;

/** The words that carry a text's meaning, stemmed. Stemming and filler words are English only. */
export function keywordsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(WORD) ?? [];
  return new Set(words.filter((word) => !FILLER.has(word)).map((word) => stemmer(word)));
}

/** Shared words over all words, from 0 to 1. */
export function similarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared += 1;
  return shared === 0 ? 0 : shared / (a.size + b.size - shared);
}
