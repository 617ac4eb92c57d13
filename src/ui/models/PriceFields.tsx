import { TYPICAL_PRICE } from "../../run/prices/price.ts";
import { Field, NumberField, Options, Select, TextInput } from "../kit/Controls.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { parseRate, useChosenPrice } from "./chosen-model.ts";
import { asRate, changePrice, priceChoiceOf, useModelChoice } from "./model-choice.ts";

export function PriceFields({ billed }: { billed: boolean }) {
  const { source, asModel, inputUsd, outputUsd } = useModelChoice(priceChoiceOf);
  const { data, error } = useChosenPrice();
  const price = data?.price ?? (billed ? undefined : TYPICAL_PRICE);
  return (
    <>
      <Field label="Price">
        <Select value={source} onChange={(to) => changePrice({ source: to })}>
          <Options
            of={{
              default: billed ? "From the price list" : "A typical hosted rate",
              as: "As a hosted model",
              own: "My own",
            }}
          />
        </Select>
      </Field>
      {source === "as" && (
        <Field label="Priced as">
          <TextInput placeholder="gpt-4o" value={asModel} onChange={(to) => changePrice({ asModel: to })} />
        </Field>
      )}
      {source === "own" && (
        <>
          <NumberField
            label="$ per million input tokens"
            value={inputUsd}
            onChange={(to) => changePrice({ inputUsd: checkedRate(to, "input") })}
          />
          <NumberField
            label="$ per million output tokens"
            value={outputUsd}
            onChange={(to) => changePrice({ outputUsd: checkedRate(to, "output") })}
          />
        </>
      )}
      {error ? <Failure error={error} /> : price && <Hint>{price.basis}.</Hint>}
    </>
  );
}

function checkedRate(usd: number, which: string): string {
  return asRate(parseRate(asRate(usd), which));
}
