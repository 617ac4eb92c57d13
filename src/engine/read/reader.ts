import type { EventOf } from "../../run/events.ts";
import type { CallFacts, MessageFacts, ReplyFacts, ResultFacts } from "../../run/facts.ts";
import { withBreaks } from "../../run/long-stretches.ts";
import type { ToolSpec } from "../../run/values.ts";
import type { KnownKind } from "../observation.ts";
import { ruleFor, type ToolRules } from "../tool-rules.ts";
import { CallReader } from "./call-reader.ts";
import { Messages } from "./messages.ts";
import { Numbering } from "./numbering.ts";
import { readReflection } from "./reflection.ts";
import { repeatsWithin, Talk } from "./talk.ts";
import { guessFromName } from "./tool-name.ts";

/**
 * Reads a run's text into facts. Nothing else in the engine sees text, so this is its costly part, and the only one
 * that guesses. An event that was exported without its content brings its facts with it.
 */
export class Reader {
  readonly #kinds: ToolRules;
  readonly #signatures = new Numbering();
  readonly #messages = new Messages();
  #tools: readonly ToolSpec[] = [];
  /** By lane: each sub-agent has seen only its own calls. */
  readonly #calls = new Map<string | undefined, CallReader>();
  readonly #talks = new Map<string | undefined, Talk>();
  #lastReflection: string | undefined;
  #isResuming = false;

  constructor(kinds: ToolRules) {
    this.#kinds = kinds;
  }

  /** The run was resumed, and the model has not yet replied. */
  get isResuming(): boolean {
    return this.#isResuming;
  }

  leg({ tools, continues }: EventOf<"leg-started">): void {
    this.#isResuming ||= continues?.how === "resume";
    this.#tools = tools;
  }

  kindOf(tool: string): KnownKind {
    const declared = ruleFor(this.#kinds, tool)?.kind ?? this.#tools.find(({ name }) => name === tool)?.kind;
    if (declared) return { kind: declared, trust: "declared" };
    const { kind, isSure } = guessFromName(tool);
    return { kind, trust: isSure ? "sure" : "doubtful" };
  }

  /** A person's message starts a new turn, in which all is new again, unless it resumes the same work. */
  message(event: EventOf<"user-said">): MessageFacts {
    const text = withBreaks(event.text);
    const facts = event.facts ?? { speaker: this.#messages.speakerOf({ ...event, text }) };
    if (facts.speaker !== "harness" && facts.speaker !== "summary") this.#talkOf(event.lane).hear(text);
    if (facts.speaker === "person") {
      if (!this.#isResuming) this.#calls.clear();
      this.#lastReflection = undefined;
    }
    return facts;
  }

  reply({ purpose, text: whole, lane, atMs, facts }: EventOf<"model-replied">): ReplyFacts {
    this.#isResuming = false;
    if (facts) return facts;
    const text = withBreaks(whole);
    const reflection = purpose === "reflection" ? readReflection(text, this.#lastReflection) : null;
    if (reflection) this.#lastReflection = text;
    const isStale = !reflection && this.#talkOf(lane).isStale(text);
    this.#messages.noteReply(text, { isStale });
    this.#messages.noteActivity(atMs);
    return { reflection, repeats: repeatsWithin(text), isStale };
  }

  call(event: EventOf<"tool-requested">): CallFacts {
    const { tool, lane, facts } = event;
    return (
      facts ??
      this.#callsOf(lane).call(event, {
        kind: this.kindOf(tool).kind,
        identifiedBy: ruleFor(this.#kinds, tool)?.identifiedBy,
        followsStaleReply: this.#talkOf(lane).wasStale,
      })
    );
  }

  result(event: EventOf<"tool-returned">): ResultFacts | undefined {
    this.#messages.noteActivity(event.atMs);
    return event.facts ?? this.#callsOf(event.lane).result(event);
  }

  #talkOf(lane: string | undefined): Talk {
    const talk = this.#talks.get(lane) ?? new Talk();
    this.#talks.set(lane, talk);
    return talk;
  }

  #callsOf(lane: string | undefined): CallReader {
    const reader = this.#calls.get(lane) ?? new CallReader(this.#signatures);
    this.#calls.set(lane, reader);
    return reader;
  }
}
