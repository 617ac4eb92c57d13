import { parseTemperature } from "../../agent/models/sampling.ts";
import { Field, NumberField, Options, Select } from "../kit/Controls.tsx";
import { Disclosure } from "../kit/Layout.tsx";
import { changeSampling, useModelChoice } from "./model-choice.ts";

export const EFFORT_LABELS = { low: "Low", medium: "Medium", high: "High" };

export function SamplingFields({ takesEffort }: { takesEffort: boolean }) {
  const { kind, sampling } = useModelChoice();
  const { temperature, effort } = sampling[kind] ?? {};
  const set = [temperature, effort].filter((value) => value !== undefined).join(", ");
  return (
    <Disclosure summary={`Temperature${takesEffort ? " and effort" : ""}${set && `: ${set}`}`}>
      <NumberField
        label="Temperature, from 0 to 2"
        placeholder="the model's default"
        value={temperature ?? ""}
        onChange={(to) => changeSampling({ temperature: parseTemperature(String(to)) })}
        onClear={() => changeSampling({ temperature: undefined })}
      />
      {takesEffort && (
        <Field label="Reasoning effort">
          <Select value={effort ?? ""} onChange={(to) => changeSampling({ effort: to || undefined })}>
            <Options of={{ "": "The model's default", ...EFFORT_LABELS }} />
          </Select>
        </Field>
      )}
    </Disclosure>
  );
}
