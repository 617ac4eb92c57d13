import { LRUCache } from "lru-cache";
import { joinedText } from "../../formats/import/messages/parts.ts";
import { clip } from "../../run/words.ts";
import type { ClientRequest } from "./client-request.ts";

/** It is reported at each of these counts. */
const REPORTED_AT = new Set([5, 25, 100, 1000]);

/**
 * Notices a request that is asked afresh each time the last one has been answered, as by code that retries after a
 * parse failure. Sampling looks the same, so it is only reported.
 */
export class AskedAgain {
  readonly #answers = new LRUCache<string, number>({ max: 1000 });

  /** Call as a request comes, and call the result once it is answered. That gives what to report, if anything. */
  note({ marks: { request }, prompt }: ClientRequest): () => string | undefined {
    const before = this.#answers.get(request) ?? 0;
    return () => {
      // Requests that overlap count as one.
      if ((this.#answers.get(request) ?? 0) > before) return undefined;
      this.#answers.set(request, before + 1);
      if (!REPORTED_AT.has(before + 1)) return undefined;
      const said = clip(joinedText(prompt.messages.at(-1)?.parts ?? []), 60);
      return `The same request was asked and answered ${before + 1} times, one after another: "${said}". Unless it is sampling, a loop outside the conversation repeats it. Only --budget stops that.`;
    };
  }
}
