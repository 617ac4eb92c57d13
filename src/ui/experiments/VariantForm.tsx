import { useState, type ReactNode } from "react";
import { BASELINE, nameOfVariant, type Variant } from "../../course/experiments/experiment.ts";
import { planOf } from "../../course/experiments/plan.ts";
import { taskOf } from "../../course/scenarios/task.ts";
import { InputError } from "../../run/input-error.ts";
import { Button } from "../kit/Button.tsx";
import { Field, Options, Select, TextArea, TextInput } from "../kit/Controls.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Failure } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { isProvider, useModelChoice } from "../models/model-choice.ts";
import { PromptSwitchRows } from "../playground/PromptSwitchRows.tsx";
import { SLIDING_LABELS } from "../policy/guard-controls.ts";
import { PolicySelect } from "./PolicySelect.tsx";
import { sweepOf, usualSweep, variantsOf } from "./sweep.ts";
import type { Design } from "./use-design.ts";
import { ModelFields, ToolResultFields } from "./VariantFields.tsx";

const CHANGES = {
  addPrompt: "The prompt: add a line",
  instructions: "The prompt: rewrite it",
  toolResult: "A tool's result",
  model: "The model",
  policy: "The whole policy",
  limits: "One limit, at several values",
};
type Change = keyof typeof CHANGES;

interface VariantFormProps {
  design: Design;
  /** Absent for a new one. */
  variant: Variant | undefined;
  onKeep: (variants: Variant[]) => void;
}

export function VariantForm({ design, variant, onKeep }: VariantFormProps) {
  const { kind } = useModelChoice();
  const { act, error } = useAction();
  const baseline = planOf(design, BASELINE);
  const { agents } = taskOf(baseline);
  const tools = [...new Set(agents.flatMap((agent) => agent.tools.map(({ spec }) => spec.name)))];

  const [change, setChange] = useState(
    () => (Object.keys(CHANGES) as Change[]).find((key) => variant?.[key] !== undefined) ?? "addPrompt",
  );
  const [typed, setTyped] = useState({
    addPrompt: "",
    instructions: agents[0].instructions,
    switches: baseline.switches,
    toolResult: { tool: tools[0] ?? "", text: "" },
    model: {},
    ...variant,
    name: variant && variant.name !== nameOfVariant(variant) && !variant.limits ? variant.name : "",
  } satisfies Variant);
  const [sweep, setSweep] = useState(() => sweepOf(variant));
  const edit = (part: Partial<typeof typed>) => setTyped({ ...typed, ...part });
  const { addPrompt, instructions, switches, toolResult, model, policy } = typed;

  function variantsNow(): Variant[] {
    if (change === "limits") return variantsOf(sweep, baseline);
    const made = {
      addPrompt: addPrompt.trim() !== "" && { addPrompt },
      instructions: { instructions, switches },
      toolResult: tools.length > 0 && { toolResult },
      model: Object.values(model).some((set) => set !== undefined) && { model },
      policy: policy && { policy },
    }[change];
    if (!made) throw new InputError("This variant changes nothing yet.");
    return [{ ...made, name: typed.name.trim() || nameOfVariant(made) }];
  }

  const fields: Record<Change, ReactNode> = {
    addPrompt: (
      <Field label="The line">
        <TextArea value={addPrompt} onChange={(to) => edit({ addPrompt: to })} />
      </Field>
    ),
    instructions: (
      <>
        <Field label="System prompt">
          <TextArea value={instructions} onChange={(to) => edit({ instructions: to })} />
        </Field>
        {switches && <PromptSwitchRows switches={switches} onChange={(to) => edit({ switches: to })} />}
      </>
    ),
    toolResult: (
      <ToolResultFields tools={tools} value={toolResult} onChange={(to) => edit({ toolResult: to })} />
    ),
    model: <ModelFields isHosted={isProvider(kind)} value={model} onChange={(to) => edit({ model: to })} />,
    policy: (
      <Field label="Policy">
        <PolicySelect
          none="Choose one…"
          value={policy}
          onChange={(to, name) => edit({ policy: to, name: `Policy: ${name}` })}
        />
      </Field>
    ),
    limits: (
      <>
        <Field label="Limit">
          <Select value={sweep.guard} onChange={(guard) => setSweep(usualSweep(guard))}>
            <Options of={SLIDING_LABELS} />
          </Select>
        </Field>
        <Field label="Values, each a variant of its own">
          <TextInput value={sweep.values} onChange={(values) => setSweep({ ...sweep, values })} />
        </Field>
      </>
    ),
  };
  const { model: _model, ...withoutModel } = CHANGES;
  return (
    <>
      <Field label="What it changes">
        <Select value={change} onChange={setChange}>
          <Options of={kind === "simulated" && change !== "model" ? withoutModel : CHANGES} />
        </Select>
      </Field>
      {fields[change]}
      {change !== "limits" && (
        <Field label="Its name, if you like">
          <TextInput value={typed.name} onChange={(name) => edit({ name })} />
        </Field>
      )}
      <Failure error={error} />
      <Cluster>
        <Button look="primary" onClick={() => act(() => onKeep(variantsNow()))}>
          {variant ? "Keep" : "Add"}
        </Button>
      </Cluster>
    </>
  );
}
