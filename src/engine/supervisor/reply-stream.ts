import { endsInCodeBlock, repeatsWithin } from "../read/talk.ts";

/**
 * The text is rescanned only once it has grown by this factor, which bounds the total work at about nine scans of the
 * whole reply.
 */
const GROWTH = 1.125;

/** Watches one reply as it streams in, with the measure that `textLoop` takes of a whole reply. */
export class ReplyStream {
  /** The text at which the reply was cut off. */
  cutAt: string | undefined;
  readonly #limit: number;
  #readChars = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  shouldCut(text: string): boolean {
    if (this.cutAt === undefined && text.length > this.#readChars * GROWTH) {
      this.#readChars = text.length;
      if (!endsInCodeBlock(text) && repeatsWithin(text) >= this.#limit) this.cutAt = text;
    }
    return this.cutAt !== undefined;
  }
}
