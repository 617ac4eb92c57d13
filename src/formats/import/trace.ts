/** What every importer gives: one run, in the terms that all formats share. Unknown is `null` or absent, never 0. */
import type { Json } from "../../run/json.ts";
import type { ToolSpec, Usage } from "../../run/values.ts";
import type { Span } from "./spans/span.ts";
import type { Unread } from "./unread.ts";

export interface Trace {
  /** The file's own id for the run. */
  id: string | null;
  /** The file that it came from, or the first of them. */
  file: string;
  /** The file's own label, such as a benchmark's reward. */
  success: boolean | null;
  /** Figures that a judge or a benchmark gave the run, by name. */
  scores?: Record<string, number>;
  /** The library that wrote its spans, where they show it. */
  recorder?: string;
  system?: string;
  /** Only the tools whose kind the file declares. */
  tools?: ToolSpec[];
  /** In the order that they happened. */
  moves: Move[];
  /** For a format that records usage or cost only for the whole run. */
  totals?: { usage: Usage | null; costUsd: number | null };
  /** What was not understood in reading it, beside what its moves list. */
  unread?: Unread[];
  /** The spans that it was assembled from, kept because a later import may bring more of the same trace. */
  spans?: Span[];
  /** Only in a file that Loopscope wrote. */
  original?: Original;
}

/** A run as it was before it was exported. Its events have not been checked yet. */
export interface Original {
  title: string | undefined;
  startMs: number | undefined;
  hasEstimatedCost: boolean;
  events: Json[];
}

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
