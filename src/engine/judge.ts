import type { GuardVerdict } from "../run/values.ts";
import { Meter } from "./budgets/meter.ts";
import type { Context, Guard, GuardInput, Watcher } from "./guard.ts";
import { GUARDS } from "./guards.ts";
import { isProgress, type Observation } from "./observation.ts";
import { Stretch, type StretchLog } from "./patterns/stretch.ts";
import { isGuardKey, type Policy } from "./policy.ts";
import { ruleFor } from "./tool-rules.ts";

/** The guards that see each type of input, with their places in the list of guards. */
const GUARDS_BY_INPUT: Partial<Record<GuardInput["type"], { rank: number; guard: Guard }[]>> = {};
for (const [rank, guard] of GUARDS.entries())
  for (const type of guard.sees) (GUARDS_BY_INPUT[type] ??= []).push({ rank, guard });

/** Watchers by rank, each made on first use. An entry is `null` for a guard that is off. */
type Watchers = (Watcher | null | undefined)[];

/** Applies one policy to a run's observations, one at a time. This is the cheap half of the engine. */
export class Judge {
  readonly meter = new Meter();
  /** The verdict that stopped the run. After it the meter still runs, and the guards are silent. */
  stop: GuardVerdict | undefined;
  readonly #policy: Policy;
  readonly #hasExemptions: boolean;
  readonly #log: StretchLog | undefined;
  readonly #shared: Watchers = [];
  /** The watchers of the guards that count by turn, one set for each sub-agent. All others are in `#shared`. */
  readonly #lanes = new Map<string | undefined, Watchers>();
  readonly #refused = new Set<number>();
  /** The agents that were warned of a loop, and have made no progress since. */
  readonly #warned = new Set<Watchers>();

  /** Given a `log`, it stops no loop, and only notes them there. */
  constructor(policy: Policy, log?: StretchLog) {
    this.#policy = policy;
    this.#hasExemptions = Object.values(policy.tools).some(({ exempt }) => exempt);
    this.#log = log;
  }

  decide(seen: Observation): GuardVerdict[] {
    this.meter.add(seen);
    if (this.stop || this.#isNoEvidence(seen)) return [];
    const lane = this.#laneOf(seen);

    if (seen.type === "request" && seen.lostCalls) this.#ask(lane, { type: "loss", calls: seen.lostCalls });
    if (seen.type === "result" && isProgress(seen)) this.#warned.delete(lane);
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
      if (isExempt && guard.isPerTurn) continue;
      const watchers = guard.isPerTurn ? lane : this.#shared;
      if (watchers[rank] === undefined) watchers[rank] = this.#watcherOf(guard) ?? null;
      const found = watchers[rank]?.(seen, this.meter, verdicts);
      if (!found) continue;
      // Several guards may count one loop, and the model needs to hear of it once.
      if (found.action === "warn" && guard.isPerTurn && guard.patterns) {
        if (this.#warned.has(lane)) continue;
        this.#warned.add(lane);
      }
      verdicts.push({ guard: guard.key, toolCall: this.meter.toolCall, ...found });
    }
    return verdicts;
  }

  #watcherOf(guard: Guard): Watcher | undefined {
    const settings = this.#settingsOf(guard.key);
    if (!((settings ? "watch" : "watchWhenOff") in guard)) return undefined;
    const context: Context = {
      tools: this.#policy.tools,
      isOn: (key) => this.#settingsOf(key) !== false,
      open: (describe) => new Stretch(guard.key, describe, this.#log),
    };
    return settings ? guard.watch?.(settings, context) : guard.watchWhenOff?.(context);
  }

  #settingsOf(key: string) {
    return isGuardKey(key) && this.#policy[key];
  }

  /** An exempt tool earns no strikes, and its progress still clears the strikes of others. */
  #isExempt(seen: GuardInput): boolean {
    if (!("tool" in seen) || !ruleFor(this.#policy, seen.tool)?.exempt) return false;
    return !(seen.type === "result" && isProgress(seen));
  }
}

export function rankOf(guard: string): number {
  return GUARDS.findIndex(({ key }) => key === guard);
}
