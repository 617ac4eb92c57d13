import type { GuardVerdict } from "../run/values.ts";
import { cost, tokens } from "./budgets/ceiling.ts";
import { context } from "./budgets/context.ts";
import { daily } from "./budgets/daily.ts";
import { deadline } from "./budgets/deadline.ts";
import { fuse } from "./budgets/fuse.ts";
import { Meter } from "./budgets/meter.ts";
import { steps } from "./budgets/steps.ts";
import { toolCalls } from "./budgets/tool-calls.ts";
import { completion } from "./checks/completion.ts";
import { measure } from "./checks/measure.ts";
import { permissions } from "./checks/permissions.ts";
import { reconcile } from "./checks/reconcile.ts";
import { reflection } from "./checks/reflection.ts";
import type { GuardDefinition, GuardInput, GuardInputType, Watcher } from "./guard.ts";
import { isProgress, type Observation } from "./observation.ts";
import { cycle } from "./patterns/cycle.ts";
import { delegation } from "./patterns/delegation.ts";
import { duplicate } from "./patterns/duplicate.ts";
import { errors } from "./patterns/errors.ts";
import { sendOnce } from "./patterns/send-once.ts";
import { similar } from "./patterns/similar.ts";
import { stall } from "./patterns/stall.ts";
import { textLoop } from "./patterns/text-loop.ts";
import { ruleFor, type Policy } from "./policy.ts";

const SAFETY = [permissions, sendOnce, reconcile];
const PROGRESS = [duplicate, similar, cycle, errors, stall, textLoop, delegation, measure, reflection];
const BUDGET = [steps, toolCalls, cost, tokens, deadline, daily, context];

/** A guard and its priority. If several guards stop a run at once, the lowest rank gives the reason. */
interface Ranked {
  rank: number;
  guard: GuardDefinition;
}

/** The guards by the type of input that they handle, so that each observation reaches only those that need it. */
type GuardsByInput = Partial<Record<GuardInputType, Ranked[]>>;

function indexByInput(guards: readonly GuardDefinition[]): GuardsByInput {
  const byInput: GuardsByInput = {};
  for (const [rank, guard] of guards.entries())
    for (const type of guard.sees) (byInput[type] ??= []).push({ rank, guard });
  return byInput;
}

export const GUARDS: readonly GuardDefinition[] = [completion, ...SAFETY, ...PROGRESS, ...BUDGET];
const RANKED = [...GUARDS, fuse];
const GUARDS_BY_INPUT = indexByInput(RANKED);

/** Watchers indexed by rank, each created on first use. An entry is `null` for a guard that is off. */
type Watchers = (Watcher | null | undefined)[];

/** Folds observations into verdicts under one policy. This is the cheap half of the engine. */
export class Judge {
  readonly meter = new Meter();
  /** The verdict that stopped the run. After it the meter still runs, and the guards are silent. */
  stop: GuardVerdict | undefined;
  readonly #policy: Policy;
  readonly #hasExemptions: boolean;
  readonly #shared: Watchers = [];
  /** The loop guards' watchers, one set for each sub-agent. All other guards are in `#shared`. */
  readonly #lanes = new Map<string | undefined, Watchers>();
  readonly #refused = new Set<number>();

  constructor(policy: Policy) {
    this.#policy = policy;
    this.#hasExemptions = Object.values(policy.tools).some(({ exempt }) => exempt);
  }

  decide(seen: Observation): GuardVerdict[] {
    this.meter.add(seen);
    if (this.stop || this.#isNoEvidence(seen)) return [];
    const lane = this.#laneOf(seen);

    if (seen.type === "request" && seen.lostCalls) this.#ask(lane, { type: "loss", calls: seen.lostCalls });
    const verdicts = this.#ask(lane, seen);
    if (verdicts.length === 0) return verdicts;
    if (seen.type === "call" && verdicts.some(({ action }) => action === "refuse")) {
      this.#refused.add(seen.call);
      verdicts.push(
        ...this.#ask(lane, { type: "refusal", call: seen.call, reply: seen.reply, tool: seen.tool }),
      );
      verdicts.sort((a, b) => rankOf(a.guard) - rankOf(b.guard));
    }
    this.stop = verdicts.find(({ action }) => action === "stop");
    return verdicts;
  }

  /** Feeds in an earlier part of a restored run. It counts towards every limit, but cannot stop the run. */
  recall(seen: Observation): void {
    this.decide(seen);
    this.stop = undefined;
  }

  /**
   * Whether to ignore the result of a refused call. A replayed or observed run has such results, but under
   * enforcement the agent would never have seen them. If the proxy let the call run, the refusal already counted as a
   * strike, so the result counts only if it shows progress.
   */
  #isNoEvidence(seen: Observation): boolean {
    return (
      seen.type === "result" && this.#refused.has(seen.call) && !(seen.runsIfRefused && isProgress(seen))
    );
  }

  #laneOf(seen: Observation): Watchers {
    if (seen.type === "turn") this.#lanes.clear();
    const known = this.#lanes.get(seen.lane);
    if (known && this.#lanes.size === 1) return known;
    const lane = known ?? [];
    // A write by one agent changes the world for all of them, so the other agents' loop guards are reset.
    if (seen.type === "result" && seen.gain === "change" && this.#lanes.size > 1) this.#lanes.clear();
    this.#lanes.set(seen.lane, lane);
    return lane;
  }

  #ask(lane: Watchers, seen: GuardInput): GuardVerdict[] {
    const verdicts: GuardVerdict[] = [];
    const isExempt = this.#hasExemptions && this.#isExempt(seen);
    for (const { rank, guard } of GUARDS_BY_INPUT[seen.type] ?? []) {
      if (isExempt && guard.isLoopGuard) continue;
      const watchers = guard.isLoopGuard ? lane : this.#shared;
      if (watchers[rank] === undefined) watchers[rank] = guard.watch(this.#policy) ?? null;
      const found = watchers[rank]?.(seen, this.meter, verdicts);
      if (found) verdicts.push({ guard: guard.name, toolCall: this.meter.toolCall, ...found });
    }
    return verdicts;
  }

  /** An exempt tool earns no strikes, and its progress still clears the strikes of others. */
  #isExempt(seen: GuardInput): boolean {
    if (!("tool" in seen) || !ruleFor(this.#policy, seen.tool)?.exempt) return false;
    return !(seen.type === "result" && isProgress(seen));
  }
}

export function rankOf(guard: string): number {
  return RANKED.findIndex(({ name }) => name === guard);
}

/** Whether these verdicts, given on a call, keep it from running. */
export function withholds(verdicts: readonly GuardVerdict[]): boolean {
  return verdicts.some(({ action }) => action === "refuse" || action === "stop");
}
