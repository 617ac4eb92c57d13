import { useState } from "react";
import { parseSeed } from "../../course/scenarios/seed.ts";
import { groupBy } from "../../run/lists.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { NumberField, Options, Select } from "../kit/Controls.tsx";
import { later } from "../kit/later.tsx";
import { Disclosure } from "../kit/Layout.tsx";
import { MODEL_KINDS } from "./chosen-model.ts";
import { useModelChoice } from "./model-choice.ts";

const SamplingFields = later(async () => (await import("./SamplingFields.tsx")).SamplingFields);
const PriceFields = later(async () => (await import("./PriceFields.tsx")).PriceFields);

const GROUPS = [...groupBy(Object.entries(MODEL_KINDS), ([, { group }]) => group)].map(
  ([group, kinds]) => [group, Object.fromEntries(kinds.map(([id, { label }]) => [id, label]))] as const,
);

export function ModelCard({ seed, onSeed }: { seed: number; onSeed: (seed: number) => void }) {
  const choice = useModelChoice();
  const { kind } = choice;
  const { Fields, isBilled, takesEffort = false } = MODEL_KINDS[kind] ?? {};
  const [showsMore, setShowsMore] = useState(false);
  const isSimulated = kind === "simulated";

  const more = (
    <Button look="link" aria-expanded={showsMore} onClick={() => setShowsMore(!showsMore)}>
      Options
    </Button>
  );
  return (
    <Card title="Model" label="Model settings" aside={isSimulated && more}>
      <Select aria-label="Model" value={kind} onChange={(to) => useModelChoice.setState({ kind: to })}>
        {GROUPS.map(([group, labels]) =>
          group ? (
            <optgroup key={group} label={group}>
              <Options of={labels} />
            </optgroup>
          ) : (
            <Options key="" of={labels} />
          ),
        )}
      </Select>
      {Fields && <Fields />}
      {!isSimulated && <SamplingFields key={`${kind} sampling`} takesEffort={takesEffort} />}
      {!isSimulated && (
        <Disclosure summary="What it costs">
          <PriceFields billed={isBilled?.(choice) ?? false} />
        </Disclosure>
      )}
      {isSimulated && showsMore && (
        <>
          <NumberField
            label="Seed: the same number gives the same run"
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
