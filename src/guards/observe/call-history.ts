import type { EventOf } from "../../trace/events.ts";
import type { ToolKind } from "../../trace/values.ts";
import type { CallSeen, Gain, Repeat, Resemblance, ResultSeen } from "../observation.ts";
import { effectOf, type CommandEffect } from "./command.ts";
import { KnownText } from "./known-text.ts";
import { readResult, type Reading } from "./reading.ts";
import { isShort, isSilent } from "./result-signs.ts";
import { literalOf, partsOf, type CallParts } from "./signature.ts";
import { Survey } from "./survey.ts";
import { isPauseTool } from "./tool-kind.ts";
import { keywordsOf, similarity } from "./wording.ts";

/** How many earlier searches a call is compared with, and how many equal results are named as evidence. */
const LOOK_BACK = 20;

interface Call extends CallParts {
  call: number;
  tool: string;
  kind: ToolKind;
  effect: CommandEffect;
}

/** What is remembered of one signature. */
interface Past {
  first: number;
  last: number;
  exact: string;
  reading: Reading;
  fingerprint: number;
  sameAs: number[];
  succeeded: boolean;
}

/** The tool calls of one turn, and what they returned. A call that never ran leaves no trace here. */
export class CallHistory {
  readonly #numbers = new Map<string, number>();
  readonly #running = new Map<number, Call>();
  readonly #past = new Map<string, Past>();
  readonly #fingerprints = new Set<number>();
  readonly #text = new KnownText();
  readonly #survey = new Survey();
  /** Calls with free text since something last may have changed. */
  #searches: { call: number; frame: string; keywords: Set<string> }[] = [];
  /** The last call that did change something. */
  #changedAt = 0;
  /** The last call that may have: any action, and any passing of time. */
  #actedAt = 0;
  #justPaused = false;

  seeCall({ call, tool, args }: EventOf<"tool-requested">, kind: ToolKind): Omit<CallSeen, "denial"> {
    const parts = partsOf(tool, kind, args);
    const made: Call = { ...parts, call, tool, kind, effect: effectOfCall(tool, kind, parts) };
    this.#running.set(call, made);
    const past = this.#past.get(parts.signature);
    return {
      type: "call",
      call,
      tool,
      kind,
      literal: this.#number(literalOf(tool, args)),
      repeat: past ? this.#repeatOf(made, past) : null,
      resembles: past ? [] : this.#resemblancesOf(made),
      alreadySent: kind === "send" && past?.succeeded ? past.first : null,
    };
  }

