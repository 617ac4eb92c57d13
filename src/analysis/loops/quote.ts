/** Quoting a run, and telling when two quotations say the same. */
import { elementOf, outputOf, withoutHandles } from "../../engine/harness/read.ts";
import { stripOpaqueWords, stripResultNoise } from "../../engine/read/noise.ts";
import { isObject, type Json } from "../../run/json.ts";
import { sharedChars } from "../../run/words.ts";
import { describeArgs } from "../describe.ts";
import type { CallEntry } from "../entries.ts";
import { complaintIn, openingOf, tellingLine } from "./telling-line.ts";

const CALL_CHARS = 70;
const MOST_QUOTED = 3;
const PROGRAM_KEYS = ["command", "cmd", "code", "script", "keystrokes", "sql"];

/** A shell or a browser can do anything, so its name says little, and its calls must tell its loops apart. */
export function isOpenEnded({ request: { args }, asked, seen }: CallEntry): boolean {
  const runsProgram =
    asked?.kind === "auto" && isObject(args) && PROGRAM_KEYS.some((key) => isProgram(args[key]));
  return runsProgram || (seen?.signs.includes("page") ?? false);
}

/** A single word, as in `{ code: "EUR" }`, is no program. */
function isProgram(value: Json | undefined): boolean {
  return Array.isArray(value) || (typeof value === "string" && /[\s/(]/.test(value));
}

export function quoteCall(call: CallEntry, maxChars = CALL_CHARS): string {
  return openingOf(spell(call), maxChars);
}

/** An element of a page is named by what it is, since its number means nothing to a reader. */
function spell({ request: { tool, args }, view: { page } }: CallEntry): string {
  const values = valuesOf(args);
  const element = page && values.map((value) => elementOf(page, value)).find(Boolean);
  if (element) return `${tool} ${element.replace(/(?<='),[^']*$| #\d+$/, "")}`;
  return `${tool} ${values.length === 1 ? values[0] : describeArgs(args)}`;
}

/** The first few different calls. Where two open alike, the later is quoted from where it differs. */
export function quoteCalls(entries: readonly CallEntry[], separator: string): string {
  const calls = [...new Set(entries.map((entry) => spell(entry).replace(/\s+/g, " ")))].slice(
    0,
    MOST_QUOTED + 1,
  );
  if (calls.length === 1) return openingOf(calls[0] ?? "");
  const quotations = calls.map((call, place) => {
    const shared = Math.max(0, ...calls.slice(0, place).map((earlier) => sharedChars(earlier, call)));
    return openingOf(shared > CALL_CHARS - 20 ? `…${call.slice(shared - 20)}` : call, CALL_CHARS);
  });
  return quoteSome(quotations, separator);
}

/** It is empty where the call never ran, or its result was not recorded. */
export function textOf({ result }: CallEntry): string {
  return (result?.status !== "refused" && result?.text) || "";
}

/** A page is quoted by its first line, which is its address or its title. */
export function quoteResult(call: CallEntry, maxChars?: number): string {
  const { seen } = call;
  const output = withoutHandles(outputOf(textOf(call)).text);
  return (
    openingOf(seen?.signs.includes("page") ? (output.split("\n", 1)[0] ?? "") : output, maxChars) ||
    "(no output)"
  );
}

/** What its result says went wrong, also where nothing marks it as a failure. */
export function quoteTrouble(call: CallEntry): string | undefined {
  const [{ seen }, text] = [call, textOf(call)];
  if (!seen || seen.signs.includes("silent")) return undefined;
  if (seen.failure) return tellingLine(text);
  // What a read gives is a document, even one about errors.
  if (seen.effect === "read") return undefined;
  return complaintIn(text, { isPrinted: seen.kind === "auto" && !seen.signs.includes("page") });
}

/** The first few, each quoted once. */
export function quoteSome(quotations: string[], separator: string): string {
  const distinct = [...new Set(quotations)];
  return [...distinct.slice(0, MOST_QUOTED), ...(distinct.length > MOST_QUOTED ? ["…"] : [])].join(separator);
}

/** The strings and numbers in a call's arguments. */
export function valuesOf(args: Json): string[] {
  if (Array.isArray(args) || isObject(args)) return Object.values(args).flatMap(valuesOf);
  return typeof args === "string" || typeof args === "number" ? [String(args)] : [];
}

/** In "HTTP 403" and "Exit code 2", the number is the cause and no id. */
const CODE = /(?<=^\W*|\b(?:http|status|code|error)\W{1,3})[45]\d\d\b|(?<=^Exit code )\d+/gi;
/** `RATE_LIMITED` and `ENOENT` look like opaque ids, and are none. */
const CONSTANT = /\b(?:[A-Z]+(?:_[A-Z]+)+|E[A-Z]{4,11})\b/g;
const ID =
  /(?<=(?:\b[iI][dD]|_id|Id|\b[rR]ef(?:erence)?)"? ?[:=#] ?"?)[\w-]+|\S+@\S+|\b[a-z]{2,5}_[A-Za-z\d]{8,}\b|(?<![\w-])[\w-]*\d[\w-]*|\b[a-f]{6,}\b/g;
const GIST_WORDS = 20;

/**
 * A quotation without its noise: ids, numbers, times and the call's own arguments. "Invoice INV-7 is locked (req_81)"
 * and "Invoice INV-90 is locked (req_c3)" have one gist.
 */
export function gistOf(quotation: string, args: Json = null): string {
  if (LEFT_OUT_RESULT.test(quotation)) return leftOutCauseIn(quotation) ?? quotation;
  const echoes = valuesOf(args).filter(({ length }) => length > 1 && length < quotation.length);
  // The last word of a clipped line is cut at a place that depends on the ids before it.
  const whole = quotation.replace(/\S*…$/, "");
  const plain = stripResultNoise(echoes.reduce(withoutEcho, whole))
    .replace(ID, "")
    .replace(CONSTANT, (name) => name.toLowerCase());
  const words =
    stripOpaqueWords(plain)
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  return [...(whole.match(CODE) ?? []), ...words.slice(0, GIST_WORDS)].join(" ");
}

/** What an export without content has in place of a result. An older export gives no cause. */
export const LEFT_OUT_RESULT = /^\(left out: result \d+(?:, cause (\w+))?\)$/;

export function leftOutCauseIn(text: string): string | undefined {
  return LEFT_OUT_RESULT.exec(text)?.[1];
}

/** An argument such as "in" must leave "invoice" whole. */
function withoutEcho(text: string, echo: string): string {
  return text.replaceAll(echo, (found, at: number) =>
    /\w/.test(text.charAt(at - 1) + text.charAt(at + found.length)) ? found : " ",
  );
}
