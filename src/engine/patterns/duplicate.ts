import { nameCalls } from "../../run/words.ts";
import { defineLoopGuard, stop, strongest, verdictOf, type VerdictDraft, type Watcher } from "../guard.ts";
import { isProgress, type Repeat, type ResultSeen } from "../observation.ts";
import type { Settings } from "../policy.ts";
import { GRACE, patienceFor } from "./stretch.ts";
import { Strikes, type Strike } from "./strikes.ts";

export const duplicate = defineLoopGuard("duplicate", ["call", "refusal", "result", "loss"], (settings) =>
  settings.naive ? watchNaively(settings) : watchResults(settings),
);

type DuplicateWatcher = Watcher<"call" | "refusal" | "result" | "loss">;

/**
 * A strike is one sign of repetition: a call that any guard refused, or one that returned a result which the run
 * already had.
 */
function watchResults({ window, strikes: limit }: Settings["duplicate"]): DuplicateWatcher {
  const strikes = new Strikes(window);
  /** By call, since parallel calls are all seen before the first result. */
  const repeats = new Map<number, Repeat>();

  function judge(strike: Strike, result?: ResultSeen): VerdictDraft | undefined {
    const mayHaveActed = result !== undefined && result.effect !== "read";
    const counts = strikes.add(strike, repeats.get(strike.call));
    const exact = counts.find((count) => count.exact.tries >= limit)?.exact;
    if (exact) return strikeOut(exact.calls, limit, "went over the same ground, and nothing had changed");
    const verdicts = counts.map(({ all }) =>
      all.judge((limit + (mayHaveActed ? GRACE : 0)) * (result ? patienceFor(result) : 1), (calls) => ({
        sentence: `${nameCalls(calls)} got answers that the run already had.`,
        advice: "Use the results above and do something else, or answer with what you have.",
        guess: mayHaveActed ? "they had no effect" : undefined,
      })),
    );
    return strongest(verdicts);
  }

  return (seen) => {
    if (seen.type === "loss") {
      strikes.takeBack(seen.calls);
      return undefined;
    }
    if (seen.type === "refusal") {
      // The refusal is itself the warning.
      const verdict = judge({ call: seen.call, reply: seen.reply, isExact: true });
      return verdict?.action === "stop" ? verdict : undefined;
    }
    if (seen.type === "call") {
      const repeat = seen.repeat && seen.call - seen.repeat.last <= window ? seen.repeat : null;
      if (repeat) repeats.set(seen.call, repeat);
      return repeat?.resultKnown
        ? refuse(seen.call, repeat.last, ", and nothing has changed since")
        : undefined;
    }

    const { call, gain, cause, answeredAt } = seen;
    const repeat = repeats.get(call);
    if (isProgress(seen)) strikes.forgive({ all: gain === "change" });
    if (gain === "familiar" && repeat) strikes.forgiveCall(repeat);
    // An error may be transient, so a repeated one is left to the `errors` guard.
    if (gain !== "nothing" || cause !== null || answeredAt === null || call - answeredAt > window)
      return undefined;
    const sentence = `Call ${call} got the same result as call ${answeredAt}.`;
    return judge(seen, seen) ?? verdictOf("mark", sentence, { calls: [answeredAt, call] });
  };
}

/** The usual first attempt. It never looks at results, so it also refuses polls and retests. */
function watchNaively({ window, strikes: limit }: Settings["duplicate"]): DuplicateWatcher {
  let executed: { call: number; literal: number }[] = [];
  let strikes: number[] = [];
  return (seen) => {
    if (seen.type === "refusal") {
      strikes.push(seen.call);
      return strikes.length >= limit
        ? strikeOut(strikes, limit, "matched recent calls, one after another")
        : undefined;
    }
    if (seen.type !== "call") return undefined;
    const match = executed.find(({ literal }) => literal === seen.literal);
    // An approved call matches the one that was blocked, which never ran.
    if (match && !seen.isApproved) return refuse(seen.call, match.call, "");
    executed = [...executed, seen].slice(-window);
    strikes = [];
    return undefined;
  };
}

function refuse(call: number, earlier: number, since: string): VerdictDraft {
  return verdictOf(
    "refuse",
    `Call ${call} repeats call ${earlier}${since}.`,
    { calls: [earlier, call] },
    `Not run: call ${earlier} was the same, and its result is above. Use that result, or do something else.`,
  );
}

function strikeOut(calls: number[], limit: number, how: string): VerdictDraft {
  return stop("no_progress", `${nameCalls(calls)} ${how}.`, {
    calls: [...calls],
    measured: calls.length,
    limit,
  });
}
