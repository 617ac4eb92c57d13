import type { ResultFacts } from "../../run/facts.ts";
import { phrasesOf } from "./phrases.ts";

/** Bounds memory. When the newer table reaches this size, the older one is dropped and a new one begins. */
const MOST_PHRASES = 4_000_000;
/** An excerpt's first and last phrases are ignored only if it has more phrases than this. */
const SHORTEST_EXCERPT = 8;

type Familiarity = Pick<ResultFacts, "novelty" | "seenSince">;

/** The text that an agent has seen, as overlapping phrases, each with the last call that showed it. */
export class KnownText {
  #newer = new Map<number, number>();
  #older: Map<number, number> | undefined;

  /** Takes in the versions of one result, and says how well the most familiar of them was known. */
  learn(versions: string[], call: number, { isExcerpt }: { isExcerpt: boolean }): Familiarity {
    const phrased = versions.filter((text, place) => versions.indexOf(text) === place).map(phrasesOf);
    const known = phrased.map((phrases) => this.#familiarity(phrases, call, isExcerpt));
    if (this.#newer.size >= MOST_PHRASES) [this.#older, this.#newer] = [this.#newer, new Map()];
    for (const phrases of phrased) for (const phrase of phrases) this.#newer.set(phrase, call);
    return {
      novelty: Math.min(...known.map(({ novelty }) => novelty)),
      seenSince: Math.max(...known.map(({ seenSince }) => seenSince)),
    };
  }

  #familiarity(all: number[], call: number, isExcerpt: boolean): Familiarity {
    // An excerpt may begin and end in the middle of a word.
    const phrases = isExcerpt && all.length > SHORTEST_EXCERPT ? all.slice(1, -1) : all;
    let [fresh, seenSince] = [0, call];
    for (const phrase of phrases) {
      const seenAt = this.#newer.get(phrase) ?? this.#older?.get(phrase) ?? 0;
      if (seenAt === 0) fresh += 1;
      if (seenAt < seenSince) seenSince = seenAt;
    }
    return { novelty: fresh === 0 ? 0 : fresh / phrases.length, seenSince };
  }
}
