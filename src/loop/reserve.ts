import type { Policy } from "../guards/policy.ts";
import { estimatePromptTokens } from "../prices/tokens.ts";
import type { Prompt } from "../trace/transcript.ts";
import type { Reservation, Usage } from "../trace/values.ts";
import type { Model } from "./ports.ts";

/** Real tokenizers can need half as much again as the estimate, above all for numbers and code. */
const CAUTION = 1.5;
/** Providers wrap a prompt in text of their own, and most of all where it has tools. */
const WRAPPING_TOKENS = { plain: 64, withTools: 400 };
/** Room for the task, a digest of the results and the instruction. */
const FORCED_ANSWER_TOKENS = 1000;

/** Works out the most that a call to one model should use. */
export class Reserver {
  /** What a forced answer on a shortened transcript needs. */
  readonly keptBack: Reservation;
  readonly #model: Model;
  readonly #outputTokens: number;
  /** The last prompt that the provider counted. Only what has been added since needs a margin. */
  #counted: { estimate: number; billed: number } | undefined;

  constructor(model: Model, policy: Policy, system: string) {
    this.#model = model;
    // A small context must not go mostly to a reply that might be long.
    const mostOutputTokens = Math.floor((model.info.contextWindowTokens ?? Infinity) / 4);
    this.#outputTokens = Math.min(policy.maxOutputTokens, mostOutputTokens);
    const systemTokens = estimatePromptTokens({ system, messages: [], tools: [], toolChoice: "none" });
    this.keptBack = this.#charge((systemTokens + FORCED_ANSWER_TOKENS) * CAUTION + WRAPPING_TOKENS.plain);
  }

  reserve(prompt: Prompt): Reservation {
    const estimate = estimatePromptTokens(prompt);
    const counted = this.#counted;
    if (counted && prompt.tools.length > 0 && estimate >= counted.estimate) {
      return this.#charge(counted.billed + (estimate - counted.estimate) * CAUTION + WRAPPING_TOKENS.plain);
    }
    return this.#charge(
      estimate * CAUTION + WRAPPING_TOKENS[prompt.tools.length > 0 ? "withTools" : "plain"],
    );
  }

  learn(prompt: Prompt, { inputTokens, reasoningTokens = 0 }: Usage): void {
    const estimate = estimatePromptTokens(prompt);
    // Some engines count only the tokens that they had not cached. Reasoning goes back in with the next call.
    this.#counted = { estimate, billed: Math.max(inputTokens, estimate) + reasoningTokens };
  }

  #charge(inputTokens: number): Reservation {
    const usage = { inputTokens: Math.ceil(inputTokens), outputTokens: this.#outputTokens };
    return { usage, costUsd: this.#model.price.costUsd(usage) };
  }
}
