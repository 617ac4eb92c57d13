/** Reads what a model wrote, which may be unfinished: still streaming in, or cut off. */
import { parse as parsePartial } from "partial-json";
import { isObject, parseJson, type JsonObject } from "../../../run/json.ts";
import type { Reply } from "../../ports.ts";
import { FINAL_ANSWER, type Form } from "./forms.ts";

type Read = Pick<Reply, "text" | "calls"> & { isWhole: boolean };

/** Prose, or JSON of another shape, is kept as text. Unfinished JSON gives the words so far, and never its braces. */
export function readWritten(written: string, form: Form): Read {
  const text = withoutWrapping(written);
  const whole = parseJson(text);
  if (whole !== undefined || !text.startsWith("{"))
    return { text, calls: [], ...(isObject(whole) && form.read(whole)), isWhole: true };

  const read = form.read(partOf(text));
  // Half a call must not run. As with any malformed call, its arguments are kept as the text that was written.
  const [, name, args = ""] = /"tool"\s*:\s*"([^"]*)"(?:\s*,\s*"arguments"\s*:\s*(.*))?/s.exec(text) ?? [];
  const calls = (read?.calls ?? [])
    .filter(({ tool }) => tool === name && tool !== FINAL_ANSWER.name)
    .map((call) => ({ ...call, args }));
  return { text: read?.text ?? "", calls, isWhole: false };
}

/** Reasoning models may think aloud first, and servers that ignore the schema may add a code fence. */
function withoutWrapping(written: string): string {
  const text = written.replace(/^\s*<think>.*?(?:<\/think>|$)/s, "").trim();
  if (["<think>", "```json"].some((opening) => opening.startsWith(text))) return "";
  return /^```(?:json)?\s*(\{.*?)`{0,3}$/s.exec(text)?.[1]?.trim() ?? text;
}

function partOf(text: string): JsonObject {
  try {
    return parsePartial(text) as JsonObject;
  } catch {
    return {};
  }
}

const STRINGS = /"(?:[^"\\]|\\.)*"?/gs;
/** Far more than any indentation. */
const LONGEST_GAP_CHARS = 100;

/** A JSON grammar allows any amount of white space between values, and a small model can get stuck writing it. */
export function isStuckOnSpace(written: string): boolean {
  const endsInGap = (text: string) => text.length - text.trimEnd().length > LONGEST_GAP_CHARS;
  return endsInGap(written) && endsInGap(written.replace(STRINGS, '""'));
}