  seeResult({ call, status, text }: EventOf<"tool-returned">): ResultSeen | undefined {
    const made = this.#running.get(call);
    this.#running.delete(call);
    if (!made || status === "refused") return undefined;

    const reading = readResult(text, status !== "ok", made);
    const fingerprint = this.#number(`${this.#number(made.signature)} ${this.#number(reading.content)}`);
    const past = this.#past.get(made.signature);
    const novelty = this.#text.learn([reading.content, reading.withoutEcho], {
      isExcerpt: made.positions.length > 0,
    });
    const isNewItem = this.#survey.asksOfNewItem(made.tool, made);
    const gain = past
      ? this.#gainOfRepeat(made, reading, past, fingerprint)
      : gainOfFirst(made, reading, novelty, isNewItem);
    const isSame = past?.fingerprint === fingerprint && this.#changedAt <= past.last;
    const sameAs = isSame ? [...past.sameAs, past.last].slice(-LOOK_BACK) : [];

    const succeeded = !reading.failed || Boolean(past?.succeeded);
    const first = past?.first ?? call;
    this.#past.set(made.signature, {
      first,
      last: call,
      exact: made.exact,
      reading,
      fingerprint,
      sameAs,
      succeeded,
    });
    this.#fingerprints.add(fingerprint);
    this.#noteEffects(made, reading, gain);

    const cause = reading.failed ? this.#number(reading.withoutEcho) : null;
    return {
      type: "result",
      call,
      tool: made.tool,
      gain,
      novelty,
      fingerprint,
      sameAs,
      cause,
      miss: reading.miss,
    };
  }

  /** A wrong refusal withholds something that the agent needs, so a result is known only beyond doubt. */
  #repeatOf({ kind, effect, exact }: Call, past: Past): Repeat {
    const { failed, underWay, hasMore } = past.reading;
    const mayMove = kind === "poll" || effect === "pause" || failed || underWay || hasMore;
    const isTrusted = kind === "read" && exact === past.exact;
    const resultKnown = !mayMove && this.#actedAt <= past.last && (isTrusted || past.sameAs.length > 0);
    return { first: past.first, last: past.last, resultKnown };
  }

  #resemblancesOf(made: Call): Resemblance[] {
    if (!isSearch(made)) return [];
    const keywords = keywordsOf(made.freeText.join(" "));
    return this.#searches
      .filter(
        ({ frame, keywords: earlier }) => frame === made.frame && numbersIn(earlier) === numbersIn(keywords),
      )
      .map(({ call, keywords: earlier }) => ({ call, similarity: similarity(keywords, earlier) }))
      .filter((resemblance) => resemblance.similarity > 0);
  }

  #gainOfRepeat(made: Call, reading: Reading, past: Past, fingerprint: number): Gain {
    if (!this.#fingerprints.has(fingerprint)) {
      return reading.failed && reading.withoutEcho === past.reading.withoutEcho ? "nothing" : "change";
    }
    if (made.effect === "write") return "nothing";
    const isPolling = !reading.failed && (made.kind === "poll" || reading.underWay);
    if (isPolling || made.effect === "pause" || this.#justPaused) return "wait";
    // Looking again after a change is worth doing, even where it shows no difference.
    return this.#changedAt > past.last ? "fact" : "nothing";
  }

  #noteEffects(made: Call, reading: Reading, gain: Gain): void {
    const { call, kind, effect, frame, freeText } = made;
    const isHarmless = kind === "read" || (kind === "write" && reading.failed);
    if (gain === "change") this.#changedAt = call;
    if (gain === "change" || !isHarmless) {
      this.#actedAt = call;
      this.#searches = [];
    }
    this.#justPaused = effect === "pause";
    if (isSearch(made) && !reading.failed) {
      const search = { call, frame, keywords: keywordsOf(freeText.join(" ")) };
      this.#searches = [...this.#searches.slice(1 - LOOK_BACK), search];
    }
  }

  #number(text: string): number {
    const number = this.#numbers.get(text) ?? this.#numbers.size;
    this.#numbers.set(text, number);
    return number;
  }
}

function gainOfFirst(
  { effect, freeText }: Call,
  reading: Reading,
  novelty: number,
  isNewItem: boolean,
): Gain {
  const { failed, miss, content } = reading;
  if (!failed && (effect === "write" || (effect === "unknown" && isSilent(content)))) return "change";
  if (miss && effect !== "write" && effect !== "pause") return isNewItem ? "fact" : "nothing";
  if (novelty > 0) return "evidence";
  if (effect === "pause") return "wait";
  return isNewItem && isShort(content) && (miss || (!failed && freeText.length === 0)) ? "fact" : "nothing";
}

function effectOfCall(tool: string, kind: ToolKind, { subjects }: CallParts): CommandEffect {
  if (kind === "write" || kind === "send") return "write";
  if (isPauseTool(tool)) return "pause";
  return kind === "auto" ? effectOf(subjects.join(" ")) : "read";
}

function isSearch({ kind, freeText }: Call): boolean {
  return kind === "read" && freeText.length > 0;
}

/** Searches for 2023 and for 2024 are about different things, however alike their other words. */
function numbersIn(keywords: Set<string>): string {
  return [...keywords]
    .filter((word) => /\d/.test(word))
    .toSorted()
    .join();
}
