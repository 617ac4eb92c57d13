/** The public types. They import nothing, so that no change inside can alter them. */

export interface GuardOptions {
  /** A preset's name, or the object in a policy file. `balanced` by default. */
  policy?: string | object;
  /** The model's rates, with which the cost budget is checked before each call. */
  price?: { inputUsdPerMillion: number; outputUsdPerMillion: number };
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
  /** Words for the model, or `null` where there is nothing to say. */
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
  /** The list can grow during a run, as when a reply comes without a cost. */
  readonly gaps: Gap[];
  /** The run so far, as the text of a Loopscope file. It holds prompts, arguments and results. */
  toFile(): string;
}

/** Watches one run, which may be a conversation of several messages. */
export interface Guard extends GuardedRun {
  /** Reports a person's message, which starts the step count, the deadline and the loop guards afresh. */
  userSaid(text: string): void;

  /**
   * Asks before a model call. Send `tell` as a user's message. Where the call is not allowed, `tell` asks for
   * the forced answer: one last call with no tools.
   */
  beforeModel(request?: {
    /** The prompt's size, where you know it better than an estimate from what was reported. */
    inputTokens?: number;
  }): Verdict & { maxOutputTokens: number };

  afterModel(
    outcome:
      | {
          text?: string | null;
          /** `inputTokens` includes cached tokens, and `outputTokens` includes reasoning. */
          usage?: { inputTokens: number; outputTokens: number } | null;
          costUsd?: number | null;
        }
      | { error: unknown },
  ): void;

  /** Asks before a tool call. Where it is not allowed, `tell` is its result, and it needs no `afterTool`. */
  beforeTool(name: string, args: unknown): Verdict & { call: number };

  /** Reports the result of the call with this number. Parallel calls may report in any order. */
  afterTool(call: number, outcome: { result: unknown } | { error: unknown }): void;
}
