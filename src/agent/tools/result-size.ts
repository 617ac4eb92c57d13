import { formatCount } from "../../run/words.ts";
import type { ToolOutcome } from "../ports.ts";
import { failure } from "./define-tool.ts";

/** A model reads every result again at each later step, so a long one is cut, and a huge one is an error. */
const SHOWN_CHARS = 20_000;
export const MOST_CHARS = 1_000_000;

export function sized(status: ToolOutcome["status"], text: string): ToolOutcome {
  if (text.length > MOST_CHARS)
    return failure(
      `The call was made, but its result is over ${formatCount(MOST_CHARS)} characters. Ask for less.`,
    );
  if (text.length <= SHOWN_CHARS) return { status, text };
  return {
    status,
    text: `${text.slice(0, SHOWN_CHARS)}\n[Cut off: ${formatCount(text.length - SHOWN_CHARS)} more characters.]`,
  };
}
