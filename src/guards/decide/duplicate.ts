import { nameCalls } from "../../trace/words.ts";
import { isProgress } from "../observation.ts";
import type { Settings } from "../policy.ts";
import { defineLoopGuard, finding, stop, type Finding, type Watcher } from "./guard.ts";

export const duplicate = defineLoopGuard("duplicate", (settings) =>
  settings.naive ? watchNaively(settings) : watchResults(settings),
);

/**
 * A strike is a refused call, whichever guard refused it, or a repeat that was let through and returned the
 * same. Only progress clears the strikes, and only a change clears those of one call.
 */
function watchResults({ window, strikes: limit }: Settings["duplicate"]): Watcher {
  let strikes: number[] = [];
  /** The strikes of each repeated call, by the number of its first occurrence. */
  const strikesByCall = new Map<number, number[]>();
  let repeated: number | undefined;

  function strike(call: number): Finding | undefined {
    strikes.push(call);
    const own = repeated === undefined ? [] : [...(strikesByCall.get(repeated) ?? []), call];
    const recent = own.filter((earlier) => call - earlier <= window);
    if (repeated !== undefined) strikesByCall.set(repeated, recent);
    const calls = recent.length > strikes.length ? recent : strikes;
    return calls.length >= limit ? strikeOut(calls, limit, "and nothing had changed") : undefined;
  }

  return (seen) => {
    if (seen.type === "call") {
      const repeat = seen.repeat && seen.call - seen.repeat.last <= window ? seen.repeat : undefined;
      repeated = repeat?.first;
      if (!repeat?.resultKnown || seen.kind === "send") return undefined;
      return refuse(seen.call, repeat.last, ", and nothing has changed since");
    }
    if (seen.type === "refusal") return strike(seen.call);
    if (seen.type !== "result") return undefined;

    if (isProgress(seen)) strikes = [];
    if (seen.gain === "change") strikesByCall.clear();
    // An error may pass, so repeating it is left to the `errors` guard.
    const isIdleRepeat = seen.gain === "nothing" && seen.sameAs.length > 0 && seen.cause === null;
    if (!isIdleRepeat || repeated === undefined) return undefined;
    const sentence = `Call ${seen.call} repeated call ${seen.sameAs.at(-1)} and got the same result.`;
    return strike(seen.call) ?? finding("mark", sentence, { calls: [...seen.sameAs, seen.call] });
  };
}

/** The usual first attempt. It never looks at results, so it also refuses polls and retests. */
function watchNaively({ window, strikes: limit }: Settings["duplicate"]): Watcher {
  let executed: { call: number; literal: number }[] = [];
  let strikes: number[] = [];
  return (seen) => {
    if (seen.type === "refusal") {
      strikes.push(seen.call);
      return strikes.length >= limit ? strikeOut(strikes, limit, "one after another") : undefined;
    }
    if (seen.type !== "call") return undefined;
    const match = executed.find(({ literal }) => literal === seen.literal);
    if (match) return refuse(seen.call, match.call, "");
    executed = [...executed, seen].slice(-window);
    strikes = [];
    return undefined;
  };
}

function refuse(call: number, earlier: number, since: string): Finding {
  return finding(
    "refuse",
    `Call ${call} repeats call ${earlier}${since}.`,
    { calls: [earlier, call] },
    `Not run: call ${earlier} was the same, and its result is above. Use that result, or do something else.`,
  );
}

function strikeOut(calls: number[], limit: number, how: string): Finding {
  const what = calls.length === 1 ? "an earlier one" : "earlier ones";
  return stop("no_progress", `${nameCalls(calls)} repeated ${what} ${how}.`, {
    calls: [...calls],
    measured: calls.length,
    limit,
  });
}
