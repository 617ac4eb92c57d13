import { LRUCache } from "lru-cache";
import { guardLabel } from "../../engine/names.ts";
import type { Policy } from "../../engine/policy.ts";
import { activityAfter, type Activity } from "../../run/activity.ts";
import { eventsOf, type RunEvent } from "../../run/events.ts";
import { endOf } from "../../run/run.ts";
import { titleOfRun } from "../../run/title.ts";
import { chargeOf } from "../../run/totals.ts";
import { clip, formatUsd, plural } from "../../run/words.ts";
import type { Recorded } from "../../watch/journal/journal.ts";
import { Replayer } from "./replayer.ts";

/** What each action is called when it is taken, and when the run is only observed. */
const WORDS = {
  warn: ["Warned", "Would warn"],
  // The proxy withholds some of these calls, and lets a repeated read run with a note.
  refuse: ["Flagged a call in", "Would flag a call in"],
  stop: ["Stopped", "Would stop"],
} as const;

const NO_RUN =
  "No new run was seen. An agent that sets its provider's address itself does not go through the proxy.";

/** Says a line for each warning and stop and whenever an agent starts, answers or fails. It keeps the counts for the summary. */
export class Narrator {
  readonly #policy: () => Policy;
  readonly #say: (line: string) => void;
  readonly #counts = { runs: 0, modelCalls: 0, toolCalls: 0, unpriced: 0, costUsd: 0 };
  readonly #verdicts = { warn: 0, refuse: 0, stop: 0, observedStop: 0 };
  /** What was last said of each recent run. */
  readonly #states = new LRUCache<string, { activity: Activity | undefined; said: string }>({ max: 5000 });
  readonly #stopped = new LRUCache<string, true>({ max: 5000 });
  readonly #replayer = new Replayer();

  constructor(policy: () => Policy, say: (line: string) => void) {
    this.#policy = policy;
    this.#say = say;
  }

  add(step: Recorded): void {
    this.#counts.runs += Number(step.isFirst);
    this.#count(step.events, 1);
    this.#count(step.replaced, -1);
    const { header, from, events, whole } = step;
    const run = whole && { ...header, events: whole };
    const verdicts = run
      ? this.#replayer.newVerdicts(run, from, this.#policy())
      : eventsOf(events, "guard-fired").map(({ verdict }) => verdict);
    const name = `"${clip(run ? titleOfRun(run) : header.title, 50)}" (${header.id})`;
    for (const { action, guard, evidence, isObserved } of verdicts) {
      if (action !== "warn" && action !== "refuse" && action !== "stop") continue;
      this.#verdicts[action === "stop" && isObserved ? "observedStop" : action] += 1;
      const line = `${WORDS[action][isObserved ? 1 : 0]} ${name}. ${guardLabel(guard)}: ${evidence.sentence}`;
      this.#say(line.replace(/\s+/g, " "));
      // Other guards may warn of the same call, but after a stop the agent is told nothing more.
      if (action === "stop" && !isObserved) this.#stopped.set(header.id, true);
      if (action === "stop") break;
    }
    this.#tellState(step, name);
  }

  get hasSeenRuns(): boolean {
    return this.#states.size > 0;
  }

  summary(): string {
    const { runs, modelCalls, toolCalls, unpriced, costUsd } = this.#counts;
    const { warn, refuse, stop, observedStop } = this.#verdicts;
    if (runs === 0) return NO_RUN;
    const priced = `about ${formatUsd(Math.max(0, costUsd))}`;
    const partly = costUsd > 0 ? `${priced} and ${plural(unpriced, "call")} of unknown cost` : "cost unknown";
    const outcomes = [
      plural(warn, "warning"),
      ...(refuse > 0 ? [plural(refuse, "flagged call")] : []),
      ...(stop > 0 || observedStop === 0 ? [plural(stop, "stop")] : []),
      ...(observedStop > 0 ? [`${plural(observedStop, "stop")} observed and not enforced`] : []),
    ];
    const work = [
      plural(modelCalls, "model call"),
      plural(toolCalls, "tool call"),
      unpriced > 0 ? partly : priced,
    ];
    return `Watched ${plural(runs, "run")}: ${work.join(", ")}. ${outcomes.join(", ")}.`;
  }

  /** A guard's stop has a line of its own. An end by hand or by `--budget` has no verdict. */
  #tellState({ header: { id, title }, events, whole, via, isFirst }: Recorded, name: string): void {
    const before = this.#states.get(id);
    const activity = (whole ?? events).reduce(activityAfter, before?.activity);
    const { state, error } = activity ?? {};
    const end = endOf(events);
    // A retry of a call that failed is no news.
    const isRetry = state === "asking" && before?.said.startsWith("Failed");
    let said = before?.said ?? "";
    if (end) said = this.#stopped.has(id) ? "" : `Stopped ${name}. ${end.evidence.sentence}`;
    else if (state === "answered") said = `Answered ${name}.`;
    else if (state === "failed") said = `Failed ${name}. ${error}`;
    else if (state && !isRetry && title !== id) said = `Working on ${name}.`;
    // A log that is read for the first time may be an old one.
    if (said && said !== before?.said && (via !== "follow" || !isFirst)) this.#say(said.replace(/\s+/g, " "));
    if (end && said && said !== before?.said) this.#verdicts.stop += 1;
    this.#states.set(id, { activity, said });
  }

  #count(events: readonly RunEvent[], sign: 1 | -1): void {
    const counts = this.#counts;
    for (const event of events) {
      const charge = chargeOf(event);
      if (event.type === "model-replied") counts.modelCalls += sign;
      if (event.type === "tool-requested") counts.toolCalls += sign;
      if (charge?.costUsd === null) counts.unpriced += sign;
      else counts.costUsd += sign * (charge?.costUsd ?? 0);
    }
  }
}
