import type { Task } from "../../agent/ports.ts";
import { DEFAULT_SWITCHES, NO_SWITCHES, paragraphs } from "../../agent/prompt.ts";
import type { PromptSwitches } from "../../run/run.ts";
import type { Scenario, ToolAccess } from "./scenario.ts";

export interface TaskChoice {
  scenario: Scenario;
  /** The user's own task, done with the scenario's tools. */
  request?: string;
  /** The user's own system prompt for the first agent. */
  instructions?: string;
  /** By default, those that the scenario starts with. */
  switches?: PromptSwitches;
  access?: ToolAccess;
}

export function taskOf({ scenario, request, instructions, switches, access }: TaskChoice): Task {
  const { check, measure, followUps, hook, ...world } = scenario.createWorld(access);
  const [first, ...others] = world.agents;
  const urging = request === undefined && !switches?.defineDone ? scenario.urging : undefined;
  const agents: Task["agents"] = [
    { ...first, instructions: instructions ?? paragraphs(first.instructions, urging) },
    ...others,
  ];
  // The scenario's check and measure are about its own task, and say nothing of another.
  return request === undefined
    ? { ...world, agents, request: scenario.request, done: scenario.done, followUps, hook, check, measure }
    : { ...world, agents, request, done: "you can answer the question that was asked" };
}

/** A user's own scenario, which has no simulated agent, is sent as it was written. */
export function startingSwitches({ behaviour }: Scenario): PromptSwitches {
  return behaviour ? DEFAULT_SWITCHES : NO_SWITCHES;
}
