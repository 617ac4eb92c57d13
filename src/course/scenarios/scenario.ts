import { nanoid } from "nanoid";
import type { Behaviour } from "../../agent/models/simulated/simulated-model.ts";
import type { Task } from "../../agent/ports.ts";

/** A task's tools and checks, with the in-memory state that they act on, such as files or a mailbox. */
export type World = Omit<Task, "request" | "done">;

export interface Scenario extends Pick<Task, "request" | "done"> {
  id: string;
  title: string;
  /** What the simulated agent does, in one line. */
  story: string;
  /** A line of bad advice that this scenario is about. Its prompt has it until "Say what done means" is on. */
  urging?: string;
  /** A fresh world for one run. */
  createWorld(): World;
  /** The simulated agent. The user's own scenarios have none, and need a real model. */
  behaviour?: Behaviour;
  /** Why it cannot run yet. */
  problem?: string;
  /** Whether the provider turns away the run's nth request, whichever model serves it. */
  providerIsDown?(request: number): boolean;
}

export function newScenarioId(): string {
  return `own-${nanoid(10)}`;
}

export function isOwnScenarioId(id: string): boolean {
  return id.startsWith("own-");
}
