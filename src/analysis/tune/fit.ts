/** Fits a policy's limits to the runs that should be let finish. */
import { DEFAULTS, type Policy } from "../../engine/policy.ts";
import { mapPausing, type Pause } from "./pausing.ts";
import { withReservations, type Needs, type Sample } from "./sample.ts";

/**
 * Future runs will exceed the longest one seen, and by more when the sample is small. The margin is 1.7 for 4 runs
 * and 1.3 for 100.
 */
function marginFor(runs: number): number {
  return 1.2 + 1 / Math.sqrt(runs);
}

export interface Fit {
  policy: Policy;
  /** What the kept runs needed at most, before the margin. */
  needs: Needs;
}

/** `loss` is the share of `samples` that the limits may give up. */
export async function fitLimits(
  given: Policy,
  samples: readonly Sample[],
  loss: number,
  pause: Pause,
): Promise<Fit> {
  // Each call reserves a whole reply, so that limit comes before the budgets.
  const base = { ...given, maxOutputTokens: fitReplyLimit(given, samples) };
  const reserves = [base.tokens, base.cost || DEFAULTS.cost].some(
    (budget) => budget && budget.check === "before",
  );
  const keepers = reserves
    ? await mapPausing(samples, pause, (sample) => withReservations(sample, base))
    : samples;
  const known = (need: keyof Needs) =>
    keepers.flatMap(({ needs }) => needs[need] ?? []).toSorted((a, b) => a - b);
  const kept = keptOf(keepers, loss);
  const needOf = (need: keyof Needs) =>
    kept.reduce<number | null>(
      (most, { needs }) => (needs[need] === null ? most : Math.max(most ?? 0, needs[need])),
      null,
    );
  const needs: Needs = {
    steps: needOf("steps"),
    toolCalls: needOf("toolCalls"),
    callsPerReply: needOf("callsPerReply"),
    outputTokens: needOf("outputTokens"),
    tokens: needOf("tokens"),
    costUsd: needOf("costUsd"),
    seconds: needOf("seconds"),
  };
  // Someone who agrees to lose runs has asked for a tight fit, and a margin would undo it.
  const limit = (need: keyof Needs) =>
    needs[need] && roundUp(needs[need] * (kept.length < keepers.length ? 1 : marginFor(known(need).length)));
  const whole = (need: keyof Needs) => Math.ceil(limit(need) ?? 0);

  // The step limit and the cost budget are always proposed. Other limits are fitted where they are on.
  const policy = { ...base };
  if (needs.steps) policy.steps = { max: whole("steps") };
  if (needs.costUsd)
    policy.cost = { ...(base.cost || DEFAULTS.cost), maxUsd: Math.max(0.01, limit("costUsd") ?? 0) };
  if (base.tokens && needs.tokens) policy.tokens = { ...base.tokens, max: whole("tokens") };
  if (base.toolCalls && needs.toolCalls) {
    policy.toolCalls = {
      max: whole("toolCalls"),
      perReply: Math.max(base.toolCalls.perReply, whole("callsPerReply")),
    };
  }
  // A deadline also keeps time back for a forced answer.
  if (base.deadline && needs.seconds)
    policy.deadline = { maxSeconds: roundUp(Math.max(whole("seconds") / 0.9, whole("seconds") + 20)) };
  return { policy, needs };
}

/** It is never lowered, since a reply that is cut off spoils a run and saves little. */
function fitReplyLimit({ maxOutputTokens }: Policy, samples: readonly Sample[]): number {
  const lengths = samples.flatMap(({ needs }) => needs.outputTokens ?? []);
  const longest = lengths.reduce((most, length) => Math.max(most, length), 0);
  if (longest === 0) return maxOutputTokens;
  return Math.max(maxOutputTokens, Math.ceil(roundUp(longest * marginFor(lengths.length))));
}

/** Gives up the longest and the dearest runs in turn, so that all the limits together lose no more than `loss`. */
function keptOf(keepers: readonly Sample[], loss: number): readonly Sample[] {
  const kept = new Set(keepers);
  const queues = (["steps", "costUsd"] as const).map((need) =>
    keepers
      .filter(({ needs }) => needs[need] !== null)
      .toSorted((a, b) => (a.needs[need] ?? 0) - (b.needs[need] ?? 0)),
  );
  const target = keepers.length - Math.floor(loss * keepers.length + 1e-9);
  for (let turn = 0; kept.size > target && queues.some(({ length }) => length > 0); turn += 1) {
    const next = queues[turn % queues.length]?.pop();
    if (next) kept.delete(next);
  }
  return [...kept];
}

/** To two significant digits. */
function roundUp(value: number): number {
  const unit = 10 ** (Math.floor(Math.log10(value)) - 1);
  return Number((Math.ceil(value / unit) * unit).toPrecision(3));
}
