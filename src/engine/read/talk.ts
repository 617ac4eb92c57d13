/** Loops in what is said, with no tool call in them. */
import { stripCounters } from "./noise.ts";
import { phrasesOf } from "./phrases.ts";
import { readsAsObjection } from "./result-signs.ts";
import { keywordsOf } from "./wording.ts";

/** A shorter stretch of repeated words may be a chorus or a table. */
const LEAST_REPEATED_WORDS = 300;
/**
 * Code blocks and lists of numbers repeat for good reason, so they are ignored. A block that is never closed still
 * counts.
 */
const NO_PROSE = /```[^]*?```|(?<![\p{L}\p{N}])\p{N}+(?![\p{L}\p{N}])(?=[\s,;|]+\p{N})/gu;

/** How many times a reply says the same, where it does so at length. It is 0 for a short one. */
export function repeatsWithin(text: string): number {
  return text.length < LEAST_REPEATED_WORDS ? 0 : Math.max(repeatedWordsIn(text), repeatedSignsIn(text));
}

/** A ruled line or a table's border is far shorter than this. */
const LEAST_REPEATED_CHARS = 2000;
const LONGEST_UNIT_CHARS = 16;

/** A reply may collapse into one sign, or one short unit, with no words to count. */
function repeatedSignsIn(reply: string): number {
  const text = reply.length < LEAST_REPEATED_CHARS ? "" : reply.replace(NO_PROSE, "");
  for (let unit = 1; unit <= LONGEST_UNIT_CHARS; unit += 1) {
    let [chars, most] = [0, 0];
    for (let at = unit; at < text.length; at += 1) {
      chars = text[at] === text[at - unit] ? chars + 1 : 0;
      most = Math.max(most, chars);
    }
    if (most >= LEAST_REPEATED_CHARS) return Math.floor(most / unit) + 1;
  }
  return 0;
}

/** Counted in its longest stretch with no new phrase. */
function repeatedWordsIn(text: string): number {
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

export function hasAttachment(message: string): boolean {
  return ATTACHMENT.test(message);
}

/** What one agent has said and been told, over all turns. */
export class Talk {
  /** Whether the last reply was stale. */
  wasStale = false;
  /** The last message was an objection that had been made before. */
  #isObjectionOld = false;
  readonly #said = new Set<string>();
  /** What was new in the messages since the last reply. */
  #news: "words" | "numbers" | null = null;

  /** Takes in a person's message. */
  hear(text: string): void {
    const [isRepeat, isRenumbered] = [this.#repeats(text), this.#repeats(`# ${text.replace(/\d+/g, "")}`)];
    this.#isObjectionOld = readsAsObjection(text) && this.#repeats(`! ${stripCounters(text)}`);
    if (hasAttachment(text)) this.#news = "words";
    if (!isRepeat && !isCourtesy(text) && this.#news !== "words")
      this.#news = isRenumbered ? "numbers" : "words";
  }

  /** Whether a reply says nothing new to a message that said nothing new, or is one more draft for the same objection. */
  isStale(reply: string): boolean {
    const news = this.#news;
    this.#news = null;
    const isOld = reply.trim() !== "" && (this.#repeats(reply) || isCourtesy(reply));
    this.wasStale =
      this.#isObjectionOld ||
      (isOld && (news === null || (news === "numbers" && reply.length >= SPECIFIC_REPLY_CHARS)));
    this.#isObjectionOld = false;
    return this.wasStale;
  }

  #repeats(text: string): boolean {
    const { size } = this.#said;
    return this.#said.add(text.trim()).size === size;
  }
}
