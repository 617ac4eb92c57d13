import type { Evidence, StopReason, GuardVerdict } from "../run/values.ts";
import type { Meter } from "./budgets/meter.ts";
import type { Observation } from "./observation.ts";
import type { Policy, SectionName, Settings } from "./policy.ts";

/** A call that the policy has just refused. Guards get this in place of the call's result. */
interface Refusal {
  type: "refusal";
  call: number;
  reply: number;
  tool: string;
}

/** Calls that never reached the agent. A guard takes back what it counted against them. */
interface Loss {
  type: "loss";
  calls: readonly number[];
}

export type GuardInput = Observation | Refusal | Loss;

/** A verdict before the engine adds who gave it and where. */
export type VerdictDraft = Omit<GuardVerdict, "guard" | "toolCall">;

export type GuardInputType = GuardInput["type"];

/**
 * One guard's fold over one run. It keeps its windows and strikes in its closure and answers in constant time.
 * `earlier` is what the guards before it have said of the same input.
 */
export type Watcher<Type extends GuardInputType = GuardInputType> = (
  seen: Extract<GuardInput, { type: Type }>,
  meter: Meter,
  earlier: readonly GuardVerdict[],
) => VerdictDraft | undefined;

export interface GuardDefinition<Type extends GuardInputType = GuardInputType> {
  name: string;
  /** Its watcher is shown no other inputs. */
  sees: readonly Type[];
  /** Loop guards start afresh at each user's message, and leave exempt tools alone. */
  isLoopGuard?: boolean;
  /** Gives nothing where the policy switches the guard off. */
  watch(policy: Policy): Watcher<Type> | undefined;
}

/** A guard that decides for itself when it is on. */
export function defineCustomGuard<Type extends GuardInputType>(
  guard: GuardDefinition<Type>,
): GuardDefinition {
  return guard as unknown as GuardDefinition;
}

/** A guard that is on where the policy has settings under its name. */
export function defineGuard<Name extends SectionName, Type extends GuardInputType>(
  name: Name,
  sees: readonly Type[],
  watch: (settings: Settings[Name], policy: Policy) => Watcher<NoInfer<Type>>,
): GuardDefinition {
  return defineCustomGuard({
    name,
    sees,
    watch(policy) {
      const sections: { [Each in SectionName]: unknown } = policy;
      const settings = sections[name] as Settings[Name] | false;
      return settings ? watch(settings, policy) : undefined;
    },
  });
}

export const defineLoopGuard: typeof defineGuard = (name, sees, watch) => ({
  ...defineGuard(name, sees, watch),
  isLoopGuard: true,
});

type Facts = Partial<Omit<Evidence, "sentence">>;

export function verdictOf(
  action: GuardVerdict["action"],
  sentence: string,
  facts: Facts = {},
  told?: string,
): VerdictDraft {
  const evidence = { calls: [], measured: null, limit: null, ...facts, sentence };
  return told === undefined ? { action, evidence } : { action, evidence, told };
}

export function stop(reason: StopReason, sentence: string, facts?: Facts): VerdictDraft {
  return { ...verdictOf("stop", sentence, facts), reason };
}

/** A guard gives one verdict at a time, and a stop comes before any other. */
export function strongest(verdicts: (VerdictDraft | undefined)[]): VerdictDraft | undefined {
  return verdicts.find((verdict) => verdict?.action === "stop") ?? verdicts.find(Boolean);
}
