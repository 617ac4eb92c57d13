/** The most that an experiment can cost, and what holds it to that. */
import type { Model } from "../../agent/ports.ts";
import { runCeilingUsdOf } from "../../engine/policy.ts";
import { promptTokens } from "../../engine/supervisor/forecast.ts";
import type { Price } from "../../run/prices/price.ts";
import { estimatePromptTokens } from "../../run/prices/tokens.ts";
import { Transcript } from "../../run/transcript.ts";
import { formatUsd } from "../../run/words.ts";
import { taskOf } from "../scenarios/task.ts";
import type { Experiment, Variant } from "./experiment.ts";
import { planOf } from "./plan.ts";

/** Room for what a step's tools give. */
const RESULT_TOKENS = 2000;

/** The cost if every run took every step with the longest replies, or its cost budget if that is less. `null` without a price. */
export function ceilingUsdOf(
  design: Pick<Experiment, "start" | "policy" | "variants" | "runsEach">,
  priceOf: (variant: Variant) => Price,
): number | null {
  let totalUsd = 0;
  for (const variant of design.variants) {
    const plan = planOf(design, variant);
    const { maxOutputTokens: outputTokens, reflection } = plan.policy;
    const { request, agents } = taskOf(plan);
    const history = Transcript.of(plan.parentage?.events ?? []).messages;
    const opening = estimatePromptTokens({
      system: agents[0].instructions,
      messages: history.length > 0 ? history : [{ role: "user", text: request }],
      tools: agents[0].tools.map(({ spec }) => spec),
      toolChoice: "auto",
    });
    // One more call may be a forced answer.
    const calls = plan.steps + 1 + (reflection ? Math.ceil(plan.steps / reflection.every) : 0);
    let runUsd = 0;
    for (let call = 0; call < calls; call++) {
      const usd = priceOf(variant).costUsd({
        inputTokens: promptTokens(opening) + call * (outputTokens + RESULT_TOKENS),
        outputTokens,
      });
      if (usd === null) return null;
      runUsd += usd;
    }
    totalUsd += design.runsEach * Math.min(runUsd, runCeilingUsdOf(plan.policy));
  }
  return Math.ceil(totalUsd * 100) / 100;
}

/** Sets each paid call's cost aside before it goes out, and ends the experiment where one would pass the ceiling. */
export class Purse {
  #usedUsd: number;
  readonly #ceilingUsd: number;
  readonly #end: (why: string) => void;

  constructor(ceilingUsd: number, usedUsd: number, end: (why: string) => void) {
    [this.#ceilingUsd, this.#usedUsd, this.#end] = [ceilingUsd, usedUsd, end];
  }

  paying(model: Model): Model {
    if (!model.info.billed) return model;
    const call: Model["call"] = async (request, context) => {
      const heldUsd =
        model.price.costUsd({
          inputTokens: promptTokens(estimatePromptTokens(request)),
          outputTokens: request.maxOutputTokens,
        }) ?? 0;
      if (this.#usedUsd + heldUsd > this.#ceilingUsd) {
        const message = `The next call could have passed the ${formatUsd(this.#ceilingUsd)} that this experiment may cost.`;
        this.#end(message);
        return { type: "fault", message, isTransient: false, mayBeBilled: false };
      }
      this.#usedUsd += heldUsd;
      const outcome = await model.call(request, context);
      const unknownUsd = outcome.type === "reply" || outcome.mayBeBilled ? heldUsd : 0;
      const billedUsd = outcome.type === "reply" ? outcome.costUsd : undefined;
      this.#usedUsd +=
        (billedUsd ?? (outcome.usage && model.price.costUsd(outcome.usage)) ?? unknownUsd) - heldUsd;
      return outcome;
    };
    return { ...model, call };
  }
}
