import { Meter } from "../../engine/budgets/meter.ts";
import type { Observation } from "../../engine/observation.ts";
import type { Policy } from "../../engine/policy.ts";
import type { InputSizes } from "../../engine/supervisor/forecast.ts";
import type { ToolRules } from "../../engine/tool-rules.ts";
import { eventsOf } from "../../run/events.ts";
import { successOf, type Run } from "../../run/run.ts";
import { knownTotalsOf } from "../../run/totals.ts";
import type { ToolKind } from "../../run/values.ts";
import { itemisedUsdOf, type CostedRun } from "../money.ts";
import { Recording } from "../recording.ts";
import { libraryInputsOf, reservedPeaksOf } from "./budget-needs.ts";

/** The least of each budget under which a run gets to its end; `null` where the run does not say. */
export interface Needs {
  /** In its longest turn, since a user's message starts the count afresh. */
  steps: number | null;
  toolCalls: number | null;
  callsPerReply: number | null;
  /** Of its longest reply. */
  outputTokens: number | null;
  /** These two are what the run spent, until `withReservations` adds what a policy reserves. */
  tokens: number | null;
  costUsd: number | null;
  seconds: number | null;
}

/** A run as tuning needs it: observed once, and without its text. */
export interface Sample extends CostedRun {
  title: string;
  agent: string;
  model: string;
  isSimulated: boolean;
  toolCalls: number;
  steps: number;
  itemisedUsd: number | null;
  needs: Needs;
  recording: Recording;
  /** By the position of each request in the run. */
  libraryInputs: Map<number, InputSizes>;
}

/** What a chart or a list needs of a sample. */
export type Point = Omit<Sample, "recording" | "libraryInputs">;

export function pointOf({ recording: _recording, libraryInputs: _inputs, ...point }: Sample): Point {
  return point;
}

export function sampleOf(run: Run, kinds: ToolRules, success = successOf(run)): Sample {
  return sampleFrom(run, Recording.of(run.events, kinds), success);
}

export function sampleFrom(run: Run, recording: Recording, success = successOf(run)): Sample {
  const seen = recording.moments.map((moment) => moment.seen);
  const legs = eventsOf(run.events, "leg-started");
  const [leg] = legs;
  const { toolCalls, costUsd } = knownTotalsOf(run);
  return {
    id: run.id,
    resumes: legs.at(-1)?.continues?.how === "resume" ? run.parentRunId : null,
    title: run.title,
    success,
    agent: leg?.agent ?? "",
    model: leg?.model.name ?? "",
    isSimulated: leg?.model.simulated ?? false,
    toolCalls,
    steps: seen.filter((one) => one.type === "charge" && one.isStep).length,
    costUsd,
    itemisedUsd: itemisedUsdOf(run),
    needs: { ...needsOf(seen), outputTokens: longestReplyOf(run) },
    recording,
    libraryInputs: libraryInputsOf(run.events),
  };
}

/** The sample with the tokens and money that budgets need for it, where they are checked before each call. */
export function withReservations(sample: Sample, policy: Policy): Sample {
  const { tokens, costUsd } = reservedPeaksOf(sample, policy).run;
  return { ...sample, needs: { ...sample.needs, tokens: tokens || null, costUsd: costUsd || null } };
}

/** The tools that a run calls, each with the kind that it was observed under. */
export function toolKindsOf({ recording }: Sample): Map<string, ToolKind> {
  const kinds = new Map<string, ToolKind>();
  for (const { seen } of recording.moments) if (seen.type === "call") kinds.set(seen.tool, seen.kind);
  return kinds;
}

function longestReplyOf({ events }: Run): number | null {
  // A reply that came without usage was charged the most that it could have been, which says nothing of its length.
  const counted = eventsOf(events, "model-replied").filter(({ estimated }) => !estimated);
  return counted.reduce((most, { charge }) => Math.max(most, charge.usage?.outputTokens ?? 0), 0) || null;
}

function needsOf(seen: readonly Observation[]): Omit<Needs, "outputTokens"> {
  const meter = new Meter();
  let callsPerReply = 0;
  let inReply = 0;

  for (const one of seen) {
    meter.add(one);
    if (one.type === "charge") inReply = 0;
    if (one.type === "call") callsPerReply = Math.max(callsPerReply, (inReply += 1));
  }
  const { tokens, costUsd } = meter.spent.run;
  return {
    steps: meter.longestTurn.steps || null,
    toolCalls: meter.toolCall || null,
    callsPerReply: callsPerReply || null,
    tokens: tokens || null,
    costUsd: costUsd || null,
    seconds: meter.longestTurn.elapsedMs / 1000 || null,
  };
}
