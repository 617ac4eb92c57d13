import { outputOf } from "../../engine/harness/read.ts";
import { isObject, parseJson, type Json } from "../../run/json.ts";
import { clip } from "../../run/words.ts";

const LINE_CHARS = 200;
/** An error is told at the start or the end of an output, so the middle of a long one is not searched. */
const END_CHARS = 20_000;
/** From here up, the code says that the command was timed out, killed or never started. Its output is no cause. */
const FIRST_SHELL_CODE = 124;
const COLOUR = /\p{Cc}\[[\d;]*[A-Za-z]/gu;

/**
 * Patterns for a line that names the cause, the most reliable first. In a traceback the last matching line wins, and
 * otherwise the first.
 */
const SIGNS = [
  /^(?:E\s+)?(?:[\w.]+\.)?\w*(?:Error|Exception)(?: \[\w+\])?: ./,
  /\b(?:error|fatal|panic(?:ked)?)(?:\[\w+\]| [A-Z]*\d+)?(?: ?\([\w ]+\))?: +\S|^errors?:$|^(?:E: |! |npm ERR! )/i,
  /\b(?:not found|no such|denied|forbidden|unauthori[sz]ed|refused|undefined reference|segmentation fault|timed out|cannot|can't|could not|couldn't|unable to|invalid|unknown|unrecogni[sz]ed|not (?:allowed|permitted|supported))\b/i,
  /\bFAIL(?:ED)?\b|[✗✘×]|\w(?:Error|Exception)\b/,
  /\b(?:errors?|fail(?:ed|ure|s)?|exception|abort(?:ed)?|killed)\b/i,
];
const NO_CAUSE =
  /^(?:warning|note|hint|help|info)\b|: (?:\w*warning|note): |^error: \w+(?:-\w+)+$|^(?:raise|except|File ")|\b0 (?:errors|failed)\b/i;

/**
 * The one line of a failed call's result that says what went wrong, such as the last line of a traceback, a
 * compiler's first error, or the message in a JSON body. It is empty where the result says nothing.
 */
export function tellingLine(result: string): string {
  const { text, exitCode } = outputOf(result);
  const lines = linesOf(messageIn(text.startsWith("{") ? parseJson(text) : undefined) ?? text);
  const hasTraceback = lines.some((line) => line.startsWith("Traceback ("));
  const candidates = lines.filter((line) => !NO_CAUSE.test(line));
  for (const sign of SIGNS) {
    const matches = (line: string) => sign.test(line);
    const place = hasTraceback ? candidates.findLastIndex(matches) : candidates.findIndex(matches);
    if (place >= 0) return openingOf(withSequel(candidates, place));
  }
  // A command prints until it fails, and any other tool opens with its reason.
  if (exitCode === null) return openingOf(withSequel(lines, 0));
  const last = exitCode < FIRST_SHELL_CODE ? candidates.at(-1) : undefined;
  return openingOf([exitCode !== 0 && `Exit code ${exitCode}`, last].filter(Boolean).join(": "));
}

/**
 * The error line of a result that was not marked as failed, if it has one. A document may mention errors too, so only
 * its opening counts, unless the result is a program's output.
 */
export function complaintIn(result: string, { isPrinted }: { isPrinted: boolean }): string | undefined {
  const line = tellingLine(result);
  const isOpening = openingOf(outputOf(result).text).startsWith(line.slice(0, 30));
  const signs = SIGNS.slice(0, isOpening ? 3 : isPrinted ? 2 : 0);
  return signs.some((sign) => sign.test(line)) ? line : undefined;
}

/** The opening of any text, on one line. */
export function openingOf(text: string, maxChars = LINE_CHARS): string {
  const opening = text.trimStart().slice(0, 10 * maxChars);
  return clip(opening.replace(/\s+/g, " ").trim(), maxChars);
}

function linesOf(text: string): string[] {
  const ends = text.length > 2 * END_CHARS ? `${text.slice(0, END_CHARS)}\n${text.slice(-END_CHARS)}` : text;
  return ends
    .replace(COLOUR, "")
    .split(/[\r\n]+/)
    .map((line) => line.trim().slice(0, 2 * LINE_CHARS))
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
}

/** A line this short is no whole message. */
const FRAGMENT_CHARS = 20;

/** A line such as "Request failed:" only announces the next. */
function withSequel(lines: string[], place: number): string {
  const line = lines[place] ?? "";
  const pair = lines.slice(place, place + 2);
  const announces = /[:：]$|^\W*error\W*$/i.test(line) && pair.some(({ length }) => length <= FRAGMENT_CHARS);
  return announces ? pair.join(" ") : line;
}

/** `{"error": {"code": 403, "message": "No access"}}` gives "403: No access". */
function messageIn(body: Json | undefined): string | undefined {
  if (Array.isArray(body)) return messageIn(body[0]);
  if (!isObject(body)) return typeof body === "string" && body !== "" ? body : undefined;
  const { error, errors, message, detail, error_description, reason, status, code } = body;
  const parts = new Set(
    [error, errors, message, detail, error_description, reason].flatMap((one) => messageIn(one) ?? []),
  );
  if (parts.size === 0) return undefined;
  const label = code ?? (typeof status === "number" ? status : undefined);
  return [...(typeof label === "string" || typeof label === "number" ? [label] : []), ...parts].join(": ");
}
