import type { CallFacts } from "../../run/facts.ts";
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

  /** Takes in a search, and gives the earlier ones that share words with it. */
  add(call: number, parts: CallParts): CallFacts["resembles"] {
    const search = searchOf(call, parts);
    const earlier = this.#latest.filter(({ topic }) => topic === search.topic);
    this.#latest = [...this.#latest.slice(1 - LOOK_BACK), search];
    return earlier
      .map((other) => ({ call: other.call, similarity: similarity(search.keywords, other.keywords) }))
      .filter((resemblance) => resemblance.similarity > 0);
  }
}

function searchOf(call: number, { frame, freeText }: CallParts): Search {
  const keywords = keywordsOf(freeText.join(" "));
  const numbers = [...keywords].filter((word) => /\d/.test(word)).toSorted();
  return { call, topic: [frame, ...numbers].join(" "), keywords };
}
