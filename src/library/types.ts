/** The public types. They import nothing, so that no change inside can alter them. */

export interface GuardOptions {
  /** A preset's name, or the object in a policy file. By default the policy of `from`, or else `balanced`. */
  policy?: string | object;
  /** The model's prices. With them, the cost budget can be checked before each call is made. */
  price?: {
    inputUsdPerMillion: number;
    outputUsdPerMillion: number;
    /** Cached tokens cost as much as any input unless these are given. */
    cacheReadUsdPerMillion?: number;
    cacheWriteUsdPerMillion?: number;
    /** For cache writes that last an hour. Twice the rate for input by default, as at Anthropic. */
    cacheWrite1hUsdPerMillion?: number;
  };
  /** `observe` records every verdict and acts on none. `enforce` by default. */
  mode?: "enforce" | "observe";
  /** Called with each event of the run as it is recorded. */
  onEvent?: (event: GuardEvent) => unknown;
  /** Checks whether an answer completes the task. If it does not, the model is told `why`. */
  check?: (answer: string) => { passed: boolean; why?: string };
  /** Measures the task's progress, such as the number of failing tests. It is called after each step. */
  measure?: () => { name: string; value: number; better: "higher" | "lower" };
  /** The text that `toFile()` returned. Pass it to continue that run, for example in another process. */
  from?: string | null;
}

/** An event as it stands in a Loopscope file, whose schema gives the fields of each type. */
export interface GuardEvent {
  type: string;
  /** Milliseconds since the start of the run. */
  atMs: number;
  [field: string]: unknown;
}

/** Tracks today's spending, for the policy's `daily` budget. For a budget per user, keep one ledger per user. */
export interface Ledger {
  /**
   * Reads today's total and adds `usd` to it if `allows(total)` is true. This must be atomic, such as one
   * transaction.
   */
  claim(usd: number, allows: (todayUsd: number) => boolean): Claim | Promise<Claim>;
}

export interface Claim {
  /** The total before this claim. */
  todayUsd: number;
  granted: boolean;
  /** Called after the model call with its real cost, which replaces the claimed amount in today's total. */
  settle(usd: number): unknown;
}

export interface Stop {
  reason: "no_progress" | "budget_exceeded" | "blocked";
  /** The guard's key in the policy, or `fuse`. */
  guard: string;
  evidence: {
    sentence: string;
    /** The numbers of the tool calls involved. */
    calls: number[];
    measured: number | null;
    limit: number | null;
  };
}

export interface Verdict {
  allowed: boolean;
  /** Text to pass on to the model, such as a warning or the reason for a refusal. It is `null` if there is none. */
  tell: string | null;
  stop: Stop | null;
}

/** A guard that the policy switches on, and that cannot do all of its job here. */
export interface Gap {
  guard: string;
  why: string;
}

export interface GuardedRun {
  /** Why the guards stopped the run, or `null` while they have not. */
  readonly stop: Stop | null;
  /** In `observe` mode, why the guards would have stopped the run. */
  readonly wouldStop: Stop | null;
  /**
   * The guards that cannot do all of their job. The list can grow during a run, as when a reply comes without a cost.
   */
  readonly gaps: Gap[];
  /** The run so far, as the text of a Loopscope file. It holds prompts, arguments and results. */
  toFile(): string;
}

/** Watches one run, which may be a conversation of several messages. */
export interface Guard extends GuardedRun {
  /** Reports a person's message, which starts the step count, the deadline and the loop guards afresh. */
  userSaid(text: string): void;

  /** Call this after you drop or summarise the history, so that reading something again does not count as a repeat. */
  compacted(): void;

  /**
   * Call this before each model call, and send any `tell` to the model as a user message. If the call is not allowed,
   * `tell` is the prompt for the forced answer: one last call with no tools. It is `null` if no forced answer is due.
   */
  beforeModel(request?: {
    /** The prompt's size in tokens, if you know it. Otherwise it is estimated from what you have reported. */
    inputTokens?: number;
  }): Verdict & { maxOutputTokens: number };

  /** Optional: call this as a reply streams in. If `allowed` is false, abort the stream and call `afterModel`. */
  duringModel(textSoFar: string): { allowed: boolean };

  /** Reports how the model call ended: with a reply, or with an error. */
  afterModel(
    outcome:
      | {
          text?: string | null;
          /** `inputTokens` includes cached tokens, and `outputTokens` includes reasoning. */
          usage?: {
            inputTokens: number | undefined;
            outputTokens: number | undefined;
            cacheReadTokens?: number;
            cacheWriteTokens?: number;
            /** The part of `cacheWriteTokens` that is cached for an hour. */
            cacheWrite1hTokens?: number;
          } | null;
          costUsd?: number | null;
        }
      | { error: unknown },
  ): void;

  /**
   * Call this before each tool call. If it is not allowed, skip the tool and `afterTool`, and use `tell` as its
   * result.
   */
  beforeTool(name: string, args: unknown): Verdict & { call: number };

  /**
   * Reports a tool's result. `call` is the number that `beforeTool` returned. Parallel calls may report in any order.
   */
  afterTool(call: number, outcome: { result: unknown } | { error: unknown }): void;

  /**
   * Runs `check` on a reply with no tool calls. If it is not allowed, send `tell` as a user message and continue your
   * loop.
   */
  beforeAnswer(answer: string): Verdict;
}

/** A ledger may be a database, so the two methods that use it must be awaited. */
export interface GuardWithLedger extends Omit<Guard, "beforeModel" | "afterModel"> {
  beforeModel(...request: Parameters<Guard["beforeModel"]>): Promise<ReturnType<Guard["beforeModel"]>>;
  afterModel(...outcome: Parameters<Guard["afterModel"]>): Promise<void>;
}
