import type { MessageFacts } from "../../run/facts.ts";
import { asText, isObject, parseJson } from "../../run/json.ts";
import { HARNESSES, type Harness } from "./harnesses.ts";

const COLUMNS = new Map<keyof Harness, RegExp[]>();
for (const harness of Object.values(HARNESSES))
  for (const [column, pattern] of Object.entries(harness) as [keyof Harness, RegExp][])
    COLUMNS.set(column, [...(COLUMNS.get(column) ?? []), pattern]);

const patternsOf = (column: keyof Harness) => COLUMNS.get(column) ?? [];
const matches = (column: keyof Harness, text: string) =>
  patternsOf(column).some((pattern) => pattern.test(text));

/** A footer is looked for in this much of the end, so that a long output costs no more than a short one. */
const FOOTER_CHARS = 600;
const UNKNOWN_TOOL_CHARS = 200;
const TAG_CHARS = 50;

/** A tool's result, parted from what the harness put round it. */
export interface Output {
  text: string;
  exitCode: number | null;
  isRunning: boolean;
  /** The header records a failure, in place of an exit code. */
  hasFailed: boolean;
  /** The harness says in its own words that the call failed. */
  isError: boolean;
  /** Where the call failed, the reason is that there is no such tool. */
  isUnknownTool: boolean;
}

/** Reversed so that "Any harness" is tried last: it could match only the first line of a specific harness's header. */
const WRAPPERS = Object.values(HARNESSES)
  .filter(({ header, footer }) => header ?? footer)
  .toReversed();

export function outputOf(result: string): Output {
  const whole = withoutAsides(result.trim());
  const { text, exitCode, isRunning = false, hasFailed = false } = fieldsOf(whole) ?? unwrapped(whole);
  return {
    text: matches("empty", text) ? "" : text,
    exitCode,
    isRunning,
    hasFailed,
    isError: hasFailed || matches("error", text),
    isUnknownTool: matches("unknownTool", text.slice(0, UNKNOWN_TOOL_CHARS)),
  };
}

type Unwrapped = Pick<Output, "text" | "exitCode"> & Partial<Pick<Output, "isRunning" | "hasFailed">>;

/** Only one wrapper comes off. What is inside is the command's own output, which may speak of other exit codes. */
function unwrapped(whole: string): Unwrapped {
  for (const { header, footer, running, failed } of WRAPPERS) {
    const head = header?.exec(whole);
    const start = head?.[0].length ?? 0;
    const tail = Math.max(start, whole.length - FOOTER_CHARS);
    const foot = footer?.exec(whole.slice(tail));
    if (!head && !foot) continue;
    const code = head?.groups?.code ?? foot?.groups?.code;
    return {
      text: whole.slice(start, foot ? tail + foot.index : undefined).trim(),
      exitCode: code === undefined ? null : Number(code),
      isRunning: running?.test(head?.[0] ?? ""),
      hasFailed: failed?.test(head?.[0] ?? ""),
    };
  }
  return { text: whole, exitCode: null };
}

function withoutAsides(result: string): string {
  let text = result;
  for (;;) {
    const tag = /<\/([\w-]+)>$/.exec(text.slice(-TAG_CHARS))?.[1];
    const start = tag && matches("aside", tag) ? text.lastIndexOf(`<${tag}>`) : -1;
    if (start < 0) return text;
    text = text.slice(0, start).trimEnd();
  }
}

/** Many harnesses give a command's result as JSON, such as `{"stdout": "", "exit_code": 1}`. */
function fieldsOf(result: string): Unwrapped | undefined {
  if (!result.startsWith("{") || !/"(?:exit_?code|return_?code)"/i.test(result)) return undefined;
  const fields = parseJson(result);
  if (!isObject(fields)) return undefined;
  const { stdout, stderr, output, error, metadata } = fields;
  const about = isObject(metadata) ? metadata : fields;
  const exitCode = about.exit_code ?? about.exitCode ?? about.returncode ?? about.return_code;
  // With no output beside it, the code may be that of a job which the tool only reports on.
  if (typeof exitCode !== "number" || (stdout ?? output) === undefined) return undefined;
  const parts = [output, stdout, stderr, error].flatMap((part) => (part ? [asText(part)] : []));
  return { text: parts.join("\n").trim(), exitCode };
}

/** Who wrote a message in the user's role. If a person's words follow a harness's tags, it counts as the person's. */
export function speakerOf(message: string): MessageFacts["speaker"] {
  const text = message.trim();
  if (matches("summary", text)) return "summary";
  if (matches("result", text)) return "harness";
  if (!matches("notice", text)) return "person";
  const rest = afterTags(text);
  return rest === "" || matches("notice", rest) ? "harness" : "person";
}

/** What follows the elements, such as `<a>...</a>`, with which a text opens. */
function afterTags(text: string): string {
  let rest = text;
  for (;;) {
    const tag = /^<([\w-]+)[\s>]/.exec(rest.slice(0, TAG_CHARS))?.[1];
    const end = tag ? rest.indexOf(`</${tag}>`) : -1;
    if (end < 0) return rest;
    rest = rest.slice(end + `</${tag}>`.length).trimStart();
  }
}

/** The tool's result that a message in the user's role carries, if it is one. */
export function resultIn(message: string): { text: string; failed: boolean } | undefined {
  const opening = patternsOf("result").find((pattern) => pattern.test(message));
  if (!opening) return undefined;
  const text = message.replace(opening, "");
  return { text, failed: outputOf(text).isError };
}

/** Parts a result in the user's role from any messages of a person that were joined to it. */
export function splitAtTurns(message: string): string[] {
  const gap = Object.values(HARNESSES).find(({ result }) => result?.test(message))?.nextTurn;
  return gap ? message.split(gap) : [message];
}

export function withoutHandles(page: string): string {
  return patternsOf("handle").reduce((text, pattern) => text.replace(pattern, ""), page);
}

/** What a handle such as "e14" stands for on a page: its line, and how many lines like it come first. */
export function elementOf(page: string, handle: string): string | undefined {
  for (const pattern of patternsOf("handle")) {
    for (const { index, 1: found } of page.matchAll(pattern)) {
      if (found !== handle) continue;
      const end = page.indexOf("\n", index);
      const lines = withoutHandles(page.slice(0, end < 0 ? undefined : end)).split("\n");
      const line = lines.at(-1);
      return `${line?.trim()} #${lines.filter((other) => other === line).length}`;
    }
  }
  return undefined;
}
