import { useState } from "react";
import { parseSeed } from "../../scenarios/run-scenario.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { CheckedField, Field, Options, Select, TextInput } from "../kit/Controls.tsx";
import { Hint } from "../kit/Text.tsx";
import { useDraft } from "./draft.ts";
import { goTo } from "./link.ts";
import { useModelChoice, type ModelChoice } from "./model-choice.ts";

const set = (change: Partial<ModelChoice>) => useModelChoice.setState(change);

export function ModelCard({ runId }: { runId: string | null }) {
  const { engine, baseUrl, model, apiKey, protocol } = useModelChoice();
  const [showsSeed, setShowsSeed] = useState(false);
  const seed = useDraft((draft) => draft.seed);
  return (
    <Card
      title="Model"
      label="Model settings"
      aside={
        engine === "simulated" && (
          <Button look="link" aria-expanded={showsSeed} onClick={() => setShowsSeed(!showsSeed)}>
            Seed {seed}
          </Button>
        )
      }
    >
      <Select aria-label="Model" value={engine} onChange={(to) => set({ engine: to })}>
        <Options of={{ simulated: "Simulated, at hosted prices", server: "OpenAI-compatible server" }} />
      </Select>
      {engine === "simulated" ? (
        showsSeed && (
          <>
            <CheckedField
              label="Seed"
              inputMode="numeric"
              value={String(seed)}
              onChange={(text) => goTo({ seed: parseSeed(text) }, runId, { replace: true })}
            />
            <Hint>The same seed and settings give the same run.</Hint>
          </>
        )
      ) : (
        <>
          <Field label="Base URL">
            {/* A key goes only to the address that it was entered for. */}
            <TextInput
              type="url"
              placeholder="http://127.0.0.1:8080/v1"
              value={baseUrl}
              onChange={(to) => set({ baseUrl: to, apiKey: "" })}
            />
          </Field>
          <Field label="Model name">
            <TextInput value={model} onChange={(to) => set({ model: to })} />
          </Field>
          <Field label="API key, if it needs one">
            <TextInput
              type="password"
              autoComplete="off"
              value={apiKey}
              onChange={(to) => set({ apiKey: to })}
            />
          </Field>
          <Field label="Tool calls">
            <Select value={protocol} onChange={(to) => set({ protocol: to })}>
              <Options of={{ native: "The model's own", json: "JSON protocol" }} />
            </Select>
          </Field>
          <Hint>The JSON protocol suits a model that has no tool calling.</Hint>
        </>
      )}
    </Card>
  );
}
