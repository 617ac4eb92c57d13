/** Node's own hash is many times as fast as the portable one, and the proxy hashes a whole history for each request. */
import { createHash, type Hash } from "node:crypto";
import type { Digests } from "../../formats/conversations/marks.ts";

export function digest(...parts: (string | undefined)[]): string {
  return hexOf(createHash("sha256").update(parts.join("\0")));
}

export const DIGESTS: Digests = {
  of: digest,
  ofStarts(items, counts) {
    const hash = createHash("sha256");
    return counts.map((count, place) => {
      for (const item of items.slice(counts[place - 1], count)) hash.update(item);
      return hexOf(hash.copy());
    });
  },
};

function hexOf(hash: Hash): string {
  return hash.digest("hex").slice(0, 32);
}
