import { parseTemperature } from "../../agent/models/sampling.ts";
import type { Variant } from "../../course/experiments/experiment.ts";
import { Field, NumberField, Options, Select, TextArea, TextInput } from "../kit/Controls.tsx";
import { EFFORT_LABELS } from "../models/SamplingFields.tsx";
import { bind, type Editing } from "../scenarios/fields.tsx";

const STATUSES = { "": "A call that failed still fails", ok: "It succeeds", error: "It is an error" };
const SAME = "the same as A's";

export function ToolResultFields({
  tools,
  ...result
}: Editing<NonNullable<Variant["toolResult"]>> & { tools: string[] }) {
  const status = bind(result, "status");
  return (
    <>
      <Field label="Tool">
        <Select {...bind(result, "tool")}>
          <Options of={tools} />
        </Select>
      </Field>
      <Field label="What it gives, for every call">
        <TextArea {...bind(result, "text")} />
      </Field>
      <Field label="Its status">
        <Select value={status.value ?? ""} onChange={(to) => status.onChange(to || undefined)}>
          <Options of={STATUSES} />
        </Select>
      </Field>
    </>
  );
}

export function ModelFields({
  isHosted,
  ...model
}: Editing<NonNullable<Variant["model"]>> & { isHosted: boolean }) {
  const [name, temperature, effort] = [
    bind(model, "name"),
    bind(model, "temperature"),
    bind(model, "effort"),
  ];
  return (
    <>
      {isHosted && (
        <Field label="Another model of the same provider">
          <TextInput
            placeholder={SAME}
            value={name.value ?? ""}
            onChange={(to) => name.onChange(to.trim() || undefined)}
          />
        </Field>
      )}
      <NumberField
        label="Temperature, from 0 to 2"
        placeholder={SAME}
        value={temperature.value ?? ""}
        onChange={(to) => temperature.onChange(parseTemperature(String(to)))}
        onClear={() => temperature.onChange(undefined)}
      />
      {isHosted && (
        <Field label="Reasoning effort">
          <Select value={effort.value ?? ""} onChange={(to) => effort.onChange(to || undefined)}>
            <Options of={{ "": "The same as A's", ...EFFORT_LABELS }} />
          </Select>
        </Field>
      )}
    </>
  );
}
