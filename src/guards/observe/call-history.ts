import type { EventOf } from "../../trace/events.ts";
import type { ToolKind } from "../../trace/values.ts";
import type { CallSeen, Gain, Repeat, ResultSeen } from "../observation.ts";
import { effectOf, type CommandEffect } from "./command.ts";
import { gainOfFirst, gainOfRepeat } from "./gain.ts";
import { KnownText } from "./known-text.ts";
import { areArgumentsMissing, isRedacted } from "./missing.ts";
import { readResult, type Reading } from "./reading.ts";
import { Searches } from "./searches.ts";
import { literalOf, partsOf, type CallParts } from "./signature.ts";
import { Survey } from "./survey.ts";
import { isPauseTool } from "./tool-kind.ts";

/** How many equal results are named as evidence. */
const MOST_SAME = 20;

interface Call extends CallParts {
  call: number;
  tool: string;
  kind: ToolKind;
  effect: CommandEffect;
  /** It ran alongside an action, so its result may be from before that action or after it. */
  raced: boolean;
}

/** What is remembered of one signature. */
interface Past {
  first: number;
  last: number;
  exact: string;
  raced: boolean;
  reading: Reading;
  fingerprint: number;
  sameAs: number[];
}

/** What an agent and its sub-agents share. */
export class Effects {
  /** The last call that did change something. */
  changedAt = 0;
  /** The last call that may have: any action, and any passing of time. */
  actedAt = 0;
  /** The call that sent each accepted signature. */
  readonly sent = new Map<string, number>();
}

/** One agent's tool calls in one turn, and what they returned. A call that never ran leaves no trace here. */
export class CallHistory {
  readonly #effects: Effects;
  readonly #numbers = new Map<string, number>();
  readonly #past = new Map<string, Past>();
  readonly #fingerprints = new Set<number>();
  readonly #text = new KnownText();
  readonly #survey = new Survey();
  readonly #searches = new Searches();
  /** The calls that have no result yet. There are several only in a loop that runs them in parallel. */
  readonly #running = new Map<number, Call>();
  #lastSignature: string | undefined;
  /** The last call that got each answer from a tool. */
  readonly #answers = new Map<string, number>();
  /** The last call that tried a new action of unknown effect, such as a reboot. */
  #triedAt = 0;
  #justPaused = false;

  constructor(effects: Effects) {
    this.#effects = effects;
  }

