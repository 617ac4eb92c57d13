import type { EventOf } from "../../run/events.ts";
import type { CallFacts, ResultFacts } from "../../run/facts.ts";
import { isObject, type Json } from "../../run/json.ts";
import { fullNameOf, type ToolKind } from "../../run/values.ts";
import { elementOf, isBlanked } from "../harness/read.ts";
import { AskedTerms } from "./asked-terms.ts";
import { guessEffect } from "./effect.ts";
import { includesAny } from "./find.ts";
import { KnownText } from "./known-text.ts";
import { LastAnswer, type Question } from "./last-answer.ts";
import { Numbering } from "./numbering.ts";
import { partsOfResult, type ResultParts } from "./result.ts";
import { Searches } from "./searches.ts";
import { literalOf, partsOf, type CallParts } from "./signature.ts";

/** How many recent results are searched for a call's subject. An agent usually returns to a list within a few calls. */
const RECENT_RESULTS = 4;
/** A shorter value turns up in any text by chance, and a longer one is a command. */
const NAME_CHARS = { least: 3, most: 200 };

const NO_SUCH_TOOL = "no such tool";
const TOO_LARGE = "too large";

type Asked = CallParts & Question & Pick<CallFacts, "effect"> & { tool: string };

/** What the run knows of a call besides its own event. */
interface CallContext {
  kind: ToolKind;
  /** The arguments that identify it, where the policy names them. */
  identifiedBy: readonly string[] | undefined;
  /** The reply that asked for it said nothing new. */
  followsStaleReply: boolean;
}

/** Reads the tool calls of one agent in one turn, and their results. */
export class CallReader {
  readonly #signatures: Numbering;
  readonly #numbers = new Numbering();
  readonly #text = new KnownText();
  readonly #askedTerms = new AskedTerms();
  readonly #searches = new Searches();
  readonly #running = new Map<number, Asked>();
  /** The names of tools that the agent has called, and that do not exist. */
  readonly #unknownTools = new Set<string>();
  #recent: { call: number; text: string }[] = [];
  #page = "";
  readonly #lastAnswer = new LastAnswer();
  /** The last notice that an output was too large, and was put into a file. */
  #offloadNotice = "";

  constructor(signatures: Numbering) {
    this.#signatures = signatures;
  }

  call(event: EventOf<"tool-requested">, { kind, identifiedBy, followsStaleReply }: CallContext): CallFacts {
    const { call, tool, args } = event;
    const hasArguments = !areArgumentsMissing(args);
    // Missing content never equals anything.
    const comparable = hasArguments ? args : { unknown: call };
    const parts = partsOf(fullNameOf(event), kind, identifying(comparable, identifiedBy), (handle) =>
      elementOf(this.#page, handle),
    );
    const names = parts.subjects.filter(
      ({ length }) => length >= NAME_CHARS.least && length <= NAME_CHARS.most,
    );
    const effect = guessEffect(tool, args, parts.subjects);
    const isInWords = effect !== "write" && parts.freeText.some((text) => /\s.*\s|[?？]/.test(text));
    this.#running.set(call, {
      tool,
      effect,
      isInWords,
      isIdleLook: followsStaleReply && effect === "watch",
      ...parts,
    });
    return {
      signature: this.#signatures.of(parts.signature),
      exact: this.#numbers.of(parts.exact),
      literal: this.#numbers.of(literalOf(fullNameOf(event), comparable)),
      hasArguments,
      hasFreeText: parts.freeText.length > 0,
      hasMessage: parts.hasMessage,
      effect,
      asksAnew: this.#askedTerms.add(tool, parts),
      namedBy: this.#recent.filter(({ text }) => includesAny(text, names)).map((one) => one.call),
      resembles: kind === "read" && parts.freeText.length > 0 ? this.#searches.add(call, parts) : [],
    };
  }

  /** Gives nothing where the call never ran, or its result was not recorded. */
  result({ call, status, text, isDeclaredOk }: EventOf<"tool-returned">): ResultFacts | undefined {
    const asked = this.#running.get(call);
    this.#running.delete(call);
    if (!asked || status === "refused" || text === null || isRedacted(text) || isBlanked(text))
      return undefined;

    const parts = partsOfResult({ status, text, isDeclaredOk }, asked);
    const { withoutEcho, signs } = parts;
    const content = this.#lastAnswer.firstFormOf(asked, parts.content);
    const isOffloadedAgain = signs.includes("offloaded") && this.#readsOffloaded(asked);
    const failure = parts.failure ?? (isOffloadedAgain ? "guessed" : null);
    const cause = isOffloadedAgain ? TOO_LARGE : failure && this.#causeOf(asked, parts, text);
    if (signs.includes("offloaded")) this.#offloadNotice = text;
    if (signs.includes("page")) this.#page = text;
    this.#recent = [...this.#recent.slice(1 - RECENT_RESULTS), { call, text }];
    return {
      content: this.#numbers.of(content),
      wording: this.#numbers.of(
        (signs.includes("short") && content.replace(/[\w-]*\d[\w-]*/g, "")) || content,
      ),
      failure,
      cause: cause === null ? null : this.#numbers.of(cause),
      // The agent was given its list of tools, so "no such tool" is a mistake and not a useful "not found".
      signs: cause === NO_SUCH_TOOL ? signs.filter((sign) => sign !== "miss") : signs,
      ...this.#text.learn([content, withoutEcho], call, { isExcerpt: asked.positions.length > 0 }),
    };
  }

  #readsOffloaded({ effect, subjects }: Asked): boolean {
    const paths = subjects
      .flatMap((subject) => subject.split(/[\s"']+/))
      .filter((word) => word.includes("/"));
    return (
      (effect === "read" || effect === "follow") && paths.some((path) => this.#offloadNotice.includes(path))
    );
  }

  #causeOf({ tool, signature }: Asked, parts: ResultParts, text: string): string {
    if (parts.isUnknownTool) this.#unknownTools.add(tool);
    // Agents retry a missing tool under other names, then as a command or a module. All of those failures share one
    // cause.
    const isRetried = (name: string) => signature.includes(name) && text.includes(name);
    if (parts.isUnknownTool || [...this.#unknownTools].some(isRetried)) return NO_SUCH_TOOL;
    // A failure that says nothing shares its cause with no other call: `grep` and `which` exit with 1 to say "no".
    return parts.signs.includes("silent") ? signature : `error ${parts.withoutEcho}`;
  }
}

/** A call that has none of the named arguments is compared whole. Otherwise a misspelt name would make all calls equal. */
function identifying(args: Json, keys: readonly string[] | undefined): Json {
  const named = keys && isObject(args) ? Object.entries(args).filter(([key]) => keys.includes(key)) : [];
  return named.length > 0 ? Object.fromEntries(named) : args;
}

/** What tracing tools write in place of content that they were told to leave out, or could not write. */
const REDACTION =
  /^"?(?:[[<(_]{1,2}(?:\w+ )?(?:redacted|masked|scrubbed|hidden|omitted|serializable)\b[^\]>)]{0,60}?[\]>)_]{1,2}|_*redacted_*|\*{3,})"?$/i;

function isRedacted(text: string): boolean {
  return text.length < 100 && REDACTION.test(text.trim());
}

/** One hidden argument is enough: it may be the very one that differs. */
function areArgumentsMissing(args: Json): boolean {
  return args === null || hidesSomething(args);
}

function hidesSomething(value: Json): boolean {
  if (typeof value === "string") return isRedacted(value);
  return typeof value === "object" && value !== null && Object.values(value).some(hidesSomething);
}
