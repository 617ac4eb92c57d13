import { differingPolicies } from "../../analysis/settings.ts";
import { SWITCH_LABELS } from "../../engine/names.ts";
import { promptSwitches } from "../../run/run.ts";
import { taskOf } from "../scenarios/task.ts";
import { BASELINE, type Experiment, type Variant } from "./experiment.ts";
import { lastResultOf, planOf } from "./plan.ts";

export interface Change {
  what: string;
  /** Absent where it is not known, or is not one thing. */
  before: string | undefined;
  after: string;
}

/** How a variant differs from the baseline: in long texts, and in settings. */
export function changesIn(
  design: Pick<Experiment, "start" | "policy"> & Partial<Pick<Experiment, "model">>,
  variant: Variant,
): Record<"texts" | "settings", Change[]> {
  const [baseline, own] = [planOf(design, BASELINE), planOf(design, variant)];
  const promptOf = (plan: typeof own) => taskOf(plan).agents[0].instructions;
  const onOrOff = (isOn = false) => (isOn ? "on" : "off");
  const { addPrompt, toolResult, model = {} } = variant;
  const recorded = toolResult && lastResultOf(toolResult.tool, design.start.from?.events ?? []);

  const texts = [
    addPrompt
      ? { what: "Added to the system prompt", before: undefined, after: addPrompt }
      : { what: "The system prompt", before: promptOf(baseline), after: promptOf(own) },
    ...(toolResult
      ? [
          {
            what: `The result of ${toolResult.tool}`,
            before: recorded?.text ?? undefined,
            after: toolResult.text,
          },
        ]
      : []),
  ];
  const settings = [
    ...promptSwitches.keyof().options.map((name) => ({
      what: SWITCH_LABELS[name],
      before: onOrOff(baseline.switches?.[name]),
      after: onOrOff(own.switches?.[name]),
    })),
    ...differingPolicies([baseline.policy, own.policy]).map(({ name, values: [before, after] }) => ({
      what: name,
      before: before ?? undefined,
      after: after ?? "",
    })),
    ...MODEL_SETTINGS.flatMap(([key, what]) =>
      model[key] === undefined
        ? []
        : { what, before: design.model?.[key]?.toString(), after: String(model[key]) },
    ),
  ];
  const differs = ({ before, after }: Change) => before !== after;
  return { texts: texts.filter(differs), settings: settings.filter(differs) };
}

const MODEL_SETTINGS = [
  ["name", "Model"],
  ["temperature", "Temperature"],
  ["effort", "Reasoning effort"],
] as const;
