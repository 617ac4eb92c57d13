/** One step of a trace: a person's message, a reply with its calls, or a compaction. */
import type { Json } from "../../run/json.ts";
import type { Usage } from "../../run/values.ts";
import type { Unread } from "./unread.ts";

export type Move = UserMove | AgentMove | CompactionMove;

interface Placed {
  /** The name of the agent, where the file gives one. Agents that hand over to each other share a lane. */
  agent?: string;
  /** Set for a sub-agent, and different for each time that one is started. */
  lane?: string;
  /** 2 for a sub-agent of a sub-agent, and so on. A lane that gives none is at 1. */
  depth?: number;
  /** When it began, in milliseconds since 1970. */
  timeMs?: number;
}

export interface UserMove extends Placed {
  type: "user";
  text: string;
  /** The format marks it as the harness's words and not a person's. */
  injected: boolean;
}

/** From here on the model no longer has the earlier results. */
export interface CompactionMove extends Placed {
  type: "compaction";
}

export interface AgentMove extends Placed {
  type: "agent";
  /** `null` for tool calls or text that no recorded model call produced. */
  reply: { model: string | null; usage: Usage | null; costUsd: number | null; endMs?: number } | null;
  text: string;
  calls: TracedCall[];
  /** The parts of the reply that were not understood. Any of them may be a tool call. */
  unread?: Unread[];
}

/** Stands in for a name that was not found. */
export const UNNAMED_TOOL = "unknown";

export interface TracedCall {
  id: string;
  tool: string;
  namespace?: string;
  /** Parsed where they are JSON, and else the raw text. `null` where they were not recorded. */
  args: Json;
  /** Absent where none was recorded. */
  result?: {
    /** `null` where its content was not recorded. */
    text: string | null;
    /** Only an error that the file records. The guards do their own guessing from the text. */
    failed: boolean;
    /** The file says outright that it succeeded. */
    isDeclaredOk?: boolean;
    endMs?: number;
  };
}
