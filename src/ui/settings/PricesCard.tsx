import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { InputError } from "../../run/input-error.ts";
import { describeRates } from "../../run/prices/price.ts";
import { isOutsideRun } from "../../run/run.ts";
import { db } from "../../storage/database.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Field, Options, TextInput } from "../kit/Controls.tsx";
import { Cluster, Stack } from "../kit/Layout.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { offerUndo } from "../kit/undo.ts";
import { useAction } from "../kit/use-action.ts";
import { parseRate } from "../models/chosen-model.ts";
import { useRunList } from "../queries.ts";
import { ownPricesQuery } from "./spending.ts";

const EMPTY = { model: "", input: "", output: "", cached: "" };
const LABELS = {
  input: "$ per million input tokens",
  output: "$ per million output tokens",
  cached: "$ per million cached tokens (optional)",
};

export function PricesCard() {
  const { data: prices = [] } = useQuery(ownPricesQuery);
  const unpriced = useUnpricedModels();
  const [typed, setTyped] = useState(EMPTY);
  const { act, error } = useAction(() => setTyped(EMPTY));
  const listId = useId();
  const bind = (key: keyof typeof EMPTY) => ({
    value: typed[key],
    onChange: (text: string) => setTyped({ ...typed, [key]: text }),
  });
  return (
    <Card title="Your own prices">
      <Hint>
        They price imported and watched runs, in place of the price list. Where a trace gives its own cost,
        that is kept.
        {unpriced.length > 0 && ` No price is known for ${unpriced.slice(0, 5).join(", ")}.`}
      </Hint>
      {prices.map(({ model, ...rates }) => (
        <Cluster key={model}>
          <Button aria-label={`Remove the price of ${model}`} onClick={() => void remove(model)}>
            Remove
          </Button>
          <code>{model}</code>
          <Hint>
            {describeRates(rates)}
            {rates.cacheReadUsd !== undefined && `, $${rates.cacheReadUsd} cached`}
          </Hint>
        </Cluster>
      ))}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          act(() => save(typed));
        }}
      >
        <Stack>
          <Field label="Model">
            <TextInput list={listId} placeholder={unpriced[0]} {...bind("model")} />
          </Field>
          <datalist id={listId}>
            <Options of={unpriced} />
          </datalist>
          {(["input", "output", "cached"] as const).map((key) => (
            <Field key={key} label={LABELS[key]}>
              <TextInput inputMode="decimal" {...bind(key)} />
            </Field>
          ))}
          <Cluster>
            <Button type="submit">Save the price</Button>
          </Cluster>
        </Stack>
      </form>
      <Failure error={error} />
    </Card>
  );
}

function useUnpricedModels(): string[] {
  const { data: rows = [] } = useRunList();
  const unpriced = rows.filter(
    (row) => isOutsideRun(row) && row.totals.costUsd === null && row.totals.inputTokens > 0,
  );
  const names = unpriced.flatMap(({ model }) => model?.name.split(", ") ?? []);
  return [...new Set(names)].filter((name) => name !== "unknown");
}

async function save({ model, input, output, cached }: typeof EMPTY): Promise<void> {
  if (model.trim() === "") throw new InputError("Name the model, as your runs do.");
  await db.prices.put({
    model: model.trim(),
    inputUsd: parseRate(input, "input"),
    outputUsd: parseRate(output, "output"),
    ...(cached.trim() !== "" && { cacheReadUsd: parseRate(cached, "cached") }),
  });
}

async function remove(model: string): Promise<void> {
  const price = await db.prices.get(model);
  await db.prices.delete(model);
  if (price) offerUndo({ text: `The price of ${model} was removed.`, undo: () => db.prices.put(price) });
}
