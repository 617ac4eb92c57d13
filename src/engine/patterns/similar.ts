import { formatPercent, nameCalls } from "../../run/words.ts";
import { defineGuard, type Watcher } from "../guard.ts";
import { hasContent, type CallSeen, type Resemblance } from "../observation.ts";
import { range, share } from "../setting.ts";
import { verdictOf } from "../verdict.ts";
import type { Pattern } from "./pattern.ts";
import type { Description, OpenStretch, Stretch } from "./stretch.ts";

const REWORDING: Pattern = {
  kind: "rewording",
  label: "Reworded search",
  lesson: "duplicates",
  specificity: 4,
  headline: (tools) => `The agent keeps asking ${tools} the same thing`,
  cause: "queries",
  limits: [
    {
      title:
        "Refuse a rewording once one has found nothing new: switch on “Reworded calls” and “Duplicates”.",
      change: { similar: { threshold: 0.6 }, duplicate: { strikes: 3, naive: false } },
    },
  ],
  remedies: ({ tool, signs }) => [
    !signs.includes("miss") && {
      title: `Make ${tool} say when it has no other hits.`,
      changesTool: true,
      detail:
        "Each wording brought back what the agent already had, and it went on as if there might be more.",
    },
    {
      title: "Say when the search is over.",
      detail: "It went on searching after the results had stopped changing.",
      line: "When a reworded search finds nothing new, stop searching. Answer from what you have, and say what you could not find.",
    },
  ],
};

export const similar = defineGuard({
  key: "similar",
  label: "Reworded calls",
  explanation:
    "Marks a search that rewords an earlier one. Once a rewording has found nothing new, it refuses further ones.",
  lesson: "duplicates",
  settings: { threshold: share("Share of words in common, 0 to 1", 0.6) },
  main: {
    key: "threshold",
    stops: range(0.2, 1, 0.05),
    format: (threshold) => `${Number((threshold * 100).toPrecision(12))}% alike`,
  },
  patterns: [REWORDING],
  canTest: hasContent,
  isPerTurn: true,
  code: () => ({ beforeCall: ["if (isRewording(call, #)) { refuse(call); continue; }"] }),
  sees: ["call", "refusal", "result"],
  watch: ({ threshold }, { open }) => watchSearches(threshold, open),
});

/** A search and three rewordings that find nothing new are a loop. */
const LOOP_SEARCHES = 4;
/** A rewording that comes more calls than this after the last one starts a new stretch. */
const LONGEST_GAP = 6;

/** The earlier call that this one most resembles, where it is alike enough to be a rewording. */
export function rewordingOf(resembles: CallSeen["resembles"], threshold: number): Resemblance | undefined {
  const best = resembles.toSorted((a, b) => b.similarity - a.similarity)[0];
  return best && best.similarity >= threshold ? best : undefined;
}

function watchSearches(threshold: number, open: OpenStretch): Watcher<"call" | "refusal" | "result"> {
  /** Maps a search to a rewording of it that found nothing new. Further rewordings of that search are refused. */
  const exhausted = new Map<number, number>();
  /** The call that each rewording rewords. A repeat of a rewording rewords the same call. */
  const originals = new Map<number, { original: number; isRepeat: boolean }>();
  let fruitless: Stretch | undefined;

  return (seen) => {
    if (seen.type !== "call") {
      const { call, reply } = seen;
      const { original, isRepeat } = originals.get(call) ?? {};
      if (original === undefined || (seen.type === "result" && seen.gain !== "nothing")) return undefined;
      if (!fruitless || call - fruitless.lastCall > LONGEST_GAP)
        fruitless = open(describe).addFair({ call: original, reply: 0 });
      fruitless.isLoop = fruitless.add({ call, reply }).tries >= LOOP_SEARCHES;
      if (seen.type === "refusal") return undefined;
      // After an empty result, other words may still find something. After the same hits twice, they are unlikely to.
      const gotSameHits = !isRepeat && !seen.signs.includes("miss") && seen.cause === null;
      if (gotSameHits) exhausted.set(original, call).set(call, call);
      return undefined;
    }

    const { call, repeat, resembles } = seen;
    const repeated = repeat && originals.get(repeat.first);
    if (repeated) originals.set(call, { ...repeated, isRepeat: true });
    if (resembles.length === 0) return undefined;
    const spent = rewordingOf(
      resembles.filter((earlier) => exhausted.has(earlier.call)),
      threshold,
    );
    const reworded = spent ?? rewordingOf(resembles, threshold);
    if (!reworded) return undefined;
    originals.set(call, { original: reworded.call, isRepeat: false });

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
}

function describe({ calls: [original, ...rewordings] }: Stretch): Description {
  return {
    pattern: REWORDING,
    sentence: `${nameCalls(rewordings)} put the search of call ${original} in other words, and found nothing new.`,
  };
}
