/** The most that the next model call should use. A live run and a replay both reserve by this arithmetic. */
import type { RunEvent } from "../../run/events.ts";
import type { Price } from "../../run/prices/price.ts";
import { estimatePartTokens, estimateTextTokens } from "../../run/prices/tokens.ts";
import type { Asking } from "../../run/transcript.ts";
import type { Reservation, ToolCall, Usage } from "../../run/values.ts";
import type { Policy } from "../policy.ts";

/** Real tokenizers can need half as much again as the estimate, above all for numbers and code. */
const SAFETY_MARGIN = 1.5;
/** Providers wrap a prompt in text of their own, and most of all where it has tools. */
const WRAPPING_TOKENS = { plain: 64, withTools: 400 };
/** A call's id and punctuation. */
const CALL_TOKENS = 12;
/** Room for the task, a digest of the results and the instruction. */
const SHORTENED_TOKENS = 1000;

/** The most input tokens that the next call needs, and that a forced answer after it would. */
export interface InputSizes {
  next: number;
  forcedAnswer: number;
}

/**
 * A fold over events. The next prompt is what the provider counted last time, and the reply, and whatever was
 * added since. Only text that no provider has counted needs a margin.
 */
export class Forecast {
  readonly #ownsPrompt: boolean;
  /** Estimates, in tokens. */
  #system = 0;
  #tools = 0;
  #task = 0;
  #history = 0;
  #instruction = 0;
  /** The last call that reported its usage, with the estimates of its history and of its reply. */
  #counted: { inputTokens: number; outputTokens: number; history: number; reply: number } | undefined;

  /**
   * `ownsPrompt` is for Loopscope's own loop, which builds the prompt from the events and so can shorten it. Another
   * loop's prompt may differ from what it reports, so there only the provider's token counts are trusted.
   */
  constructor({ ownsPrompt = false } = {}) {
    this.#ownsPrompt = ownsPrompt;
  }

  add(event: RunEvent): void {
    switch (event.type) {
      case "leg-started":
        this.#system = estimateTextTokens(event.system);
        if (!this.#ownsPrompt) break;
        this.#tools = sum(event.tools, estimatePartTokens);
        this.#counted = undefined;
        break;
      case "user-said":
        if (event.replacesHistory) [this.#history, this.#counted] = [this.#task, undefined];
        this.#history += estimateTextTokens(event.text);
        this.#task ||= this.#history;
        break;
      case "model-requested":
        this.#instruction = instructionTokens(event);
        break;
      case "model-replied": {
        this.#history += this.#instruction;
        const usage = event.estimated ? null : event.charge.usage;
        if (usage) this.#counted = { history: this.#history, reply: 0, ...usage };
        const tokens = estimateTextTokens(event.text) + sum(event.calls, callTokens);
        this.#history += tokens;
        if (usage && this.#counted) this.#counted.reply = tokens;
        break;
      }
      case "tool-requested":
        if (!event.joinsReply) break;
        this.#history += callTokens(event);
        if (this.#counted) this.#counted.reply += callTokens(event);
        break;
      case "tool-returned":
        this.#history += estimateTextTokens(event.text ?? "");
        break;
      case "tools-skipped":
        this.#history += event.count * 2 * CALL_TOKENS;
        break;
      default:
    }
  }

  /** `inputTokens` is the prompt's size, where the caller knows it better. */
  sizesOf(asking: Pick<Asking, "instruction" | "shortened">, inputTokens?: number): InputSizes {
    const next = inputTokens ?? Math.ceil(this.#inputOf(asking) + instructionTokens(asking) * SAFETY_MARGIN);
    // Where the history cannot be shortened, a forced answer needs all of it, grown once more.
    const forcedAnswer = this.#ownsPrompt ? this.#shortenedTo(SHORTENED_TOKENS) : next + this.#growth;
    return { next, forcedAnswer: Math.ceil(forcedAnswer) };
  }

  #inputOf({ shortened }: Pick<Asking, "shortened">): number {
    if (shortened) return this.#shortenedTo(sum(shortened, estimatePartTokens));
    const opening = this.#system + this.#tools;
    if (!this.#counted) return promptTokens(opening + this.#history);
    const { inputTokens, outputTokens, history, reply } = this.#counted;
    // Some local engines count only the tokens that they had not cached.
    const sent = this.#ownsPrompt ? Math.max(inputTokens, opening + history) : inputTokens;
    return sent + Math.max(outputTokens, reply * SAFETY_MARGIN) + this.#growth + WRAPPING_TOKENS.plain;
  }

  get #growth(): number {
    return this.#counted ? (this.#history - this.#counted.history - this.#counted.reply) * SAFETY_MARGIN : 0;
  }

  #shortenedTo(tokens: number): number {
    return (this.#system + tokens) * SAFETY_MARGIN + WRAPPING_TOKENS.plain;
  }
}

/** The most input tokens of a prompt that no provider has counted. */
export function promptTokens(estimate: number): number {
  return Math.ceil(estimate * SAFETY_MARGIN + WRAPPING_TOKENS.withTools);
}

/** A provider reports no usage for a stream that was cut off, so its text is counted with the usual margin. */
export function cutOffUsage({ inputTokens, outputTokens }: Usage, text: string): Usage {
  return {
    inputTokens,
    outputTokens: Math.min(outputTokens, Math.ceil(estimateTextTokens(text) * SAFETY_MARGIN)),
  };
}

/**
 * Caps a reply at a quarter of the context window. As the prompt fills the window, the cap shrinks to what is left, down
 * to a sixteenth: in 4,096 tokens, a prompt of 3,500 gets a cap of 596.
 */
export function outputCapOf(
  { maxOutputTokens }: Policy,
  windowTokens: number | null,
  inputTokens: number,
): number {
  if (windowTokens === null) return maxOutputTokens;
  const roomTokens = Math.max(windowTokens - inputTokens, windowTokens / 16);
  return Math.floor(Math.min(maxOutputTokens, windowTokens / 4, roomTokens));
}

/** Without a price, the next call is assumed to cost as much as the most expensive one so far. */
export function reservationOf(
  inputTokens: number,
  outputTokens: number,
  price: Price | undefined,
  dearestUsd: number | null,
): Reservation {
  const usage = { inputTokens, outputTokens };
  return { usage, costUsd: price ? price.costUsd(usage) : dearestUsd };
}

function instructionTokens({ instruction }: Pick<Asking, "instruction">): number {
  return instruction ? estimateTextTokens(instruction) : 0;
}

function callTokens({ tool, args }: ToolCall): number {
  return estimateTextTokens(`${tool} ${JSON.stringify(args)}`) + CALL_TOKENS;
}

function sum<Item>(items: readonly Item[], tokensOf: (item: Item) => number): number {
  return items.reduce((tokens, item) => tokens + tokensOf(item), 0);
}
