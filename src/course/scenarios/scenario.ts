import { nanoid } from "nanoid";
import type { Behaviour } from "../../agent/models/simulated/simulated-model.ts";
import type { Task } from "../../agent/ports.ts";
import type { ToolRun } from "../../agent/tools/source.ts";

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
  createWorld(access?: ToolAccess): World;
  /** Its tools that contact a server. */
  realTools?: RealTool[];
  /** The simulated agent. The user's own scenarios have none, and need a real model. */
  behaviour?: Behaviour;
  /** Why it cannot run yet. */
  problem?: string;
  /** Whether the provider turns away the run's nth request, whichever model serves it. */
  providerIsDown?(request: number): boolean;
}

export interface RealTool {
  name: string;
  origin: string;
  isReadOnly: boolean;
  /** All that decides what it sends, and where. An agreement holds for as long as this stays the same. */
  definition: string;
}

/** What the user has agreed to. A scenario's own file can grant none of it. */
export interface ToolAccess extends Pick<ToolRun, "secretFor"> {
  /** Throws where the tool's server may not be contacted. */
  require(tool: RealTool): void;
  /** Whether a tool that may change things can run without approval. */
  isTrusted(tool: RealTool): boolean;
}

export function newScenarioId(): string {
  return `own-${nanoid(10)}`;
}

export function isOwnScenarioId(id: string): boolean {
  return id.startsWith("own-");
}
