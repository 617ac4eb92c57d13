/** A guard is one descriptor. The policy's schema, the presets, the controls and the judge are all derived from these. */
import type { GuardVerdict } from "../run/values.ts";
import type { Meter } from "./budgets/meter.ts";
import type { CallSeen, Observation } from "./observation.ts";
import type { Pattern } from "./patterns/pattern.ts";
import type { OpenStretch } from "./patterns/stretch.ts";
import type { Setting } from "./setting.ts";
import type { ToolRules } from "./tool-rules.ts";
import type { VerdictDraft } from "./verdict.ts";

/** A call that the policy has just refused. Guards get this in place of the call's result. */
export interface Refusal extends Pick<CallSeen, "call" | "reply" | "tool"> {
  type: "refusal";
}

/** Calls that never reached the agent. A guard takes back what it counted against them. */
interface Loss {
  type: "loss";
  calls: readonly number[];
}

export type GuardInput = Observation | Refusal | Loss;
type InputType = GuardInput["type"];

/**
 * One guard following one run. It keeps its counts in its closure, and answers in constant time. `earlier` is what
 * the guards before it have said of the same input.
 */
export type Watcher<Type extends InputType = InputType> = (
  seen: Extract<GuardInput, { type: Type }>,
  meter: Meter,
  earlier: readonly GuardVerdict[],
) => VerdictDraft | undefined;

/** What a guard may use besides its own settings. */
export interface Context extends ToolRules {
  /** Whether the policy has switched on another guard, by its key. */
  isOn: (key: string) => boolean;
  open: OpenStretch;
}

/** Where in the loop a guard acts. */
export type Place = "beforeModel" | "afterModel" | "beforeCall" | "afterCall" | "afterStep" | "afterStop";

export interface Guard<Key extends string = string, Values = object, Type extends InputType = InputType> {
  /** Its name in policy files and in JSON. */
  key: Key;
  label: string;
  /** What it does, as its control says it. */
  explanation: string;
  /** The id of the lesson that teaches it. */
  lesson: string;
  /** What happened where it ends a run in which no loop is found, as in "Stopped: it ran out of time". */
  ending?: string;
  /** What to change where it ends a run in which no loop is found. */
  advice?: string;
  settings: { [Name in keyof Values]: Setting<Values[Name]> };
  /** The main setting, which has a slider. `format` never rounds, so different values look different. */
  main?: { key: string; stops: number[]; format: (value: number) => string };
  /** Its lines in the code view's picture of the loop. A "#" stands for the main setting. */
  code(settings: NoInfer<Values>): Partial<Record<Place, string[]>>;
  /** The ways of looping that it recognises. */
  patterns?: Pattern[];
  /** It counts each sub-agent apart, starts afresh at a person's message, and leaves exempt tools alone. */
  isPerTurn?: boolean;

  /** Its watcher is shown no other inputs. */
  sees: readonly Type[];
  /** Absent for a setting that the loop itself acts on, such as `retries`. */
  watch?(settings: NoInfer<Values>, context: Context): Watcher<NoInfer<Type>>;
  /** For a guard that still has work to do where the policy switches it off. */
  watchWhenOff?(context: Context): Watcher<NoInfer<Type>> | undefined;

  /** Whether a recorded run has what it takes to test the guard. `undefined` means that there is nothing to test. */
  canTest?(seen: readonly Observation[], settings: NoInfer<Values>): boolean | undefined;
  /** The next looser settings, which Tune tries where the guard cuts good runs. `false` switches it off. */
  loosen?(settings: NoInfer<Values>): NoInfer<Values> | false;
}

/** Infers the types of the settings and of the inputs, for the descriptor's own functions and for `Policy`. */
export function defineGuard<const Key extends string, Values extends object, Type extends InputType = never>(
  guard: Guard<Key, Values, Type>,
): Guard<Key, Values> {
  return guard as unknown as Guard<Key, Values>;
}
