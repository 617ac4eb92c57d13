/** What a call did for the run, in a sentence or two. */
import type { CallEntry } from "../../../analysis/entries.ts";
import type { Gain } from "../../../engine/observation.ts";
import { formatPercent, plural } from "../../../run/words.ts";

const GAINS: Record<Gain, string> = {
  change: "It changed something, or showed that something had changed.",
  evidence: "It brought new evidence.",
  familiar:
    "It had a good reason to ask, but the result was nothing new. That is neither progress nor a loop.",
  wait: "It is waiting for something to change, which a poll may do for a while.",
  nothing: "It brought nothing that the run had not seen.",
  unknown: "Its result was not recorded, so nothing can be said of it.",
};

/** `source` is the earlier call that the words name. */
export function storyOfCall(
  entry: CallEntry,
  calls: CallEntry[],
): { words: string; source?: CallEntry } | undefined {
  const { seen, sendsAgain } = entry;
  if (!seen) return undefined;
  if (seen.cause !== null) return storyOfError(entry, calls);
  if (sendsAgain) return { words: "An earlier call sent this, or may have, so it may have gone out twice." };
  if (seen.gain === "evidence")
    return { words: `${GAINS.evidence} ${formatPercent(seen.novelty)} of its text was new.` };
  const source = seen.gain === "nothing" && seen.answeredAt !== null ? calls[seen.answeredAt - 1] : undefined;
  if (!source) return { words: GAINS[seen.gain] };
  return {
    words: `It got the same answer as call ${source.request.call}, so it brought nothing new.`,
    source,
  };
}

function storyOfError({ request, seen }: CallEntry, calls: CallEntry[]) {
  const failed = seen?.failure === "guessed" ? "Its result reads as an error" : "It failed";
  const alike = calls.filter(
    (call) => call.seen?.cause === seen?.cause && call.request.lane === request.lane,
  );
  const earlier = alike.filter((call) => call.request.call < request.call);
  const source = earlier[0];
  if (!source) {
    const later = alike.length - 1;
    return {
      words: later > 0 ? `${failed}, and ${plural(later, "later call")} met the same error.` : `${failed}.`,
    };
  }
  const first = `call ${source.request.call}`;
  const those = earlier.length > 1 ? `${plural(earlier.length, "earlier call")}, from ${first} on` : first;
  const how = earlier.some((call) => call.seen?.signature === seen?.signature)
    ? "The very same call had failed already."
    : "The call was different, but the error was the same.";
  return { words: `${failed}. It met the same error as ${those}. ${how}`, source };
}
