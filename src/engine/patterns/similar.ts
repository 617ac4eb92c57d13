import { formatPercent } from "../../run/words.ts";
import { defineLoopGuard, verdictOf } from "../guard.ts";
import type { CallSeen, Resemblance } from "../observation.ts";

/** The earlier call that this one most resembles, where it is alike enough to be a rewording. */
export function rewordingOf(resembles: CallSeen["resembles"], threshold: number): Resemblance | undefined {
  const best = resembles.toSorted((a, b) => b.similarity - a.similarity)[0];
  return best && best.similarity >= threshold ? best : undefined;
}

export const similar = defineLoopGuard("similar", ["call", "result"], ({ threshold }) => {
  /** Maps a search to a rewording of it that found nothing new. Further rewordings of that search are refused. */
  const exhausted = new Map<number, number>();
  /** The call that each rewording rewords. */
  const originals = new Map<number, number>();

  return (seen) => {
    if (seen.type === "result") {
      const original = originals.get(seen.call);
      // After an empty result, other words may still find something. After the same hits twice, they are unlikely to.
      if (
        original !== undefined &&
        seen.gain === "nothing" &&
        !seen.signs.includes("miss") &&
        seen.cause === null
      ) {
        exhausted.set(original, seen.call).set(seen.call, seen.call);
      }
      return undefined;
    }

    const { call, resembles } = seen;
    if (resembles.length === 0) return undefined;
    const spent = rewordingOf(
      resembles.filter((earlier) => exhausted.has(earlier.call)),
      threshold,
    );
    const reworded = spent ?? rewordingOf(resembles, threshold);
    if (!reworded) return undefined;
    originals.set(call, reworded.call);

    const alike = `Call ${call} rewords call ${reworded.call}: they are ${formatPercent(reworded.similarity)} alike.`;
    const facts = { calls: [reworded.call, call], measured: reworded.similarity, limit: threshold };
    // A name such as `get_answer` does not say for sure that the tool only searches.
    if (!spent || seen.trust === "doubtful") return verdictOf("mark", alike, facts);
    return verdictOf(
      "refuse",
      `${alike} Call ${exhausted.get(spent.call)} already tried a rewording and found nothing new.`,
      facts,
      `Not run: call ${spent.call} searched for this, and its results are above. Use them, or look for something else.`,
    );
  };
});
