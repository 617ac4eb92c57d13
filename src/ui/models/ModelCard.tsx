import { useState } from "react";
import { PROVIDERS } from "../../agent/models/hosted/providers.ts";
import { isBilled } from "../../agent/models/hosted/settings.ts";
import { parseSeed } from "../../course/scenarios/seed.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { NumberField, Options, Select } from "../kit/Controls.tsx";
import { later } from "../kit/later.tsx";
import { Disclosure } from "../kit/Layout.tsx";
import { isProvider, serverOf, useModelChoice } from "./model-choice.ts";

const WebLlmFields = later(async () => (await import("./WebLlmFields.tsx")).WebLlmFields);
const ServerFields = later(async () => (await import("./ServerFields.tsx")).ServerFields);
const SamplingFields = later(async () => (await import("./SamplingFields.tsx")).SamplingFields);
const PriceFields = later(async () => (await import("./PriceFields.tsx")).PriceFields);

function providersThat(needKey: boolean): Record<string, string> {
  const providers = Object.entries(PROVIDERS).filter(([, { seller }]) => Boolean(seller) === needKey);
  return Object.fromEntries(providers.map(([id, { label }]) => [id, label]));
}

export function ModelCard({ seed, onSeed }: { seed: number; onSeed: (seed: number) => void }) {
  const choice = useModelChoice();
  const { engine } = choice;
  const [showsMore, setShowsMore] = useState(false);
  const isSimulated = engine === "simulated";
  const billed = isProvider(engine) && isBilled({ provider: engine, ...serverOf(choice, engine) });

  const more = (
    <Button look="link" aria-expanded={showsMore} onClick={() => setShowsMore(!showsMore)}>
      Seed {seed} and price
    </Button>
  );
  return (
    <Card title="Model" label="Model settings" aside={isSimulated && more}>
      <Select aria-label="Model" value={engine} onChange={(to) => useModelChoice.setState({ engine: to })}>
        <Options of={{ simulated: "Simulated, at hosted prices", webllm: "WebLLM, in this browser" }} />
        <optgroup label="With your API key">
          <Options of={providersThat(true)} />
        </optgroup>
        <optgroup label="On your own server">
          <Options of={providersThat(false)} />
        </optgroup>
      </Select>
      {engine === "webllm" && <WebLlmFields />}
      {isProvider(engine) && <ServerFields key={engine} provider={engine} />}
      {!isSimulated && <SamplingFields key={`${engine} sampling`} />}
      {!isSimulated && (
        <Disclosure summary="What it costs">
          <PriceFields billed={billed} />
        </Disclosure>
      )}
      {isSimulated && showsMore && (
        <>
          <NumberField
            label="Seed: the same one gives the same run"
            inputMode="numeric"
            value={seed}
            onChange={(to) => onSeed(parseSeed(String(to)))}
          />
          <PriceFields billed={false} />
        </>
      )}
    </Card>
  );
}
