import { backOffMs } from "../../agent/clock.ts";
import type { Model } from "../../agent/ports.ts";
import { InputError } from "../../run/input-error.ts";
import { TYPICAL_PRICE } from "../../run/prices/price.ts";
import { endOf, type Run } from "../../run/run.ts";
import { messageOf } from "../../run/words.ts";
import { policyFor, simulatedModelFor, type Plan } from "../scenarios/run-scenario.ts";
import type { ToolAccess } from "../scenarios/scenario.ts";
import type { Experiment, Variant } from "./experiment.ts";
import { planOf } from "./plan.ts";
import { ceilingUsdOf, Purse } from "./purse.ts";

/** A provider takes several requests at once. A model on the user's own machine would only queue them. */
const AT_ONCE = 4;
/** So many failures in a row mean a wrong key or address, which would end every later run too. */
const MOST_FAILURES = 5;
const RATE_LIMIT = { tries: 6, longestWaitMs: 60_000 };

export interface Lab {
  /** Gives nothing for the simulated model. */
  modelFor(variant: Variant): Promise<Model | undefined>;
  access: ToolAccess;
  /** Makes one run, and keeps it. */
  run(plan: Plan, signal: AbortSignal): Promise<Run>;
}

/** An experiment that is ready to start. Preparing it sends nothing, and throws for whatever would keep it from running. */
export async function prepare(experiment: Experiment, { modelFor, access }: Omit<Lab, "run">) {
  const arms = await Promise.all(
    experiment.variants.map(async (variant) => ({
      variant,
      plan: { ...planOf(experiment, variant), access, model: await modelFor(variant) },
    })),
  );
  for (const { plan } of arms) {
    const { scenario, model } = plan;
    if (scenario.problem) throw new InputError(scenario.problem);
    if (!model) simulatedModelFor({ ...plan, seed: 0 });
    if (model?.info.billed && model.price.costUsd({ inputTokens: 0, outputTokens: 0 }) === null)
      throw new InputError(
        `No price is known for ${model.info.name}, so what this experiment can cost is unknown. Give its price.`,
      );
    policyFor(plan);
    const untrusted = scenario.realTools?.find((tool) => !tool.isReadOnly && !access.isTrusted(tool));
    if (untrusted)
      throw new InputError(
        `${untrusted.name} needs approval for each call, so every run would be blocked. Let it run without asking.`,
      );
  }
  const isPaid = arms.some(({ plan }) => plan.model?.info.billed);
  const priceOf = (variant: Variant) =>
    arms.find((arm) => arm.variant === variant)?.plan.model?.price ?? TYPICAL_PRICE;
  return {
    experiment,
    arms,
    /** `undefined` where nothing is billed. */
    ceilingUsd: isPaid ? (ceilingUsdOf(experiment, priceOf) ?? 0) : undefined,
  };
}

export type Prepared = Awaited<ReturnType<typeof prepare>>;

/** What an experiment that is continued has done already: the variant of each finished run, and all that it has spent. */
interface SoFar {
  finished: readonly string[];
  spentUsd: number;
}

/** Makes the runs that are missing. Gives the reason where it ends early by itself. */
export async function runExperiment(
  { experiment: { id, name, runsEach, seed }, arms, ceilingUsd }: Prepared,
  lab: Pick<Lab, "run">,
  signal: AbortSignal,
  { finished, spentUsd }: SoFar = { finished: [], spentUsd: 0 },
): Promise<string | undefined> {
  const ending = new AbortController();
  const ended = AbortSignal.any([signal, ending.signal]);
  const end = (why: string) => ending.abort(why);
  const purse = new Purse(ceilingUsd ?? Infinity, spentUsd, end);
  // The variants take turns, so that an experiment which is cut short is still a fair one.
  const queue = Array.from({ length: runsEach }, (_, repeat) =>
    arms
      .filter(({ variant }) => finished.filter((one) => one === variant.name).length <= repeat)
      .map(({ variant, plan }): Plan => ({
        ...plan,
        seed: seed + repeat,
        model: plan.model && purse.paying(patient(plan.model)),
        filing: { collection: name, experiment: id, arm: variant.name },
      })),
  ).flat();

  let failures = 0;
  async function work(): Promise<void> {
    for (let plan; !ended.aborted && (plan = queue.shift());) {
      const { reason, guard, evidence } = endOf((await lab.run(plan, ended)).events) ?? {};
      failures = reason === "failed" && !guard && !plan.scenario.providerIsDown ? failures + 1 : 0;
      if (evidence && (guard === "daily" || failures >= MOST_FAILURES)) end(evidence.sentence);
    }
  }
  const hasRealTools = arms.some(({ plan }) =>
    plan.scenario.realTools?.some(({ isReadOnly }) => !isReadOnly),
  );
  const workers = ceilingUsd === undefined || hasRealTools ? 1 : AT_ONCE;
  await Promise.all(
    Array.from({ length: workers }, () => work().catch((error: unknown) => end(messageOf(error)))),
  );
  return ending.signal.aborted ? String(ending.signal.reason) : undefined;
}

/** Waits out a rate limit, whatever the policy says of retries, since the experiment's own pace causes it. */
function patient(model: Model): Model {
  const call: Model["call"] = async (request, context) => {
    for (let tries = 1; ; tries++) {
      const outcome = await model.call(request, context);
      if (outcome.type === "reply" || !outcome.isRateLimit || tries === RATE_LIMIT.tries) return outcome;
      const waitMs = outcome.retryAfterMs ?? backOffMs(tries);
      if (waitMs > RATE_LIMIT.longestWaitMs) return outcome;
      await context.clock.hold(context.clock.sleep(waitMs, context.signal));
      if (context.signal.aborted) return outcome;
    }
  };
  return { ...model, call };
}
