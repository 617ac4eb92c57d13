import type { RunEvent } from "../../run/events.ts";
import { callsIn, Pairing, type PairedModelCall } from "../../run/pairing.ts";
/** What loops cost. Each model call and each moment is shared out once, so waste never passes a run's total. */
import { priceAtRates } from "../../run/prices/price.ts";
import { addKnown, tokensOf } from "../../run/totals.ts";
import type { Usage } from "../../run/values.ts";
import type { Waste } from "./loop.ts";
import type { Move, Reply } from "./story.ts";

/** A run records what a model call cost, and not what each token did. Only the ratios of these rates are used. */
const USUAL = priceAtRates(
  { inputUsd: 1, outputUsd: 5, cacheReadUsd: 0.1, cacheWriteUsd: 1.25 },
  "Usual ratios",
);

/** The waste of each loop, given the calls and replies that each wasted. */
export function wasteOf(events: readonly RunEvent[], loops: readonly (readonly (Move | Reply)[])[]): Waste[] {
  const { modelCalls, msByIndex } = timesOf(events);
  const hasTimes = (events.at(-1)?.atMs ?? 0) > 0;
  /** By the position of a model call: the share of it that each loop wasted. */
  const shares = new Map<number, Map<Waste, number>>();

  const wastes = loops.map((wasted) => {
    const calls = wasted.filter(({ type }) => type === "call").length;
    const replies = wasted.length - calls;
    const waste: Waste = { calls, replies, tokens: 0, costUsd: 0, elapsedMs: hasTimes ? 0 : null };
    for (const { paired } of wasted) {
      const step = paired.type === "call" ? paired.step : paired;
      const share = step ? 1 / Math.max(1, callsIn(step)) : 0;
      const { usage = null, costUsd = null } = step?.outcome?.charge ?? {};
      const stepMs = msByIndex.get(step?.index ?? -1) ?? 0;
      const toolMs = paired.type === "call" ? (msByIndex.get(paired.index) ?? 0) : 0;
      waste.tokens = addKnown(waste.tokens, usage && tokensOf(usage) * share);
      waste.costUsd = addKnown(waste.costUsd, costUsd && costUsd * share);
      waste.elapsedMs = addKnown(waste.elapsedMs, stepMs * share + toolMs);
      if (!step) continue;
      const ofStep = shares.get(step.index) ?? new Map<Waste, number>();
      shares.set(step.index, ofStep.set(waste, (ofStep.get(waste) ?? 0) + share));
    }
    return waste;
  });

  addRereading(modelCalls, shares);
  for (const waste of wastes) {
    waste.tokens &&= wholeOf(waste.tokens);
    waste.elapsedMs &&= wholeOf(waste.elapsedMs);
  }
  return wastes;
}

/** Rounds down, except that three thirds of a step must come to all of it. */
function wholeOf(sum: number): number {
  return Math.floor(sum + 1e-6);
}

/** The time up to each event goes to the call that the event belongs to, so calls that overlap share their time. */
function timesOf(events: readonly RunEvent[]) {
  const pairing = new Pairing();
  const msByIndex = new Map<number, number>();
  const endMs = events.at(-1)?.atMs ?? 0;
  let nowMs = 0;
  for (const event of events) {
    const owner = pairing.add(event);
    const ms = Math.max(0, Math.min(event.atMs, endMs) - nowMs);
    nowMs += ms;
    if (owner) msByIndex.set(owner.index, (msByIndex.get(owner.index) ?? 0) + ms);
  }
  return { modelCalls: pairing.modelCalls, msByIndex };
}

/**
 * What a wasted step adds to the prompt is sent again with every later one. Its size is the growth of the input from
 * that step to the next. Once the input shrinks, the history was cut, and the loop is taken to be gone from it.
 */
function addRereading(modelCalls: PairedModelCall[], shares: Map<number, Map<Waste, number>>): void {
  const prompts = new Map<string | undefined, { index: number; size: number; carried: Map<Waste, number> }>();
  for (const { index, request, outcome } of modelCalls) {
    if (outcome?.type !== "model-replied" || !outcome.charge.usage) continue;
    const { usage, costUsd } = outcome.charge;
    const last = prompts.get(request.lane);
    const growth = usage.inputTokens - (last?.size ?? 0);
    const carried = last && growth >= 0 ? last.carried : new Map<Waste, number>();
    for (const [waste, share] of shares.get(last?.index ?? -1) ?? [])
      carried.set(waste, (carried.get(waste) ?? 0) + Math.max(0, growth) * share);
    prompts.set(request.lane, { index, size: usage.inputTokens, carried });

    // The wasted share of this call is counted in full already.
    const useful = [...(shares.get(index)?.values() ?? [])].reduce((rest, share) => rest - share, 1);
    for (const [waste, tokens] of carried) {
      waste.tokens = addKnown(waste.tokens, tokens * Math.max(0, useful));
      waste.costUsd = addKnown(
        waste.costUsd,
        (costUsd ?? 0) * costShareOf(tokens, usage) * Math.max(0, useful),
      );
    }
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
