/** Exports are written a run at a time, since the whole of one may not fit in a string or in memory. */

export interface FileType {
  /** With no dot. */
  extension: string;
  mediaType: string;
}

/** The end of a file. Its type is known only now, since it may depend on the size. */
export interface FileEnd extends FileType {
  text: string;
}

export interface Writer<Item, Last = void> {
  /** Gives the text that is ready to be written, in pieces. Where it throws, the file goes on without this item. */
  add(item: Item): string[];
  end(last: Last): FileEnd;
}

export const JSON_FILE = { extension: "json", mediaType: "application/json" };
export const JSON_LINES = { extension: "jsonl", mediaType: "application/jsonl" };

/**
 * The largest export that is written as one document. Even indented, at three bytes a character, it can still be
 * imported.
 */
export const MOST_CHARS_IN_ONE = 30_000_000;

/** Holds text back for as long as the export may turn out small enough to be one document. */
export class Holdback {
  readonly held: string[] = [];
  #charsLeft: number;

  constructor(mostChars: number) {
    this.#charsLeft = mostChars;
  }

  get isLarge(): boolean {
    return this.#charsLeft < 0;
  }

  /** Buffers the pieces. Returns none while the export is small, and everything buffered once it is large. */
  pass(pieces: string[]): string[] {
    for (const piece of pieces) {
      this.held.push(piece);
      this.#charsLeft -= piece.length;
    }
    return this.isLarge ? this.held.splice(0) : [];
  }
}

/** Text that was cut short can end in half a character, and strict readers refuse a whole file for it. */
export function toStrictJson(value: unknown, indent?: number): string {
  const mend = (_: string, inner: unknown) =>
    typeof inner === "string" ? inner.replace(/\p{Surrogate}/gu, "\uFFFD") : inner;
  return `${JSON.stringify(value, mend, indent)}\n`;
}
