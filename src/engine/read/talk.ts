/** Loops in what is said, with no tool call in them. */
import { phrasesOf } from "./phrases.ts";
import { keywordsOf } from "./wording.ts";

/** A shorter stretch of repeated words may be a chorus or a table. */
const LEAST_REPEATED_WORDS = 300;
/**
 * Code blocks and lists of numbers repeat for good reason, so they are ignored. A block that is never closed still
 * counts.
 */
const NO_PROSE = /```[^]*?```|(?<![\p{L}\p{N}])\p{N}+(?![\p{L}\p{N}])(?=[\s,;|]+\p{N})/gu;

/** How many times a reply goes over the same words, in its longest stretch with no new phrase. It is 0 for a short one. */
export function repeatsWithin(text: string): number {
  if (text.length < LEAST_REPEATED_WORDS) return 0;
  const phrases = phrasesOf(text.replace(NO_PROSE, ""));
  if (phrases.length < LEAST_REPEATED_WORDS) return 0;
  const seen = new Set<number>();
  const stretch = new Set<number>();
  let [words, most] = [0, 0];
  for (const phrase of phrases) {
    if (!seen.has(phrase)) {
      seen.add(phrase);
      if (words > 0) stretch.clear();
      words = 0;
      continue;
    }
    stretch.add(phrase);
    words += 1;
    if (words >= LEAST_REPEATED_WORDS) most = Math.max(most, Math.floor(words / stretch.size));
  }
  return most;
}

/** A block of code that is still streaming in may yet be closed, and would then not count as a repeat. */
export function endsInCodeBlock(text: string): boolean {
  return text.split("```").length % 2 === 0;
}

const COURTESY = keywordsOf(
  "thank thanks welcome pleasure glad happy appreciate grateful kind goodbye bye farewell care cheers likewise " +
    "anytime great wonderful lovely day too again much very so help helpful have take wish re m ll was all",
);
const OPENS_A_COURTESY =
  /thank|welcome|bye|farewell|appreciat|pleasure|take care|cheers|谢谢|再见|спасибо|danke|merci|gracias/i;
const COURTESY_CHARS = 200;

/** "Thank you too, have a great day!" */
function isCourtesy(text: string): boolean {
  if (text.length > COURTESY_CHARS || /[?？\d]/.test(text) || !OPENS_A_COURTESY.test(text)) return false;
  const words = [...keywordsOf(text)];
  return words.filter((word) => COURTESY.has(word)).length >= words.length / 2;
}

/**
 * Questions that differ only in a number may all deserve "Yes". Repeating a reply of this length or more is suspect.
 */
const SPECIFIC_REPLY_CHARS = 30;

/** Importers leave only a mark such as `[image_url]` of what is attached, so equal messages may ask about different things. */
const ATTACHMENT = /^\[\w*(?:image|audio|video|file|document)\w*\]$/m;

/** What one agent has said and been told, over all turns. */
export class Talk {
  readonly #said = new Set<string>();
  /** What was new in the messages since the last reply. */
  #news: "words" | "numbers" | null = null;

  /** Takes in a person's message. */
  hear(text: string): void {
    const [isRepeat, isRenumbered] = [this.#repeats(text), this.#repeats(`# ${text.replace(/\d+/g, "")}`)];
    if (ATTACHMENT.test(text)) this.#news = "words";
    if (!isRepeat && !isCourtesy(text) && this.#news !== "words")
      this.#news = isRenumbered ? "numbers" : "words";
  }

  /** Whether a reply says nothing new, to a message that said nothing new. */
  isStale(reply: string): boolean {
    const news = this.#news;
    this.#news = null;
    const isOld = reply.trim() !== "" && (this.#repeats(reply) || isCourtesy(reply));
    return isOld && (news === null || (news === "numbers" && reply.length >= SPECIFIC_REPLY_CHARS));
  }

  #repeats(text: string): boolean {
    const { size } = this.#said;
    return this.#said.add(text.trim()).size === size;
  }
}
