import { phrasesOf } from "./phrases.ts";

/** A set cannot grow without end, so a run that has seen this many phrases twice over forgets the oldest. */
const MOST_PHRASES = 4_000_000;
/** Fewer phrases than this are no excerpt of anything. */
const SHORTEST_EXCERPT = 8;

/** The text that a run has seen, as overlapping phrases. */
export class KnownText {
  #newer = new Set<number>();
  #older = new Set<number>();

  /** Takes in the versions of one text, and gives the share that was new in the most familiar of them. */
  learn(versions: string[], { isExcerpt }: { isExcerpt: boolean }): number {
    const phrased = versions.filter((text, place) => versions.indexOf(text) === place).map(phrasesOf);
    const novelty = Math.min(...phrased.map((phrases) => this.#novelty(phrases, isExcerpt)));
    for (const phrases of phrased) for (const phrase of phrases) this.#add(phrase);
    return novelty;
  }

  #novelty(all: number[], isExcerpt: boolean): number {
    // An excerpt may begin and end in the middle of a word.
    const phrases = isExcerpt && all.length > SHORTEST_EXCERPT ? all.slice(1, -1) : all;
    let fresh = 0;
    for (const phrase of phrases) if (!this.#newer.has(phrase) && !this.#older.has(phrase)) fresh += 1;
    return fresh === 0 ? 0 : fresh / phrases.length;
  }

  #add(phrase: number): void {
    if (this.#newer.size >= MOST_PHRASES) [this.#older, this.#newer] = [this.#newer, new Set()];
    this.#newer.add(phrase);
  }
}