  seeCall(
    { call, tool, args }: EventOf<"tool-requested">,
    kind: ToolKind,
  ): Omit<CallSeen, "denial" | "isApproved"> {
    // Missing content never equals anything.
    const hasArguments = !areArgumentsMissing(args);
    const comparable = hasArguments ? args : { unknown: call };
    const parts = partsOf(tool, kind, comparable);
    const others = [...this.#running.values()];
    const raced = others.some((other) => other.kind !== "read");
    const made: Call = { call, tool, kind, effect: effectOfCall(tool, kind, parts), raced, ...parts };
    const followsItself = this.#lastSignature === made.signature;
    this.#lastSignature = made.signature;
    this.#running.set(call, made);
    const twin = kind === "send" ? others.find(({ signature }) => signature === made.signature) : undefined;
    const past = this.#past.get(parts.signature);
    return {
      type: "call",
      call,
      tool,
      kind,
      hasArguments,
      literal: this.#number(literalOf(tool, comparable)),
      repeat: past ? { followsItself, ...this.#repeatOf(made, past) } : null,
      resembles:
        !past && !raced && isSearch(made) ? this.#searches.resembling(made, this.#effects.actedAt) : [],
      alreadySent: kind === "send" ? (this.#effects.sent.get(parts.signature) ?? null) : null,
      beingSent: twin?.call ?? null,
    };
  }

  /** Results must come in the order of their calls. */
  seeResult({ call, status, text }: EventOf<"tool-returned">): ResultSeen | undefined {
    const made = this.#running.get(call);
    this.#running.delete(call);
    if (!made || status === "refused") return undefined;
    const failed = status !== "ok";
    if (text === null || isRedacted(text)) return this.#seeUnknownResult(made, failed);

    const { tool, signature, exact, raced } = made;
    const reading = readResult(text, failed, made);
    const fingerprint = this.#number(`${this.#number(signature)} ${this.#number(reading.content)}`);
    const past = this.#past.get(signature);
    const novelty = this.#text.learn([reading.content, reading.withoutEcho], {
      isExcerpt: made.positions.length > 0,
    });
    const gain = this.#gainOf(made, reading, past, fingerprint, novelty);
    const isSame = past?.fingerprint === fingerprint && this.#effects.changedAt <= past.last;
    const sameAs = isSame ? [...past.sameAs, past.last].slice(-MOST_SAME) : [];

    this.#past.set(signature, {
      first: past?.first ?? call,
      last: call,
      exact,
      raced,
      reading,
      fingerprint,
      sameAs,
    });
    this.#fingerprints.add(fingerprint);
    this.#noteEffects(made, reading.failed, gain);
    const answeredAt = this.#noteAnswer(made, reading);
    const cause = reading.failed ? this.#number(reading.withoutEcho) : null;
    return {
      type: "result",
      call,
      tool,
      gain,
      novelty,
      fingerprint,
      sameAs,
      answeredAt,
      cause,
      mayPass: reading.mayPass,
      miss: reading.miss,
    };
  }

  #seeUnknownResult(made: Call, failed: boolean): ResultSeen {
    const { call, tool, signature } = made;
    this.#past.delete(signature);
    this.#noteEffects(made, failed, "unknown");
    return {
      type: "result",
      call,
      tool,
      gain: "unknown",
      novelty: 0,
      fingerprint: -call,
      sameAs: [],
      answeredAt: null,
      cause: null,
      mayPass: false,
      miss: false,
    };
  }

  /** A wrong refusal withholds something that the agent needs, so a result is known only beyond doubt. */
  #repeatOf({ kind, effect, exact, raced }: Call, past: Past): Omit<Repeat, "followsItself"> {
    const { failed, underWay, hasMore } = past.reading;
    const mayMove =
      kind === "poll" || effect === "pause" || failed || underWay || hasMore || raced || past.raced;
    const isTrusted = kind === "read" && exact === past.exact;
    const resultKnown =
      !mayMove && this.#effects.actedAt <= past.last && (isTrusted || past.sameAs.length > 0);
    return { first: past.first, last: past.last, resultKnown };
  }

  #gainOf(made: Call, reading: Reading, past: Past | undefined, fingerprint: number, novelty: number): Gain {
    const { tool, kind, effect } = made;
    const newItem = this.#survey.newItemIn(tool, made);
    if (!past) return gainOfFirst(reading, { effect, novelty, newItem });
    const isSameError = reading.failed && reading.withoutEcho === past.reading.withoutEcho;
    return gainOfRepeat(reading, {
      effect,
      isPoll: kind === "poll",
      hasMoved: !this.#fingerprints.has(fingerprint) && !isSameError,
      followsPause: this.#justPaused,
      followsChange: Math.max(this.#effects.changedAt, this.#triedAt) > past.last,
    });
  }

  #noteAnswer({ call, tool, freeText }: Call, { content, miss }: Reading): number | null {
    const answer = `${tool} ${this.#number(content)}`;
    const earlier = this.#answers.get(answer) ?? 0;
    this.#answers.set(answer, call);
    // Where a search finds nothing, trying other words is the right thing to do.
    return earlier > this.#effects.changedAt && !(miss && freeText.length > 0) ? earlier : null;
  }

  #noteEffects(made: Call, failed: boolean, gain: Gain): void {
    const { call, kind, effect, signature } = made;
    const isHarmless = kind === "read" || (kind === "write" && failed);
    if (gain === "change" || (gain === "unknown" && !isHarmless)) this.#effects.changedAt = call;
    if (gain === "change" || !isHarmless) this.#effects.actedAt = call;
    if (effect === "unknown" && gain === "evidence" && !failed) this.#triedAt = call;
    this.#justPaused = effect === "pause";
    if (failed || gain === "unknown") return;
    if (kind === "send" && !this.#effects.sent.has(signature)) this.#effects.sent.set(signature, call);
    if (isSearch(made)) this.#searches.add(call, made);
  }

  #number(text: string): number {
    const known = this.#numbers.get(text);
    return known ?? this.#numbers.set(text, this.#numbers.size).size - 1;
  }
}

function effectOfCall(tool: string, kind: ToolKind, { subjects }: CallParts): CommandEffect {
  if (kind === "write" || kind === "send") return "write";
  if (isPauseTool(tool)) return "pause";
  return kind === "auto" ? effectOf(subjects.join(" ")) : "read";
}

function isSearch({ kind, freeText }: Call): boolean {
  return kind === "read" && freeText.length > 0;
}
