import { addKnown } from "../../run/totals.ts";
import type { BudgetLeft } from "../../run/values.ts";
import type { Amount, Observation } from "../observation.ts";

/** The parts of a policy that say how much may be used. */
interface Limits {
  steps: { max: number } | false;
  tokens: { max: number; per: "run" | "turn" } | false;
  cost: { maxUsd: number; per: "run" | "turn" } | false;
  deadline: { maxSeconds: number } | false;
}

interface Bill {
  knownUsd: number;
  unpricedCalls: number;
  unpricedTokens: number;
}

/** What a run has used. Only a person's message resets any of it: no retry, handoff or change of model does. */
export class Meter {
  /** Steps in this turn, by lane. */
  readonly #steps = new Map<string | undefined, number>();
  #lane: string | undefined;
  /** The last tool call seen, or 0. */
  toolCall = 0;
  readonly spent: Record<"run" | "turn", Amount> = { run: nothing(), turn: nothing() };
  /** The most steps and the most time that any one turn has taken, which is what their limits must allow. */
  readonly longestTurn = { steps: 0, elapsedMs: 0 };
  readonly #bills: Record<"run" | "turn", Bill> = { run: noBill(), turn: noBill() };
  #dearestUsd = 0;
  #pricedTokens = 0;
  #spentElsewhere: Amount | undefined;
  #turnStartedMs = 0;
  #isUnreflected = false;

  /** The steps that the agent now at work has made in this turn. */
  get steps(): number {
    return this.#steps.get(this.#lane) ?? 0;
  }

  add(seen: Observation): void {
    const { type, lane, atMs } = seen;
    this.#lane = lane;
    if (type === "turn") {
      this.#steps.clear();
      this.spent.turn = nothing();
      this.#bills.turn = noBill();
      this.#turnStartedMs = atMs;
    } else if (type === "charge") {
      if (seen.isStep) this.#addStep();
      if (seen.isStep || seen.reflection) this.#isUnreflected = seen.isStep;
      spend(this.spent.run, seen.amount);
      spend(this.spent.turn, seen.amount);
      this.#bill(seen.amount);
    } else if (type === "request") {
      this.#spentElsewhere = seen.spentElsewhere;
    } else if (type === "call") {
      this.toolCall = seen.call;
    }
    this.advanceTo(atMs);
  }

  #addStep(): void {
    const steps = this.steps + 1;
    this.#steps.set(this.#lane, steps);
    this.longestTurn.steps = Math.max(this.longestTurn.steps, steps);
  }

  #bill({ costUsd, tokens }: Amount): void {
    this.#dearestUsd = Math.max(this.#dearestUsd, costUsd ?? 0);
    if (costUsd) this.#pricedTokens += tokens ?? 0;
    for (const bill of [this.#bills.run, this.#bills.turn]) {
      bill.knownUsd += costUsd ?? 0;
      if (costUsd !== null) continue;
      bill.unpricedCalls += 1;
      bill.unpricedTokens += tokens ?? 0;
    }
  }

  /** Calls of unknown cost count as much as the most expensive call each, or at the others' rate if that is more. */
  #estimatedUsd({ knownUsd, unpricedCalls, unpricedTokens }: Bill): number | null {
    if (this.#dearestUsd === 0) return null;
    const rate = this.#pricedTokens && this.#bills.run.knownUsd / this.#pricedTokens;
    return knownUsd + Math.max(unpricedCalls * this.#dearestUsd, unpricedTokens * rate);
  }

  /**
   * The spending that counts against a budget, which one call of unknown cost must not switch off. A per-run budget
   * also counts the other runs of a watched session.
   */
  counted(per: "run" | "turn", unit: keyof Amount): number | null {
    const own = this.spent[per][unit] ?? (unit === "costUsd" ? this.#estimatedUsd(this.#bills[per]) : null);
    return addKnown(own, (per === "run" && this.#spentElsewhere?.[unit]) || 0);
  }

  /** Whether the policy asks for a reflection after the last step, and the model has not made it yet. */
  isReflectionDue({ reflection }: { reflection: { every: number } | false }): boolean {
    return !!reflection && this.#isUnreflected && this.steps > 0 && this.steps % reflection.every === 0;
  }

  /** Counts time that passed with no observation, such as that of a forced answer. */
  advanceTo(nowMs: number): void {
    this.longestTurn.elapsedMs = Math.max(this.longestTurn.elapsedMs, this.turnElapsedMs(nowMs));
  }

  turnElapsedMs(nowMs: number): number {
    return nowMs - this.#turnStartedMs;
  }

  /** A figure is negative where a budget that is checked afterwards was overspent. */
  left({ steps, tokens, cost, deadline }: Limits, nowMs: number): BudgetLeft {
    const spentTokens = tokens ? this.counted(tokens.per, "tokens") : null;
    const spentUsd = cost ? this.counted(cost.per, "costUsd") : null;
    return {
      steps: steps ? steps.max - this.steps : null,
      tokens: tokens && spentTokens !== null ? tokens.max - spentTokens : null,
      costUsd: cost && spentUsd !== null ? cost.maxUsd - spentUsd : null,
      ms: deadline ? deadline.maxSeconds * 1000 - this.turnElapsedMs(nowMs) : null,
    };
  }
}

function spend(spent: Amount, { tokens, costUsd }: Amount): void {
  spent.tokens = addKnown(spent.tokens, tokens);
  spent.costUsd = addKnown(spent.costUsd, costUsd);
}

function noBill(): Bill {
  return { knownUsd: 0, unpricedCalls: 0, unpricedTokens: 0 };
}

function nothing(): Amount {
  return { tokens: 0, costUsd: 0 };
}
