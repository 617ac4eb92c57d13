/** Server-sent events. A parser from a library would not give back the bytes of each event, which the client must get. */
import type { JsonObject } from "../../run/json.ts";
import { stringifyExact } from "./exact-json.ts";

const BLANK_LINE = /\r?\n\r?\n/g;

/** Cuts a stream into frames, each one event or comment with the blank line that ends it. */
export class FrameSplitter {
  /** In Latin-1, where a character is a byte, so that a chunk may end in the middle of anything. */
  #pieces: string[] = [];
  #tail = "";

  push(chunk: Buffer): Buffer[] {
    const text = chunk.toString("latin1");
    const frames: Buffer[] = [];
    let start = 0;
    for (const { index, 0: blank } of (this.#tail + text).matchAll(BLANK_LINE)) {
      const end = index + blank.length - this.#tail.length;
      this.#pieces.push(text.slice(start, end));
      frames.push(this.flush());
      start = end;
    }
    this.#pieces.push(text.slice(start));
    this.#tail = (start > 0 ? text.slice(start) : this.#tail + text).slice(-3);
    return frames;
  }

  /** Gives what has come since the last whole frame. */
  flush(): Buffer {
    return Buffer.from(this.#pieces.splice(0).join(""), "latin1");
  }
}

/** Empty for a comment. */
export function dataOf(frame: Buffer): string {
  const lines = frame.toString().split(/\r?\n/);
  return lines.flatMap((line) => (line.startsWith("data:") ? line.slice(5).trim() : [])).join("\n");
}

export function frameOf(event: JsonObject): string {
  const name = typeof event.type === "string" ? `event: ${event.type}\n` : "";
  return `${name}data: ${stringifyExact(event)}\n\n`;
}

export const COMMENT = ": waiting\n\n";
