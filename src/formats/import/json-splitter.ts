import { InputError } from "../../run/input-error.ts";
import { parseJson, type Json } from "../../run/json.ts";
import { clip } from "../../run/words.ts";
import { isDeeperThan, type Limits } from "./limits.ts";

export type Piece = { line: number } & ({ value: Json } | { problem: string });

const [NEWLINE, SPACE, QUOTE, COMMA, COLON, BACKSLASH] = [10, 32, 34, 44, 58, 92];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];

const CUT_SHORT = "The file ends partway through the record";

/** Whether a problem is only that the last record is unfinished, as it is in a file that is still being written. */
export function isCutShort(problem: string): boolean {
  return problem.startsWith(CUT_SHORT);
}

/**
 * Cuts a stream of text into its top-level JSON values, however they are laid out: one document, one a line, or
 * one after another. It holds one value at a time, and after a broken one it picks up at the next line that opens one.
 */
export class JsonSplitter {
  readonly #limits: Limits;
  #pieces: Piece[] = [];
  /** The text since the last value ended, from earlier chunks. */
  #held: string[] = [];
  #heldChars = 0;
  #line = 1;
  #startLine = 1;
  #depth = 0;
  #place: "between" | "value" | "string" | "escape" | "junk" = "between";
  /** The last character that was not white space. */
  #last = 0;
  #atLineStart = true;
  #isFirst = true;
  /** The limit that the value in hand has passed. */
  #excess: "size" | "nesting" | undefined;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  push(chunk: string): Piece[] {
    let from = 0;
    let lineEnd = -1;
    for (let at = 0; at < chunk.length; at += 1) {
      if (this.#place === "string") {
        if (lineEnd < at) lineEnd = indexOrEnd(chunk, "\n", at);
        at = endOfString(chunk, at, lineEnd);
      } else if (this.#place === "junk" && !this.#atLineStart) at = indexOrEnd(chunk, "\n", at);
      if (at === chunk.length) break;
      const code = chunk.charCodeAt(at);
      const cut = this.#step(code);
      if (cut === undefined) continue;
      const end = cut === "after" ? at + 1 : at;
      this.#emit(this.#take(chunk.slice(from, end)), cut === "after");
      from = end;
      if (cut === "before") this.#open(code);
    }
    this.#hold(chunk.slice(from));
    return this.#pieces.splice(0);
  }

  end(): Piece[] {
    const text = this.#take("");
    if (this.#place === "junk" || this.#excess) this.#emit(text, false);
    else if (this.#place !== "between") {
      this.#salvage(
        text,
        `${CUT_SHORT} that starts on line ${this.#startLine}. Export it again once the agent has finished.`,
      );
    }
    return this.#pieces.splice(0);
  }

  /** Takes one character, and says where a value ends: whole `after` it, or broken `before` it. */
  #step(code: number): "after" | "before" | undefined {
    const opensLine = this.#atLineStart;
    this.#atLineStart = code === NEWLINE;
    if (code === NEWLINE) this.#line += 1;
    const opens = code === OPEN_OBJECT || code === OPEN_LIST;

    switch (this.#place) {
      case "escape":
      case "string":
        if (code === NEWLINE) this.#place = "junk";
        else if (this.#place === "escape") this.#place = "string";
        else this.#place = code === QUOTE ? "value" : "escape";
        return undefined;
      case "junk":
        return opens && opensLine ? "before" : undefined;
      case "between":
        if (code > SPACE && code !== COMMA) this.#open(code);
        return undefined;
      case "value":
        return code <= SPACE ? undefined : this.#stepInValue(code, opens, opensLine);
    }
  }

