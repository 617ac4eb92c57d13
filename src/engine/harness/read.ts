import type { MessageFacts } from "../../run/facts.ts";
import { asText, isObject, parseJson } from "../../run/json.ts";
import { withBreaks } from "../../run/long-stretches.ts";
import { CODING_AGENTS, HARNESSES, type Harness } from "./harnesses.ts";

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
const NOTICE_CHARS = 400;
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
  /** The output was too large, and the text only says where it was put. */
  isOffloaded: boolean;
}

/** Reversed so that "Any harness" is tried last: it could match only the first line of a specific harness's header. */
const WRAPPERS = Object.values(HARNESSES)
  .filter(({ header, footer }) => header ?? footer)
  .toReversed();

export function outputOf(result: string): Output {
  const whole = withoutEnvelope(withoutAsides(withBreaks(result.trim())));
  const { text, exitCode, isRunning = false, hasFailed = false } = fieldsOf(whole) ?? unwrapped(whole);
  return {
    text: matches("empty", text) ? "" : text,
    exitCode,
    isRunning: isRunning || matches("unfinished", text),
    hasFailed,
    isError: hasFailed || matches("error", text),
    isUnknownTool: matches("unknownTool", text.slice(0, UNKNOWN_TOOL_CHARS)),
    isOffloaded: matches("offloaded", text.slice(0, NOTICE_CHARS)),
  };
}

/** Whether a saved result is only the harness's note that it was dropped. */
export function isBlanked(result: string): boolean {
  return result.length <= NOTICE_CHARS && matches("blanked", result.trim());
}

/** The tools that a script calls, each with the text from its arguments up to the next call. */
export function callsInScript(script: string): { tool: string; rest: string }[] {
  const found = patternsOf("scriptCall").flatMap((pattern) => [...script.matchAll(pattern)]);
  return found.map(({ index, 1: tool = "" }, place) => ({
    tool,
    rest: script.slice(index, found[place + 1]?.index),
  }));
}

type Unwrapped = Pick<Output, "text" | "exitCode"> & Partial<Pick<Output, "isRunning" | "hasFailed">>;

/** Only one exit code is taken. What is inside its wrapper is the command's own output, which may speak of others. */
function unwrapped(whole: string): Unwrapped {
  for (const { header, footer, running, failed, stamp } of WRAPPERS) {
    const head = header?.exec(whole);
    const start = head?.[0].length ?? 0;
    const tail = Math.max(start, whole.length - FOOTER_CHARS);
    const foot = footer?.exec(whole.slice(tail));
    if (!head && !foot) continue;
    const code = head?.groups?.code ?? foot?.groups?.code;
    const inside = whole.slice(start, foot ? tail + foot.index : undefined).trim();
    const text = stamp ? inside.replace(stamp, "") : inside;
    return {
      text,
      exitCode: code === undefined ? null : Number(code),
      isRunning: running?.test(head?.[0] ?? ""),
      hasFailed: failed?.test(head?.[0] ?? ""),
      ...(code === undefined && fieldsOf(text)),
    };
  }
  return { text: whole, exitCode: null };
}

function withoutEnvelope(text: string): string {
  const tag = /^<([\w-]+)>/.exec(text.slice(0, TAG_CHARS))?.[1];
  const isEnvelope = tag && matches("envelope", tag) && text.endsWith(`</${tag}>`);
  return isEnvelope ? text.slice(`<${tag}>`.length, -`</${tag}>`.length).trim() : text;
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

/** For a run of a coding agent, which is known by the name of its log's format or by how its system prompt opens. */
export function instructionsFileOf(format: string, system: string): string | undefined {
  const opening = `${format}\n${system.slice(0, NOTICE_CHARS)}`;
  return CODING_AGENTS.find(({ name }) => name.test(opening))?.instructionsFile;
}
