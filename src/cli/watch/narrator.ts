import { guardLabel } from "../../engine/names.ts";
import type { Policy } from "../../engine/policy.ts";
import { eventsOf, type RunEvent } from "../../run/events.ts";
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

/** Says a line for each warning and stop, and keeps the counts for the summary. */
export class Narrator {
  readonly #policy: () => Policy;
  readonly #say: (line: string) => void;
  readonly #counts = { runs: 0, modelCalls: 0, toolCalls: 0, unpriced: 0, costUsd: 0 };
  readonly #verdicts = { warn: 0, refuse: 0, stop: 0, observedStop: 0 };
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
      if (action === "stop") break;
    }
  }

  summary(): string {
    const { runs, modelCalls, toolCalls, unpriced, costUsd } = this.#counts;
    const { warn, refuse, stop, observedStop } = this.#verdicts;
    if (runs === 0) return "No run was seen.";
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
