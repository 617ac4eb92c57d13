import { stringify } from "safe-stable-stringify";
import { isObject, type Json } from "../../run/json.ts";
import { withBreaks } from "../../run/long-stretches.ts";
import type { ToolKind } from "../../run/values.ts";
import { memoisedByName } from "./memoised.ts";
import { isNoiseArgument, isRemark, stripArgumentNoise, wordsOfName } from "./noise.ts";
import { keywordsOf } from "./wording.ts";

/** A call taken apart for comparison. */
export interface CallParts {
  /** The tool and its arguments: keys sorted, strings trimmed, free text folded, noise left out. */
  signature: string;
  /** The signature with its noise. */
  exact: string;
  /** The signature without its free text. */
  frame: string;
  freeText: string[];
  /** Commands, code, ids and other values that say what the call is about. */
  subjects: string[];
  /** Page numbers, offsets and cursors: where in one thing to look. */
  positions: string[];
  /**
   * Handles for elements of a web page, such as "e14". They change with each snapshot, so the signature holds the
   * elements themselves.
   */
  handles: string[];
  hasMessage: boolean;
  /** All of its free text is names, such as "Alder Freight", and no query or message. */
  hasOnlyNames: boolean;
}

type Role = "freeText" | "subjects" | "positions";

const POSITION_KEY =
  /^(page|seite|p[aá]gina|offset|skip|cursor|start|end|limit|count|size|k)$|(^|_)(page_(no|num|number|size|token|index)|per_page|(next|continuation)_\w+|cursor|offset|limit|(start|end)_(line|index|at)|line_(start|end)|range|max_results|top_k)$/;
const PROSE_KEY = /(^|_)(q|query|queries|question|search|keywords?|terms?|topic|prompt)$/;
const EXACT_KEY =
  /(^|_)(ids?|key|token|password|path|file|filename|dir|url|command|cmd|code|script|sql|pattern|regex|expression|selector|input|action)$/;
const PROSE = /^[\p{L}\p{M}\p{N}\s,.:'’"?!&%？。、-]+$/u;
const SQL =
  /^(select\s.*\bfrom|with\s.*\bselect|show\s+\w+$|describe\s+\w+$|insert\s+into|update\s.*\bset)\b/is;

const MESSAGE_KEY = /(^|_)(text|body|message|msg|content|comment)$/;
const HANDLE_KEY = /(^|_)(ref|uid|bid|index|element_id)$/;

/** What an argument's name suggests. */
const traitsOf = memoisedByName((key) => {
  const words = wordsOfName(key);
  const name = words.join("_");
  return {
    isHandle: HANDLE_KEY.test(name),
    isMessage: MESSAGE_KEY.test(name),
    isPosition: POSITION_KEY.test(name),
    isCursor: /cursor|token/.test(name),
    isExact: name === "" || EXACT_KEY.test(name),
    isProse: PROSE_KEY.test(name),
    isFreshId: ["id", "key", "nonce"].includes(words.at(-1) ?? ""),
  };
});

/** `elementOf` says what a handle such as "e14" stands for on the page in view. */
export function partsOf(
  tool: string,
  kind: ToolKind,
  args: Json,
  elementOf: (handle: string) => string | undefined,
): CallParts {
  const isOnly = isObject(args) && Object.keys(args).length === 1;
  const hasCommand = kind === "auto" && isObject(args) && ("command" in args || "cmd" in args);
  // In text that is written, "timeout=60" is content and must not be stripped as noise.
  const hasContent = kind === "write";
  // A repeated send is withheld, so no argument of one is noise: `request_id` may name the recipient.
  const isSend = kind === "send";
  const name = counted(tool);
  const parts: CallParts = {
    signature: name,
    exact: name,
    frame: name,
    freeText: [],
    subjects: [],
    positions: [],
    handles: [],
    hasMessage: false,
    hasOnlyNames: true,
  };

  /** `quiet` is the value without its noise, or `null` where it is all noise. */
  function add(path: string, role: Role, value: string, quiet: string | null): void {
    parts.exact += counted(path) + counted(value);
    if (quiet === null) return;
    const spelt = counted(path) + counted(quiet);
    parts.signature += spelt;
    if (role !== "freeText") parts.frame += spelt;
    parts[role].push(quiet);
  }

  forEachLeaf(args, "", "", (path, key, value) => {
    const text = typeof value === "string" ? withBreaks(value.trim()) : JSON.stringify(value);
    const traits = traitsOf(key);
    const element = traits.isHandle && !isSend ? elementOf(text.replace(/^@/, "")) : undefined;
    if (element) {
      parts.handles.push(text);
      return add(path, "subjects", element, element);
    }
    parts.hasMessage ||= traits.isMessage && /\s|\P{ASCII}/u.test(text);
    const role = roleOf(traits, text, kind);
    if (role === "freeText") parts.hasOnlyNames &&= isName(traits, text);
    if (isSend) return add(path, role, text, text);
    const folded = role === "freeText" ? text.toLowerCase().replace(/\s+/g, " ") : text;
    const isNoise = (!hasContent || traits.isFreshId) && isNoiseArgument(key, tool, isOnly);
    if (isNoise || (hasCommand && isRemark(key))) return add(path, role, folded, null);
    add(path, role, folded, hasContent ? folded : stripArgumentNoise(folded).trim());
  });
  return parts;
}

/** Led by its length, a text needs no escapes to be told from the next. */
function counted(text: string): string {
  return `${text.length}:${text}`;
}

/** The classic rule's idea of a call: sorted and lower-cased, and otherwise as it was written. */
export function literalOf(tool: string, args: Json): string {
  return `${tool} ${stringify(args)}`.toLowerCase();
}

function forEachLeaf(
  value: Json,
  path: string,
  key: string,
  visit: (path: string, key: string, value: Json) => void,
): void {
  if (Array.isArray(value))
    value.forEach((item, index) => forEachLeaf(item, `${path}[${index}]`, key, visit));
  else if (!isObject(value)) visit(path, key, value);
  else
    for (const name of Object.keys(value).sort())
      forEachLeaf(value[name] ?? null, `${path}.${name}`, name, visit);
}

/** A longer text is a document, and is compared as it stands. */
const LONGEST_PROSE_CHARS = 5000;

function isProse(text: string): boolean {
  return text.length <= LONGEST_PROSE_CHARS && PROSE.test(text) && !SQL.test(text);
}

const LONGEST_NAME_WORDS = 5;

/** A name has capitals, or else it has no filler words and its key is not one such as `query`. */
function isName({ isProse: isQuery, isMessage }: ReturnType<typeof traitsOf>, text: string): boolean {
  const words = text.split(/\s+/, LONGEST_NAME_WORDS + 1);
  if (words.length > LONGEST_NAME_WORDS) return false;
  const isCapitalised =
    words.length > 1 && [words[0], words.at(-1)].every((word) => /^\p{Lu}/u.test(word ?? ""));
  return isCapitalised || (!isQuery && !isMessage && keywordsOf(text).size >= words.length);
}

function roleOf(key: ReturnType<typeof traitsOf>, text: string, kind: ToolKind): Role {
  // A page may be a number or a name, and "start" may be an offset or a date.
  if (key.isPosition && (key.isCursor || /^\d+$/.test(text))) return "positions";
  if (kind === "write" || key.isExact || !isProse(text)) return "subjects";
  return key.isProse || /\s/.test(text) ? "freeText" : "subjects";
}
