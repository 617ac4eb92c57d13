/** What loops cost. Each model call and each moment is shared out once, so waste never passes a run's total. */
import { groupBy } from "../../run/lists.ts";
import { callsIn, type PairedModelCall } from "../../run/pairing.ts";
import { priceAtRates } from "../../run/prices/price.ts";
import { addKnown, tokensOf } from "../../run/totals.ts";
import type { Usage } from "../../run/values.ts";
import type { ModelEntry } from "../entries.ts";
import type { Finding } from "./finder.ts";
import type { Waste } from "./loop.ts";

/** A run records what a model call cost, and not what each token did. Only the ratios of these rates are used. */
const USUAL = priceAtRates(
  { inputUsd: 1, outputUsd: 5, cacheReadUsd: 0.1, cacheWriteUsd: 1.25 },
  "Usual ratios",
);

/** The waste of one run. */
export interface RunWaste {
  /** In the order of the loops. */
  byLoop: Waste[];
  /** The part of each model call's cost that is waste. */
  usdByStep: Map<PairedModelCall, number>;
}

/** The share of a model call that each loop wasted. */
type Shares = Map<PairedModelCall, Map<Waste, number>>;

export function wasteOf(
  findings: readonly Finding[],
  modelCalls: readonly ModelEntry[],
  hasTimes: boolean,
): RunWaste {
  const shares: Shares = new Map();
  const wastedReplies = new Set<unknown>(
    findings.flatMap(({ wasted }) => wasted.filter(({ type }) => type === "model")),
  );

  const byLoop = findings.map(({ wasted }) => {
    const calls = wasted.filter(({ type }) => type === "call").length;
    const replies = wasted.length - calls;
    const waste: Waste = { calls, replies, tokens: 0, costUsd: 0, elapsedMs: hasTimes ? 0 : null };
    for (const entry of wasted) {
      const step = (entry.type === "call" ? entry.step : entry) as ModelEntry | undefined;
      // A wasted call takes its part of the step that asked for it, unless that whole reply is waste already.
      const share = step === entry ? 1 : step && !wastedReplies.has(step) ? 1 / callsIn(step) : 0;
      const { usage = null, costUsd = null } = step?.outcome?.charge ?? {};
      waste.tokens = addKnown(waste.tokens, usage && tokensOf(usage) * share);
      waste.costUsd = addKnown(waste.costUsd, costUsd && costUsd * share);
      waste.elapsedMs = addKnown(waste.elapsedMs, (step?.ms ?? 0) * share + (step === entry ? 0 : entry.ms));
      if (!step) continue;
      const ofStep = shares.get(step) ?? new Map<Waste, number>();
      shares.set(step, ofStep.set(waste, (ofStep.get(waste) ?? 0) + share));
    }
    return waste;
  });

  const usdByStep = new Map<PairedModelCall, number>();
  for (const step of shares.keys())
    usdByStep.set(step, (step.outcome?.charge?.costUsd ?? 0) * wastedShareOf(step, shares));
  for (const steps of groupBy(shares.size > 0 ? modelCalls : [], ({ request }) => request.lane).values())
    for (const history of historiesOf(steps)) addRereading(history, shares, usdByStep);
  for (const waste of byLoop) {
    waste.tokens &&= wholeOf(waste.tokens);
    waste.elapsedMs &&= wholeOf(waste.elapsedMs);
  }
  return { byLoop, usdByStep };
}

function wastedShareOf(step: PairedModelCall, shares: Shares): number {
  return Math.min(
    1,
    [...(shares.get(step)?.values() ?? [])].reduce((sum, share) => sum + share, 0),
  );
}

/** Rounds down, except that three thirds of a step must come to all of it. */
function wholeOf(sum: number): number {
  return Math.floor(sum + 1e-6);
}

interface CountedStep {
  step: ModelEntry;
  usage: Usage;
  costUsd: number;
}

/** Splits one agent's steps wherever the input shrinks. There the history was cut, and a loop is taken to be gone. */
function historiesOf(steps: readonly ModelEntry[]): CountedStep[][] {
  const histories: CountedStep[][] = [];
  for (const step of steps) {
    if (step.outcome?.type !== "model-replied" || !step.outcome.charge.usage) continue;
    const { usage, costUsd } = step.outcome.charge;
    if (usage.inputTokens < (histories.at(-1)?.at(-1)?.usage.inputTokens ?? Infinity)) histories.push([]);
    histories.at(-1)?.push({ step, usage, costUsd: costUsd ?? 0 });
  }
  return histories;
}

