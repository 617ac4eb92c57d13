/** A budget must hold what a live guard reserves before each call, and not only what the run spends. */
import { Meter } from "../../engine/budgets/meter.ts";
import type { Amount } from "../../engine/observation.ts";
import { amountOf } from "../../engine/observe/observer.ts";
import type { Policy } from "../../engine/policy.ts";
import {
  outputCapOf,
  promptTokens,
  reservationOf,
  type InputSizes,
} from "../../engine/supervisor/forecast.ts";
import type { RunEvent } from "../../run/events.ts";
import { tokensOf } from "../../run/totals.ts";
import { Recording } from "../recording.ts";

/**
 * The input tokens that the library would reserve for each request, by its position in the run. A trace may show the
 * system prompt and the tools only in a call's input tokens, so these go by the provider's counts. The AI SDK adapter
 * adds its margin to all of the first prompt, and a forced answer needs the whole conversation again.
 */
export function libraryInputsOf(events: readonly RunEvent[]): Map<number, InputSizes> {
  const inputs = new Map<number, InputSizes>();
  const countedByLane = new Map<string | undefined, number>();
  let requestAt = 0;
  for (const [index, event] of events.entries()) {
    if (event.type === "model-requested") requestAt = index;
    if (event.type !== "model-replied" || event.estimated || !event.charge.usage) continue;

    const { usage } = event.charge;
    const counted = countedByLane.get(event.lane) ?? 0;
    const uncounted = promptTokens(Math.max(0, usage.inputTokens - counted));
    const next = counted + uncounted;
    inputs.set(requestAt, { next, forcedAnswer: counted > 0 ? next + uncounted : next });
    countedByLane.set(event.lane, tokensOf(usage));
  }
  return inputs;
}

/** The settings that decide how much is reserved. */
export type Reserving = Pick<Policy, "maxOutputTokens" | "forcedAnswer">;

export type Peaks = Record<"run" | "turn", Amount>;

/** A cache. Dragging a slider asks for these at every move, and seldom changes what is reserved. */
const knownPeaks = new WeakMap<Recording, Map<number, Peaks>>();

/** The most that was spent and reserved at once, in the run and in one turn. It is `null` where a call does not say. */
export function reservedPeaksOf(
  { recording, libraryInputs }: { recording: Recording; libraryInputs: Map<number, InputSizes> },
  policy: Policy,
): Peaks {
  const key = policy.forcedAnswer ? policy.maxOutputTokens : -policy.maxOutputTokens;
  const known = knownPeaks.get(recording) ?? new Map<number, Peaks>();
  const found = known.get(key);
  if (found) return found;

  const meter = new Meter();
  const peaks: Peaks = { run: { tokens: 0, costUsd: 0 }, turn: { tokens: 0, costUsd: 0 } };
  const price = recording.price.best();

  /** Counts what is spent, together with a call and the forced answer that is kept back for. */
  function hold(call = NOTHING, answer = NOTHING): void {
    const kept = policy.forcedAnswer ? answer : NOTHING;
    const tokens = (call.tokens ?? 0) + (kept.tokens ?? 0);
    const costUsd = (call.costUsd ?? 0) + (kept.costUsd ?? 0);
    raise(peaks.run, meter.spent.run, tokens, costUsd);
    raise(peaks.turn, meter.spent.turn, tokens, costUsd);
  }

  const observations = recording.observationsUnder(policy);
  recording.moments.forEach(({ index, sizes }, place) => {
    const seen = observations[place];
    if (!seen || seen.type === "call" || seen.type === "result") return;
    meter.add(seen);
    if (seen.type !== "request") return hold();
    // What replay reserves, or what the library would where that is more.
    hold(seen.reserved, seen.keptBack);
    const input = libraryInputs.get(index);
    if (!input) return;
    const outputTokens = outputCapOf(policy, seen.contextWindowTokens, input.next);
    const reserve = (tokens: number) =>
      amountOf(reservationOf(tokens, outputTokens, price, sizes?.dearestUsd ?? null));
    hold(reserve(input.next), reserve(input.forcedAnswer));
  });
  knownPeaks.set(recording, known.set(key, peaks));
  return peaks;
}

const NOTHING: Amount = { tokens: 0, costUsd: 0 };

function raise(peak: Amount, spent: Amount, tokens: number, costUsd: number): void {
  peak.tokens = higher(peak.tokens, spent.tokens, tokens);
  peak.costUsd = higher(peak.costUsd, spent.costUsd, costUsd);
}

function higher(peak: number | null, spent: number | null, held: number): number | null {
  return peak === null || spent === null ? null : Math.max(peak, spent + held);
}
