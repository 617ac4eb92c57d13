import type { Resemblance } from "../observation.ts";
import type { CallParts } from "./signature.ts";
import { keywordsOf, similarity } from "./wording.ts";

const LOOK_BACK = 20;

interface Search {
  call: number;
  /** Its other arguments and its numbers: searches for 2023 and for 2024 are about different things. */
  topic: string;
  keywords: Set<string>;
}

/** The latest calls with free text, to tell when a new one rewords them. */
export class Searches {
  #latest: Search[] = [];

  add(call: number, parts: CallParts): void {
    this.#latest = [...this.#latest.slice(1 - LOOK_BACK), searchOf(call, parts)];
  }

  resembling(parts: CallParts, sinceCall: number): Resemblance[] {
    const { topic, keywords } = searchOf(0, parts);
    return this.#latest
      .filter((earlier) => earlier.call >= sinceCall && earlier.topic === topic)
      .map((earlier) => ({ call: earlier.call, similarity: similarity(keywords, earlier.keywords) }))
      .filter((resemblance) => resemblance.similarity > 0);
  }
}

function searchOf(call: number, { frame, freeText }: CallParts): Search {
  const keywords = keywordsOf(freeText.join(" "));
  const numbers = [...keywords].filter((word) => /\d/.test(word)).toSorted();
  return { call, topic: [frame, ...numbers].join(" "), keywords };
}
