/** Tells when a call that is made twice in a row gets the same answer in another form, which is no progress. */
import { ATTACHMENT_MARK } from "../../run/attachments.ts";
import { sharedChars } from "../../run/words.ts";
import { keywordsOf } from "./wording.ts";

export interface Question {
  signature: string;
  /** It is asked in a sentence, so a model may be writing the answers. */
  isInWords: boolean;
  /** It looks at a screen, and the reply that asked for it said nothing new. */
  isIdleLook: boolean;
}

const PICTURE = new RegExp(String.raw`${ATTACHMENT_MARK.source}|[\w-]{1,200}\.(?:png|jpe?g|webp|gif)\b`, "g");

/** A longer answer is a document. A shorter one has too few words to judge by. */
const PARAPHRASE = { mostChars: 2000, fewestWords: 4, mostNewWords: 1 / 3 };
/** Two answers that share this much at their two ends are one form, and what differs is its data. */
const FORM_SHARE = 0.6;

export class LastAnswer {
  #signature = "";
  #text = "";
  /** The form in which the answer was first given. */
  #first = "";
  /** The words of all the answers in a row to this call. */
  #words = new Set<string>();

  /** Takes in a result. Gives the earlier text that it only says again, or else the text itself. */
  firstFormOf({ signature, isInWords, isIdleLook }: Question, text: string): string {
    const isRepeat = signature === this.#signature;
    if (!isRepeat) this.#words = new Set();
    const isReworded = isInWords && text.length <= PARAPHRASE.mostChars && this.#usesKnownWords(text);
    const isSame =
      isRepeat &&
      (text === this.#text ||
        (isReworded && !isOneForm(text, this.#text)) ||
        (isIdleLook && text.replace(PICTURE, "") === this.#text.replace(PICTURE, "")));
    [this.#signature, this.#text, this.#first] = [signature, text, isSame ? this.#first : text];
    return this.#first;
  }

  #usesKnownWords(text: string): boolean {
    const words = [...keywordsOf(text)];
    const fresh = words.filter((word) => !this.#words.has(word));
    for (const word of fresh) this.#words.add(word);
    return (
      words.length >= PARAPHRASE.fewestWords &&
      fresh.length <= PARAPHRASE.mostNewWords * words.length &&
      !fresh.some((word) => /\d/.test(word))
    );
  }
}

function isOneForm(a: string, b: string): boolean {
  const backwards = (text: string) => text.split("").reverse().join("");
  return (
    sharedChars(a, b) + sharedChars(backwards(a), backwards(b)) >= FORM_SHARE * Math.min(a.length, b.length)
  );
}