  #stepInValue(code: number, opens: boolean, opensLine: boolean): "after" | "before" | undefined {
    // In valid JSON a nested value follows a comma, a colon or "[". Otherwise the previous line was cut short, and a
    // new record starts here.
    if (opens && opensLine && ![COMMA, COLON, OPEN_LIST].includes(this.#last)) return "before";
    this.#last = code;
    if (code === QUOTE) this.#place = "string";
    if (opens && (this.#depth += 1) > this.#limits.nesting) this.#excess ??= "nesting";
    if ((code !== CLOSE_OBJECT && code !== CLOSE_LIST) || (this.#depth -= 1) > 0) return undefined;
    this.#place = "between";
    return "after";
  }

  #open(code: number): void {
    this.#place = code === OPEN_OBJECT || code === OPEN_LIST ? "value" : "junk";
    this.#startLine = this.#line;
    this.#depth = 1;
    this.#last = code;
  }

  /** The rest of a value that is too large is passed over. A file that opens with one may never end, so it is refused. */
  #hold(text: string): void {
    if (this.#excess === "size") return;
    this.#held.push(text);
    if ((this.#heldChars += text.length) <= this.#limits.documentChars) return;
    if (this.#isFirst) throw new InputError(this.#tooLarge());
    [this.#held, this.#excess, this.#place] = [[], "size", "junk"];
  }

  #tooLarge(): string {
    const most = this.#limits.documentChars / 1e6;
    return `The JSON document or line at line ${this.#startLine} is over ${most} MB. Split it, one run a line.`;
  }

  #take(tail: string): string {
    const text = [...this.#held, tail].join("");
    [this.#held, this.#heldChars] = [[], 0];
    return text.replace(/^[\s,]+/, "");
  }

  #emit(text: string, isWhole: boolean): void {
    const [line, excess] = [this.#startLine, this.#excess];
    const { nesting } = this.#limits;
    [this.#excess, this.#isFirst] = [undefined, false];
    if (excess === "size") return this.#salvage("", this.#tooLarge());
    if (excess === "nesting")
      return this.#salvage(text, `The JSON from line ${line} is nested more than ${nesting} levels deep.`);

    const value = isWhole ? (parseJson(text) ?? parseJson(withoutNaN(text))) : undefined;
    if (value !== undefined) this.#pieces.push({ line, value });
    else
      this.#salvage(
        text,
        `The text from line ${line} is not valid JSON: ${JSON.stringify(clip(text.slice(0, 80).trim(), 60))}`,
      );
  }

  /** A broken value may have swallowed whole records on the lines after it. */
  #salvage(text: string, problem: string): void {
    this.#pieces.push({ line: this.#startLine, problem });
    for (const [, record = ""] of text.matchAll(/\n(\{[^\n]*\}),?\r?(?=\n|$)/g)) {
      const value = parseJson(record);
      if (value !== undefined && !isDeeperThan(this.#limits.nesting, value))
        this.#pieces.push({ line: this.#startLine, value });
    }
  }
}

/**
 * Skips a string with `indexOf`, since most of a trace is strings. Returns the index of the closing quote, or else
 * `lineEnd`. If a backslash comes just before `lineEnd`, it returns that index, since the escape may continue in the
 * next chunk.
 */
function endOfString(chunk: string, from: number, lineEnd: number): number {
  for (let at = from; ; at += 1) {
    at = Math.min(indexOrEnd(chunk, '"', at), lineEnd);
    let backslashes = 0;
    while (at - backslashes > from && chunk.charCodeAt(at - backslashes - 1) === BACKSLASH) backslashes += 1;
    if (backslashes % 2 === 0) return at;
    if (at === lineEnd) return at - 1;
  }
}

function indexOrEnd(text: string, char: string, from: number): number {
  const place = text.indexOf(char, from);
  return place < 0 ? text.length : place;
}

/** Python writes NaN and Infinity into JSON, which has neither. They read as unknown. */
function withoutNaN(text: string): string {
  let inString = false;
  return text.replace(/\\.|"|-?Infinity|NaN/g, (token) => {
    if (token === '"') inString = !inString;
    return inString || /^["\\]/.test(token) ? token : "null";
  });
}
