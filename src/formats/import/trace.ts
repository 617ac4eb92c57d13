/** What every importer gives: one run, in the terms that all formats share. Unknown is `null` or absent, never 0. */
import type { Json } from "../../run/json.ts";
import type { ToolSpec, Usage } from "../../run/values.ts";
import type { Move } from "./move.ts";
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
