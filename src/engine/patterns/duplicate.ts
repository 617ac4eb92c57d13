import { nameCalls } from "../../run/words.ts";
import { defineGuard, type Watcher } from "../guard.ts";
import { hasContent, isProgress, type Repeat } from "../observation.ts";
import { counted, flag, range, whole } from "../setting.ts";
import { stop, stronger, verdictOf, type VerdictDraft } from "../verdict.ts";
import { REPEAT, REREAD } from "./going-nowhere.ts";
import { GRACE, leewayFor, patienceFor, Stretch } from "./stretch.ts";
import { Strikes, type Strike } from "./strikes.ts";

/** One call that is repeated this often is a loop, also where its effect is unknown and the guard lets it go on. */
const LOOP_REPEATS = 3;

export const duplicate = defineGuard({
  key: "duplicate",
  label: "Duplicates",
  explanation:
    "Refuses a repeated call if nothing has changed since it last ran. Each refusal or repeated result is a strike. The classic rule refuses every recent repeat, even a poll.",
  lesson: "duplicates",
  settings: {
    window: whole("Calls remembered", 20),
    strikes: whole("Strikes until it stops", 3),
    naive: flag("Classic rule: ignore what changed"),
  },
  main: { key: "strikes", stops: range(1, 10), format: counted("strike") },
  patterns: [REPEAT, REREAD],
  canTest: hasContent,
  loosen: (settings) => ({ ...settings, strikes: settings.strikes + 1 }),
  isPerTurn: true,
  code: ({ naive }) => ({
    beforeCall: naive
      ? [
          'if (isRecent(call) && ++strikes >= #) return stop("no_progress");',
          "if (isRecent(call)) { refuse(call); continue; }",
        ]
      : [
          'if (strikesWith(call) >= #) return stop("no_progress");',
          "if (isRepeat(call)) { refuse(call); continue; }",
        ],
  }),
  sees: ["call", "refusal", "result", "loss"],
  watch: ({ window, strikes, naive }, { open }) =>
    naive ? watchNaively(window, strikes) : watchResults(window, strikes, new Strikes(window, open)),
});

type DuplicateWatcher = Watcher<"call" | "refusal" | "result" | "loss">;

function watchResults(window: number, limit: number, strikes: Strikes): DuplicateWatcher {
  /** By call, since parallel calls are all seen before the first result. */
  const repeats = new Map<number, Repeat>();

  let leeway = 0;

  function judge(strike: Strike, patience = 1): VerdictDraft | undefined {
    const [sinceProgress, own] = strikes.add(strike);
    if (own?.all.hasCloseTries(own.all.fair + LOOP_REPEATS * patience)) own.all.isLoop = true;
    const exact = [sinceProgress, own].find(
      (count) => count && isOutOfStrikes(count.exact, limit + leeway),
    )?.exact;
    const allowed = (limit + Math.max(leeway, strike.mayHaveActed ? GRACE : 0)) * patience;
    return (
      exact?.stop(exact.items.length, limit + leeway) ??
      stronger(sinceProgress.all.judge(allowed), own?.all.judge(allowed))
    );
  }

  return (seen) => {
    if (seen.type === "loss") {
      strikes.takeBack(seen.calls);
      return undefined;
    }
    if (seen.type === "refusal") {
      const { call, reply } = seen;
      const verdict = judge({
        call,
        reply,
        repeat: repeats.get(call),
        isExact: true,
        isRefused: true,
        mayHaveActed: false,
      });
      // The refusal is itself the warning.
      return verdict?.action === "stop" ? verdict : undefined;
    }
    if (seen.type === "call") {
      const repeat = seen.repeat && seen.call - seen.repeat.last <= window ? seen.repeat : null;
      if (repeat) repeats.set(seen.call, repeat);
      return repeat?.resultKnown
        ? refuse(seen.call, repeat.last, ", and nothing has changed since")
        : undefined;
    }

    const { call, reply, gain, cause, answeredAt, isExact } = seen;
    const repeat = repeats.get(call);
    leeway = leewayFor(seen);
    if (isProgress(seen)) strikes.forgive({ all: gain === "change" });
    if (gain === "familiar" && repeat) strikes.forgiveCall(repeat);
    // An error may be transient, so a repeated one is left to the `errors` guard.
    if (gain !== "nothing" || cause !== null || answeredAt === null || call - answeredAt > window)
      return undefined;
    const sentence = `Call ${call} got the same result as call ${answeredAt}.`;
    const strike = { call, reply, repeat, isExact, isRefused: false, mayHaveActed: seen.effect !== "read" };
    return judge(strike, patienceFor(seen)) ?? verdictOf("mark", sentence, { calls: [answeredAt, call] });
  };
}

/** Exact strikes need no warning, if the model has seen a refusal and gone on, or has repeated itself within one reply. */
function isOutOfStrikes({ tries, items }: Stretch<Strike>, limit: number): boolean {
  const reply = items.at(-1)?.reply;
  const isTold = () => items.some((one) => one.isRefused && one.reply !== reply);
  return (
    tries >= limit && (isTold() || items.filter((one) => one.isRefused && one.reply === reply).length > 1)
  );
}

/** The usual first attempt. It never looks at results, so it also refuses polls and retests. */
function watchNaively(window: number, limit: number): DuplicateWatcher {
  let executed: { call: number; literal: number }[] = [];
  let strikes: number[] = [];
  return (seen) => {
    if (seen.type === "refusal") {
      strikes.push(seen.call);
      if (strikes.length < limit) return undefined;
      const sentence = `${nameCalls(strikes)} matched recent calls, one after another.`;
      return stop("no_progress", sentence, { calls: [...strikes], measured: strikes.length, limit });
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