/**
 * What a wasted step adds to the prompt is sent again with every later one. Its size is the growth of the input from
 * that step to the next.
 */
function addRereading(history: CountedStep[], shares: Shares, usdByStep: RunWaste["usdByStep"]): void {
  const additions: { waste: Waste; tokens: number; readsBefore: number; usdBefore: number }[] = [];
  /** The wasted tokens in the prompt, how often one such token has been read so far, and what that cost. */
  let [carried, reads, usdPerToken] = [0, 0, 0];
  for (const [place, { step, usage, costUsd }] of history.entries()) {
    // The wasted share of this step is counted in full already.
    const useful = 1 - wastedShareOf(step, shares);
    const usd = costUsd * costShareOf(carried, usage) * useful;
    usdByStep.set(step, (usdByStep.get(step) ?? 0) + usd);
    reads += useful;
    usdPerToken += usd && usd / carried;

    const growth = (history[place + 1]?.usage ?? usage).inputTokens - usage.inputTokens;
    for (const [waste, share] of shares.get(step) ?? []) {
      additions.push({ waste, tokens: growth * share, readsBefore: reads, usdBefore: usdPerToken });
      carried += growth * share;
    }
  }
  for (const { waste, tokens, readsBefore, usdBefore } of additions) {
    waste.tokens = addKnown(waste.tokens, tokens * (reads - readsBefore));
    waste.costUsd = addKnown(waste.costUsd, tokens * (usdPerToken - usdBefore));
  }
}

/**
 * The share of a call's cost that went on rereading `oldTokens`. Old tokens are assumed to be the cached ones, which
 * cost less.
 */
function costShareOf(oldTokens: number, usage: Usage): number {
  const cacheReadTokens = Math.min(oldTokens, usage.cacheReadTokens ?? 0);
  const part = USUAL.costUsd({ inputTokens: oldTokens, outputTokens: 0, cacheReadTokens }) ?? 0;
  return part && part / (USUAL.costUsd(usage) ?? Infinity);
}

/** Each figure is summed over the loops that have it, and is unknown where none does. */
export function sumWaste(wastes: readonly Waste[]): Waste {
  const sum = (unit: keyof Waste) => sumKnown(wastes.map((waste) => waste[unit]));
  return {
    calls: sum("calls") ?? 0,
    replies: sum("replies") ?? 0,
    tokens: sum("tokens"),
    costUsd: sum("costUsd"),
    elapsedMs: sum("elapsedMs"),
  };
}

export function sumKnown(figures: readonly (number | null)[]): number | null {
  return figures.reduce((sum, figure) => (figure === null ? sum : (sum ?? 0) + figure), null);
}

export type WasteUnit = "costUsd" | "tokens" | "calls";

/** The best measure that all of them have. One that some lack would rank a huge unpriced loop below a tiny priced one. */
export function sharedUnitOf(wastes: readonly Waste[]): WasteUnit {
  const isShared = (unit: "costUsd" | "tokens") =>
    wastes.every((waste) => waste[unit] !== null) && wastes.some((waste) => waste[unit]);
  return isShared("costUsd") ? "costUsd" : isShared("tokens") ? "tokens" : "calls";
}

/** A copy with the most wasteful first. Calls break a tie. */
export function rankedByWaste<Item>(
  items: readonly Item[],
  wasteIn: (item: Item) => Waste,
  unit = sharedUnitOf(items.map(wasteIn)),
): Item[] {
  const turnsOf = (item: Item) => wasteIn(item).calls + wasteIn(item).replies;
  const amountOf = (item: Item) => (unit === "calls" ? 0 : (wasteIn(item)[unit] ?? 0));
  return items.toSorted((a, b) => amountOf(b) - amountOf(a) || turnsOf(b) - turnsOf(a));
}

export function worstFirst<Item extends { waste: Waste }>(items: readonly Item[], unit?: WasteUnit): Item[] {
  return rankedByWaste(items, ({ waste }) => waste, unit);
}
