import { nanoid } from "nanoid";
import { changesOf } from "../guards/policy-file.ts";
import type { PolicyChoice } from "../guards/presets.ts";
import { realClock, virtualClock, type Pace } from "../loop/clock.ts";
import type { LoopSetup } from "../loop/live-run.ts";
import { runLoop } from "../loop/loop.ts";
import type { Fault, Model, Task } from "../loop/ports.ts";
import { DEFAULT_SWITCHES } from "../loop/prompt.ts";
import { simulatedModel } from "../models/simulated/simulated-model.ts";
import { UNKNOWN_PRICE } from "../prices/price.ts";
import { InputError } from "../trace/input-error.ts";
import type { PromptSwitches, Run, RunHeader } from "../trace/run.ts";
import { clip } from "../trace/words.ts";
import type { Scenario } from "./scenario.ts";

export interface Plan extends PolicyChoice {
  scenario: Scenario;
  seed: number;
  switches?: PromptSwitches;
  /** The simulated model where there is none. */
  model?: Model;
  /** The user's own task, done with the scenario's tools. */
  request?: string;
  /** The user's own system prompt for the first agent. */
  instructions?: string;
}

export type Controls = Partial<Pick<LoopSetup, "signal" | "beforeStep" | "onEvent" | "onText">> & {
  pace?: Pace;
  onStart?: (header: RunHeader) => void;
};

export async function runScenario(plan: Plan, controls: Controls = {}): Promise<Run> {
  const { scenario, seed, preset, policy, request, instructions, switches = DEFAULT_SWITCHES } = plan;
  const { pace, onStart, signal = new AbortController().signal, ...hooks } = controls;
  const model = plan.model ?? simulatedModel(scenario.behaviour, seed);
  if (request?.trim() === "") throw new InputError("The task is empty. Type one, or use the scenario's.");
  if (request !== undefined && model.info.simulated) {
    throw new InputError(
      "The simulated model knows only the scenarios' tasks. Choose a real model for your own.",
    );
  }
  if (model.info.billed && model.price === UNKNOWN_PRICE && !policy.tokens) {
    throw new InputError(
      `No price is known for ${model.info.name}, so no cost budget can hold. Set a token budget.`,
    );
  }
  const header: RunHeader = {
    id: nanoid(12),
    parentRunId: null,
    title: request === undefined ? scenario.title : clip(request, 80),
    startedAt: new Date().toISOString(),
    settings: {
      scenario: scenario.id,
      seed,
      switches,
      request,
      instructions,
      preset,
      policy,
      changes: changesOf(plan),
    },
  };
  onStart?.(header);

  const events = await runLoop({
    task: taskOf(plan),
    model: withOutages(model, scenario),
    clock: model.info.simulated ? virtualClock(pace) : realClock(),
    policy,
    switches,
    signal,
    ...hooks,
  });
  return { ...header, events };
}

export function taskOf({
  scenario,
  request,
  instructions,
}: Pick<Plan, "scenario" | "request" | "instructions">): Task {
  const { check, measure, ...world } = scenario.createWorld();
  const [first, ...others] = world.agents;
  const agents: Task["agents"] = [{ ...first, instructions: instructions ?? first.instructions }, ...others];
  // The scenario's check and measure are about its own task, and say nothing of another.
  return request === undefined
    ? { ...world, agents, request: scenario.request, done: scenario.done, check, measure }
    : { ...world, agents, request, done: "you can answer the question that was asked" };
}

const OUTAGE: Fault = {
  type: "fault",
  message: "The provider answered 503 Service Unavailable (this scenario simulates the outage).",
  passing: true,
  mayBeBilled: false,
};

function withOutages(model: Model, scenario: Scenario): Model {
  let requests = 0;
  return {
    ...model,
    call: async (request, context) =>
      scenario.providerIsDown?.((requests += 1)) ? OUTAGE : model.call(request, context),
  };
}

const MAX_SEED = 2 ** 31 - 1;

export function parseSeed(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_SEED) return Number(text);
  throw new InputError(`The seed must be a whole number from 0 to ${MAX_SEED}, not "${text}".`);
}
