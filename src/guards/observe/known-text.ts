/** Words to a phrase: few enough that shifted text is recognised, and enough that shared jargon is not. */
const PHRASE_WORDS = 4;

/** A phrase never spans two lines or two JSON items, so a reordered list brings nothing new. */
const BREAK = /\\n|[\n{}[\]]|",\s*"(?![^"]*":)/;
const LINE_NUMBER = /^\s*\d+(?:[.:)|]\s|[\t→])\s*(?=\S)/;
const WORD = /[\p{L}\p{N}_]+/gu;

/** The text that a run has seen, as overlapping phrases. */
export class KnownText {
  readonly #phrases = new Set<string>();

  /** Takes in the versions of one text, and gives the share that was new in the most familiar of them. */
  learn(versions: string[], { isExcerpt }: { isExcerpt: boolean }): number {
    const phrased = [...new Set(versions)].map((text) => text.split(BREAK).flatMap(phrasesOf));
    const novelty = Math.min(...phrased.map((phrases) => this.#novelty(phrases, isExcerpt)));
    for (const phrases of phrased) for (const phrase of phrases) this.#phrases.add(phrase);
    return novelty;
  }

  #novelty(all: string[], isExcerpt: boolean): number {
    // An excerpt may begin and end in the middle of a word.
    const phrases = isExcerpt && all.length > 2 * PHRASE_WORDS ? all.slice(1, -1) : all;
    const fresh = phrases.filter((phrase) => !this.#phrases.has(phrase));
    return fresh.length === 0 ? 0 : fresh.length / phrases.length;
  }
}

function phrasesOf(line: string): string[] {
  const words = line.replace(LINE_NUMBER, "").match(WORD) ?? [];
  if (words.length === 0) return [];
  const length = Math.max(1, words.length - PHRASE_WORDS + 1);
  return Array.from({ length }, (_, start) => words.slice(start, start + PHRASE_WORDS).join(" "));
}
