import type { Verdict } from "../../trace/values.ts";
import { isProgress, type Observation } from "../observation.ts";
import { ruleFor, type Policy } from "../policy.ts";
import { cost, tokens } from "./ceiling.ts";
import { completion } from "./completion.ts";
import { context } from "./context.ts";
import { cycle } from "./cycle.ts";
import { daily } from "./daily.ts";
import { deadline } from "./deadline.ts";
import { duplicate } from "./duplicate.ts";
import { errors } from "./errors.ts";
import { fuse } from "./fuse.ts";
import type { Guard, Sighting, Watcher } from "./guard.ts";
import { measure } from "./measure.ts";
import { Meter } from "./meter.ts";
import { permissions } from "./permissions.ts";
import { reconcile } from "./reconcile.ts";
import { reflection } from "./reflection.ts";
import { sendOnce } from "./send-once.ts";
import { similar } from "./similar.ts";
import { stall } from "./stall.ts";
import { steps } from "./steps.ts";
import { toolCalls } from "./tool-calls.ts";

const SAFETY = [permissions, sendOnce, reconcile];
const PROGRESS = [duplicate, similar, cycle, errors, stall, measure, reflection];
const BUDGET = [steps, toolCalls, cost, tokens, deadline, daily, context];

/** In the order of their say: where several stop a run together, the first gives the reason. */
export const GUARDS: readonly Guard[] = [completion, ...SAFETY, ...PROGRESS, ...BUDGET];
export const LIVE_GUARDS: readonly Guard[] = [...GUARDS, fuse];

interface Watch {
  guard: Guard;
  watcher: Watcher;
}

/** Folds observations into verdicts under one policy. This is the cheap half of the engine. */
export class Judge {
  readonly meter = new Meter();
  /** The verdict that stopped the run. After it the meter still runs, and the guards are silent. */
  stop: Verdict | undefined;
  readonly #policy: Policy;
  readonly #guards: Watch[];
  /** Each sub-agent has loop guards of its own, and shares the rest. */
  readonly #lanes = new Map<string | undefined, Watch[]>();
  readonly #refused = new Set<number>();

  constructor(policy: Policy, guards = GUARDS) {
    this.#policy = policy;
    this.#guards = guards.flatMap((guard) => {
      const watcher = guard.watch(policy);
      return watcher ? [{ guard, watcher }] : [];
    });
  }

  decide(seen: Observation): Verdict[] {
    this.meter.add(seen);
    // Only in replay does a refused call have a result, which the agent would never have seen.
    if (this.stop || (seen.type === "result" && this.#refused.has(seen.call))) return [];
    const watches = this.#watchesFor(seen);

    const verdicts = this.#ask(watches, seen);
    if (seen.type === "call" && verdicts.some(({ action }) => action === "refuse")) {
      this.#refused.add(seen.call);
      verdicts.push(...this.#ask(watches, { type: "refusal", call: seen.call, tool: seen.tool }));
      verdicts.sort((a, b) => this.#rank(a) - this.#rank(b));
    }
    this.stop = verdicts.find(({ action }) => action === "stop");
    return verdicts;
  }

  /** Takes in what a parent run did. That counts towards every limit, and it is too late to stop it. */
  recall(seen: Observation): void {
    this.decide(seen);
    this.stop = undefined;
  }

  #watchesFor(seen: Observation): Watch[] {
    if (seen.type === "turn") this.#lanes.clear();
    const watches =
      this.#lanes.get(seen.lane) ??
      this.#guards.map(({ guard, watcher }) => ({
        guard,
        watcher: (guard.isLoopGuard && guard.watch(this.#policy)) || watcher,
      }));
    // One agent's change is a change for all, so the others' loop guards start afresh.
    if (seen.type === "result" && seen.gain === "change" && this.#lanes.size > 1) this.#lanes.clear();
    this.#lanes.set(seen.lane, watches);
    return watches;
  }

  #ask(watches: Watch[], seen: Sighting): Verdict[] {
    const verdicts: Verdict[] = [];
    const isExempt = this.#isExempt(seen);
    for (const { guard, watcher } of watches) {
      const found = isExempt && guard.isLoopGuard ? undefined : watcher(seen, this.meter, verdicts);
      if (found) verdicts.push({ guard: guard.name, toolCall: this.meter.toolCall, ...found });
    }
    return verdicts;
  }

  /** An exempt tool earns no strikes, and its progress still clears the strikes of others. */
  #isExempt(seen: Sighting): boolean {
    if (!("tool" in seen) || !ruleFor(this.#policy, seen.tool)?.exempt) return false;
    return !(seen.type === "result" && isProgress(seen));
  }

  #rank(verdict: Verdict): number {
    return this.#guards.findIndex(({ guard }) => guard.name === verdict.guard);
  }
}

/** Whether these verdicts, given on a call, keep it from running. */
export function withholds(verdicts: readonly Verdict[]): boolean {
  return verdicts.some(({ action }) => action === "refuse" || action === "stop");
}
