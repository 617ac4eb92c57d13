import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Experiment } from "../../course/experiments/experiment.ts";
import { effectsOf } from "../../course/experiments/plan.ts";
import { ceilingUsdOf } from "../../course/experiments/purse.ts";
import { UNKNOWN_PRICE } from "../../run/prices/price.ts";
import { Hint, Quote } from "../kit/Text.tsx";
import { quoteFor } from "../models/chosen-model.ts";
import { useModelChoice } from "../models/model-choice.ts";
import { AtMost } from "../playground/CostCeiling.tsx";
import type { Design } from "./use-design.ts";
import { choiceFor, chosenModelOf } from "./variant-model.ts";

/** The most that an experiment can cost and do, before it starts. */
export function Outlay({ design, model }: { design: Design; model?: Experiment["model"] }) {
  const choice = useModelChoice();
  const { data } = useQuery({
    queryKey: ["price", choice, design, model],
    placeholderData: keepPreviousData,
    gcTime: 0,
    async queryFn() {
      const baseline = model ?? chosenModelOf(choice);
      const quotes = await Promise.all(
        design.variants.map((one) => quoteFor(choiceFor(choice, baseline, one))),
      );
      const isPaid = quotes.some(({ billed }) => billed);
      const usd = isPaid
        ? ceilingUsdOf(design, (one) => quotes[design.variants.indexOf(one)]?.price ?? UNKNOWN_PRICE)
        : 0;
      return { isPaid, usd, effects: effectsOf(design) };
    },
  });
  if (!data) return null;
  return (
    <>
      {!data.isPaid && <Hint>Nothing is billed.</Hint>}
      {data.usd === null && <Hint>No price is known for its model. Give one under “What it costs”.</Hint>}
      {data.isPaid && data.usd !== null && <AtMost subject="The whole experiment" usd={data.usd} />}
      {data.effects.map((sentence) => (
        <Quote key={sentence} tone="repeat">
          {sentence}
        </Quote>
      ))}
    </>
  );
}
