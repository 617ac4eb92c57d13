import { nanoid } from "nanoid";
import { realClock, virtualClock, type Pace } from "../../agent/clock.ts";
import type { LoopSetup } from "../../agent/live-run.ts";
import { runLoop } from "../../agent/loop.ts";
import { simulatedModel } from "../../agent/models/simulated/simulated-model.ts";
import type { Fault, Model, Parentage } from "../../agent/ports.ts";
import { changesOf } from "../../engine/policy-file.ts";
import type { Policy } from "../../engine/policy.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { ruleFor } from "../../engine/tool-rules.ts";
import { eventsOf } from "../../run/events.ts";
import { InputError } from "../../run/input-error.ts";
import { UNKNOWN_PRICE, type Price } from "../../run/prices/price.ts";
import type { Run, RunHeader } from "../../run/run.ts";
import { clip } from "../../run/words.ts";
import { startingSwitches, taskOf, type TaskChoice } from "./task.ts";

export interface Plan extends PolicyChoice, TaskChoice, Pick<LoopSetup, "dailyUsd"> {
  seed: number;
  /** The simulated model where there is none. */
  model?: Model;
  simulatedPrice?: Price;
  /** The code of a learner's own guard. */
  ownGuard?: string;
  /** For a run that resumes or forks another. */
  parentage?: Parentage;
  /** Where the run is filed. */
  filing?: Pick<RunHeader, "collection" | "experiment" | "arm">;
}

export type Controls = Partial<Pick<LoopSetup, "signal" | "ledger" | "beforeStep" | "onEvent" | "onText">> & {
  pace?: Pace;
  onStart?: (header: RunHeader) => void;
};

export async function runScenario(plan: Plan, controls: Controls = {}): Promise<Run> {
  const {
    scenario,
    seed,
    preset,
    request,
    instructions,
    parentage,
    switches = startingSwitches(scenario),
  } = plan;
  const { pace, onStart, beforeStep, signal = new AbortController().signal, ...hooks } = controls;
  if (scenario.problem) throw new InputError(scenario.problem);
  if (request?.trim() === "") throw new InputError("The task is empty. Type one, or use the scenario's.");
  const policy = policyFor(plan);
  const model = plan.model ?? simulatedModelFor(plan);
  requireCeiling(model, policy);
  const ownGuard =
    plan.ownGuard === undefined
      ? undefined
      : await (await import("../../agent/own-guard.ts")).loadOwnGuard(plan.ownGuard);

  const header: RunHeader = {
    id: nanoid(12),
    origin: "playground",
    status: "open",
    parentRunId: parentage?.parentRunId ?? null,
    ...plan.filing,
    title: request === undefined ? scenario.title : clip(request, 80),
    startedAt: new Date().toISOString(),
    settings: {
      scenario: scenario.id,
      seed,
      switches,
      request,
      instructions,
      ownGuard: plan.ownGuard,
      price: plan.simulatedPrice?.setting,
      preset,
      policy: plan.policy,
      changes: changesOf(plan),
    },
  };
  onStart?.(header);

  const withOutages = outagesOf(plan);
  const startMs = parentage?.events.at(-1)?.atMs;
  const events = await runLoop({
    task: taskOf(plan),
    model: withOutages(model),
    clock: model.info.simulated ? virtualClock(pace, startMs) : realClock(startMs),
    parentage,
    policy,
    ownGuard,
    dailyUsd: plan.dailyUsd,
    switches,
    signal,
    beforeStep: async () => {
      const other = await beforeStep?.();
      return other && withOutages(other);
    },
    ...hooks,
  });
  return { ...header, status: "ended", events };
}

/** A real tool that is not declared read-only waits for approval, until the user trusts it. */
export function policyFor({
  scenario: { realTools = [] },
  access,
  policy,
}: Pick<Plan, "scenario" | "access" | "policy">): Policy {
  const rules = realTools.flatMap((tool) => {
    if (!access) throw new InputError(`Nobody has agreed to let ${tool.name} contact ${tool.origin}.`);
    access.require(tool);
    return tool.isReadOnly || access.isTrusted(tool)
      ? []
      : [[tool.name, { ...ruleFor(policy, tool.name), approval: true }] as const];
  });
  return rules.length === 0
    ? policy
    : { ...policy, tools: { ...policy.tools, ...Object.fromEntries(rules) } };
}

export function simulatedModelFor({
  scenario: { behaviour },
  request,
  seed,
  simulatedPrice,
}: Pick<Plan, "scenario" | "request" | "seed" | "simulatedPrice">): Model {
  if (behaviour && request === undefined) return simulatedModel(behaviour, seed, simulatedPrice);
  throw new InputError(
    "The simulated model knows only the built-in tasks. Choose a real model for your own.",
  );
}

/** Without a price, no budget in money can hold a paid model back. */
export function requireCeiling({ info, price }: Model, { tokens }: Policy): void {
  if (!info.billed || price !== UNKNOWN_PRICE || tokens) return;
  throw new InputError(`No price is known for ${info.name}. Enter its price, or switch on the token budget.`);
}

const OUTAGE: Fault = {
  type: "fault",
  message: "The provider answered 503 Service Unavailable (this scenario simulates the outage).",
  isTransient: true,
  mayBeBilled: false,
};

/** Puts the scenario's outages in front of a model. The count of requests carries over a change of model. */
function outagesOf({ scenario, parentage }: Plan): (model: Model) => Model {
  const legs = [...eventsOf(parentage?.events ?? [], "leg-started"), parentage];
  const isCauseFixed = legs.some(
    (leg) => leg?.continues?.how === "resume" && leg.continues.reason === "failed",
  );
  if (isCauseFixed) return (model) => model;
  let requests = eventsOf(parentage?.events ?? [], "model-requested").length;
  return (model) => ({
    ...model,
    call: async (request, context) =>
      scenario.providerIsDown?.((requests += 1)) ? OUTAGE : model.call(request, context),
  });
}
