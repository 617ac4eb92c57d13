/** What is kept of a run's loops. All of it is small, plain data, so it can be stored and sent from a worker. */
import type { Limit } from "../../engine/patterns/pattern.ts";

/** A loop at the end of a run that is still open reads as `ran-to-end`, until more happens. */
export type LoopEnd = "got-out" | "stopped" | "ran-to-end";

/** Tokens and money include what later model calls paid to reread the loop. `null` is unknown. */
export interface Waste {
  /** Tool calls. */
  calls: number;
  /** Replies that only said the same again. */
  replies: number;
  tokens: number | null;
  costUsd: number | null;
  elapsedMs: number | null;
}

/** What a policy change does, on its own, to a collection. */
export interface LimitEffect {
  /** The runs that are known to have succeeded, and how many of them it stops or refuses a call. */
  goodRuns: number;
  goodRunsCut: number;
  /** The runs of the group in whose loop it acts, and what it spares them. */
  runsHelped: number;
  savedCalls: number;
  savedUsd: number | null;
}

interface Advice {
  /** One short sentence that says what to do. */
  title: string;
  /** The evidence for it in the run. */
  detail: string;
}

export type Remedy =
  | (Advice & { target: "cause" })
  | (Advice & {
      target: "prompt";
      line: string;
      /** A coding agent's file of instructions. Without one, the line goes in the system prompt. */
      file?: string;
    })
  | (Advice & {
      target: "policy";
      change: Limit["change"];
      /** Only a group has it. */ effect?: LimitEffect;
    });

/** The opening of a loop as dots in a row, with an arc back from each dot that goes over old ground. */
export interface Sketch {
  /** `call` is `null` for a reply that called no tool. */
  dots: { call: number | null; isWasted: boolean }[];
  /** `from` and `to` are places in `dots`, and `from` is the earlier. */
  arcs: { from: number; to: number; how: "same" | "reworded" }[];
}

export interface Loop {
  /** That of its pattern. */
  kind: string;
  /**
   * The first call is the legitimate try that the rest repeat. For repeated text, it is the last call before the
   * loop, or 0.
   */
  firstCall: number;
  lastCall: number;
  /** The positions in the run of its first and last event. */
  firstIndex: number;
  lastIndex: number;
  /** No call is wasted in two loops, although their stretches may overlap. */
  wastedCalls: number[];
  tools: string[];
  /** One line, quoted from the run. */
  cause: string;
  /** Equal for loops of one group. */
  key: string;
  /** What happened in this run, with its figures. */
  sentence: string;
  waste: Waste;
  end: LoopEnd;
  remedies: Remedy[];
  sketch: Sketch;
}

/** What one limit, on its own, would have done to a run. */
export interface LimitOutcome {
  /** The event indexes of its first refusal and its stop, except any that the run really got. */
  actsAt: number[];
  /** The call at which it would stop the run, if it would. */
  stopCall: number | null;
  savedCalls: number;
  savedUsd: number | null;
}

export interface RunLoops {
  id: string;
  /** The id of the run that this one resumes. */
  resumes: string | null;
  title: string;
  /** Nothing else here depends on it, so a new label only needs to replace it. */
  success: boolean | null;
  totals: Pick<Waste, "calls" | "tokens" | "costUsd">;
  /** Its arguments or results were not recorded, so finding no loop says nothing. */
  lacksContent: boolean;
  /** In order of their start. */
  loops: Loop[];
  /** By limit, for those that would stop the run or refuse one of its calls. */
  limits: Record<string, LimitOutcome>;
}
