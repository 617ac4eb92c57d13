import { addKnown } from "../../trace/totals.ts";
import type { BudgetLeft } from "../../trace/values.ts";
import type { Amount, Observation } from "../observation.ts";
import type { Policy } from "../policy.ts";

interface Bill {
  knownUsd: number;
  unpricedCalls: number;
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
  #dearestUsd: number | null = null;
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
      this.#bill(seen.amount.costUsd);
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

  #bill(costUsd: number | null): void {
    if (costUsd !== null) this.#dearestUsd = Math.max(this.#dearestUsd ?? 0, costUsd);
    for (const bill of [this.#bills.run, this.#bills.turn]) {
      if (costUsd === null) bill.unpricedCalls += 1;
      else bill.knownUsd += costUsd;
    }
  }

  /**
   * The spending that counts against a budget. A per-run budget also counts the other runs of a watched session. One
   * call of unknown cost must not switch a budget off, so it counts as much as the most expensive call.
   */
  counted(per: "run" | "turn", unit: keyof Amount): number | null {
    const { knownUsd, unpricedCalls } = this.#bills[per];
    const estimate =
      unit === "costUsd" && this.#dearestUsd !== null ? knownUsd + unpricedCalls * this.#dearestUsd : null;
    return addKnown(this.spent[per][unit] ?? estimate, (per === "run" && this.#spentElsewhere?.[unit]) || 0);
  }

  /** Whether the policy asks for a reflection after the last step, and the model has not made it yet. */
  isReflectionDue({ reflection }: Policy): boolean {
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
  left({ steps, tokens, cost, deadline }: Policy, nowMs: number): BudgetLeft {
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
  return { knownUsd: 0, unpricedCalls: 0 };
}

function nothing(): Amount {
  return { tokens: 0, costUsd: 0 };
}
