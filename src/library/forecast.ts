import { estimateTokenCount } from "tokenx";
import type { Price } from "../prices/price.ts";
import type { Charge, Reservation, Usage } from "../trace/values.ts";

/** Real tokenizers can need half as much again as the estimate, above all for numbers and code. */
const CAUTION = 1.5;
/** Role markers round a message, and the text that providers add to a prompt with tools. */
const FRAMING_TOKENS = { message: 8, prompt: 400 };
/** A file in base64 is billed by what it shows. Counted as text, one screenshot would use up a budget. */
const ENCODED_FILE = /[A-Za-z0-9+/]{2000}[A-Za-z0-9+/]*/g;
const FILE_TOKENS = 2000;

/** Works out the most that the next call should use, without seeing its prompt: the last one, and what was added since. */
export class Forecast {
  price: Price | undefined;
  readonly #outputTokens: number;
  #countedTokens = FRAMING_TOKENS.prompt;
  #addedTokens = 0;
  /** Stands in for a price where replies bring their own cost. */
  #dearestUsd: number | null = null;

  constructor(outputTokens: number, price: Price | undefined) {
    this.#outputTokens = outputTokens;
    this.price = price;
  }

  add(text: string): void {
    const parts = text.split(ENCODED_FILE);
    const estimate = estimateTokenCount(parts.join(" ")) + (parts.length - 1) * FILE_TOKENS;
    this.#addedTokens += Math.ceil(estimate * CAUTION) + FRAMING_TOKENS.message;
  }

  /** For where the whole prompt is known. */
  restart(prompt: string): void {
    [this.#countedTokens, this.#addedTokens] = [FRAMING_TOKENS.prompt, 0];
    this.add(prompt);
  }

  learn(usage: Usage | null, costUsd: number | null): void {
    if (usage) [this.#countedTokens, this.#addedTokens] = [usage.inputTokens + usage.outputTokens, 0];
    if (costUsd !== null) this.#dearestUsd = Math.max(this.#dearestUsd ?? 0, costUsd);
  }

  reserve(inputTokens = this.#countedTokens + this.#addedTokens): Reservation {
    const usage = { inputTokens, outputTokens: this.#outputTokens };
    return { usage, costUsd: this.price ? this.price.costUsd(usage) : this.#dearestUsd };
  }

  /** The transcript is not ours to shorten, so a forced answer needs all of it, grown once more. */
  keptBack({ usage }: Reservation): Reservation {
    return this.reserve(usage.inputTokens + this.#addedTokens);
  }

  charge(usage: Usage, costUsd: number | null = null): Charge {
    return { usage, costUsd: costUsd ?? this.price?.costUsd(usage) ?? null };
  }
}
