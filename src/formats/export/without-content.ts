/** A run without what was said in it. Names, numbers and times stay, and so do the facts that the guards go by. */
import { gistOf, leftOutCauseIn } from "../../analysis/loops/quote.ts";
import { openingOf, tellingLine } from "../../analysis/loops/telling-line.ts";
import { Recording, type Moment } from "../../analysis/recording.ts";
import { SCENARIOS } from "../../course/scenarios/catalogue.ts";
import { completion } from "../../engine/checks/completion.ts";
import { own } from "../../engine/checks/own.ts";
import { findGuard } from "../../engine/guards.ts";
import { guardLabel } from "../../engine/names.ts";
import { Numbering } from "../../engine/read/numbering.ts";
import { Reader } from "../../engine/read/reader.ts";
import type { ToolRules } from "../../engine/tool-rules.ts";
import { digestOf } from "../../run/digest.ts";
import { eventsOf, type EventOf, type RunEvent } from "../../run/events.ts";
import type { ResultFacts } from "../../run/facts.ts";
import type { Json } from "../../run/json.ts";
import { Pairing } from "../../run/pairing.ts";
import type { Run, RunHeader } from "../../run/run.ts";
import { LEFT_OUT } from "../../run/same-run.ts";
import { knownTotalsOf } from "../../run/totals.ts";
import type { Evidence, GuardVerdict, ToolSpec } from "../../run/values.ts";

/** A guard's evidence holds only numbers and names, except that an answer's check or a learner's guard may quote the run. */
function mayQuoteContent(guard: string): boolean {
  return guard === completion.key || guard === own.key || !findGuard(guard);
}

/** Anything else in a tool's place, such as a script's path or a model's garbled words, is content. */
const TOOL_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.: -]{0,79}$/u;

/** A trace with no id is named after its file, as in "logs/today.json#2". */
const NAMES_A_FILE = /#\d+$|^(?:[~.]*|\w:)[\\/]/;

/** A local server may name its model by its path. */
const FOLDERS = /^(?:[~.]*|\w:)[\\/](?:.*[\\/])?/;

/**
 * Loops are grouped by what their results say, so each result keeps a tag for its cause. This holds the tags of one
 * export, by the gist of the text.
 */
export type CauseTags = Map<string, string>;

export class ContentRemover {
  readonly #whole: Run;
  readonly #tags: CauseTags;
  /** Tells this run from those of other exports, by nothing that is left out. */
  readonly #stamp: string;
  readonly #header: RunHeader;
  readonly #args = new Map<number, Json>();
  /** By the position of each request whose size a replay works out from the text. */
  readonly #sizes: Map<number, Moment["sizes"]>;
  readonly #reader: Reader;
  readonly #lanes = new Numbering();
  readonly #tools = new Numbering();
  /** Longest first, since one may hold another. */
  readonly #oddTools: string[];

  /** `place` numbers a run whose own id has to be left out. */
  constructor(whole: Run, kinds: ToolRules, tags: CauseTags, place: number) {
    this.#whole = whole;
    this.#tags = tags;
    this.#header = headerOf(whole, place);
    this.#stamp = digestOf(JSON.stringify([this.#header, knownTotalsOf(whole)]));
    const { moments } = Recording.of(whole.events, kinds);
    this.#sizes = new Map(
      moments.map(({ index, sizes }) => [index, sizes?.outputTokens === null ? sizes : undefined]),
    );
    this.#reader = new Reader(kinds);
    const tools = new Set(eventsOf(whole.events, "tool-requested").map(({ tool }) => tool));
    this.#oddTools = [...tools]
      .filter((tool) => tool && !TOOL_NAME.test(tool))
      .sort((a, b) => b.length - a.length);
  }

  run(): Run {
    const events = this.#whole.events.map((event, index) => ({
      ...this.#event(event, index),
      ...(event.lane !== undefined && { lane: `lane-${this.#lanes.of(event.lane) + 1}` }),
    }));
    return { ...this.#header, events: withCallsAsRequested(events, this.#whole.events) };
  }

  verdict({ told: _told, ...verdict }: GuardVerdict): GuardVerdict {
    return { ...verdict, evidence: this.#evidence(verdict.guard, verdict.evidence) };
  }

  #evidence(guard: string, evidence: Evidence): Evidence {
    const sentence = !mayQuoteContent(guard)
      ? this.#oddTools.reduce(
          (text, tool) => text.replace(` ${tool}`, ` ${this.#tool(tool)}`),
          ` ${evidence.sentence}`,
        )
      : `The guard "${guardLabel(guard)}" fired. Its evidence is left out.`;
    return { ...evidence, sentence: sentence.trim() };
  }

  /** A tag stands for the place where its cause first came up, so it gives nothing of the text away. */
  #causeOf({ call, text }: EventOf<"tool-returned">, { failure }: ResultFacts): string {
    const said = text ?? "";
    const gist = gistOf(failure ? tellingLine(said) : openingOf(said), this.#args.get(call));
    const tag = leftOutCauseIn(said) ?? this.#tags.get(gist) ?? digestOf(this.#stamp + call).slice(0, 8);
    this.#tags.set(gist, tag);
    return tag;
  }

  #tool(name: string): string {
    return TOOL_NAME.test(name) ? name : `tool-${this.#tools.of(name) + 1}`;
  }

  #event(event: RunEvent, index: number): RunEvent {
    switch (event.type) {
      case "leg-started":
        this.#reader.leg(event);
        return {
          ...event,
          system: "",
          model: { ...event.model, name: event.model.name.replace(FOLDERS, "") },
          tools: event.tools.map((spec) => this.#spec(spec)),
        };
      case "user-said":
        return { ...event, text: LEFT_OUT, facts: this.#reader.message(event) };
      case "model-requested": {
        const { instruction: _instruction, shortened: _shortened, ...rest } = event;
        const sizes = this.#sizes.get(index);
        return sizes ? { ...rest, facts: { next: sizes.next, forcedAnswer: sizes.forcedAnswer } } : rest;
      }
      case "model-replied": {
        const { native: _native, ...rest } = event;
        const calls = event.calls.map(({ tool }) => ({ id: "", tool: this.#tool(tool), args: null }));
        return { ...rest, text: event.text && LEFT_OUT, calls, facts: this.#reader.reply(event) };
      }
      case "model-failed":
        return { ...event, message: LEFT_OUT, ...(event.text && { text: LEFT_OUT }) };
      case "tool-retried":
        return { ...event, message: LEFT_OUT };
      // The numbers let a person or another tool see which are equal. The guards read only the facts.
      case "tool-requested": {
        const facts = this.#reader.call(event);
        this.#args.set(event.call, event.args);
        const args = facts.hasArguments ? { leftOut: facts.signature + 1 } : null;
        return { ...event, id: `call_${event.call}`, tool: this.#tool(event.tool), args, facts };
      }
      case "tool-returned": {
        const facts = this.#reader.result(event);
        const text = facts
          ? `(left out: result ${facts.content + 1}, cause ${this.#causeOf(event, facts)})`
          : event.status === "refused"
            ? LEFT_OUT
            : null;
        return { ...event, text, ...(facts && { facts }) };
      }
      case "answer-checked":
        return { ...event, check: event.check && { passed: event.check.passed, why: "" } };
      case "guard-fired":
        return { ...event, verdict: this.verdict(event.verdict) };
      case "run-ended":
        return this.#ending(event);
      case "compacted":
      case "tool-reconciled":
      case "tools-skipped":
      case "measured":
        return event;
    }
  }

  /** The resources that a phase allows are file paths, which are content, so they are blanked. */
  #spec({ name, kind, allowedIn }: ToolSpec): ToolSpec {
    const phases = allowedIn && Object.fromEntries(Object.keys(allowedIn).map((phase) => [phase, [""]]));
    return {
      name: this.#tool(name),
      description: "",
      parameters: {},
      kind,
      ...(phases && { allowedIn: phases }),
    };
  }

  #ending(end: EventOf<"run-ended">): RunEvent {
    const { reason, guard, answer, state } = end;
    // A failure is told in the provider's words, which may quote the request.
    const evidence =
      reason === "failed" ? { ...end.evidence, sentence: "The model call failed." } : end.evidence;
    return {
      ...end,
      evidence: guard === null ? evidence : this.#evidence(guard, evidence),
      answer: { ...answer, text: answer.text === null ? null : LEFT_OUT },
      state: state && { version: state.version, snapshot: null },
    };
  }
}

/** The collection is dropped, since it is often named after a folder on the user's disk. */
function headerOf(
  { events: _events, collection: _collection, experiment: _experiment, arm: _arm, ...header }: Run,
  place: number,
): RunHeader {
  const { settings, source } = header;
  if (source) {
    // A stored import's own id is a digest of its content, so the file's id takes its place.
    const id = NAMES_A_FILE.test(source.id) ? `run-${place + 1}` : source.id;
    return { ...header, id, title: id, source: { ...source, id, file: "", place } };
  }
  if (!settings) return { ...header, title: header.id };
  const { request, instructions, ownGuard } = settings;
  const isBuiltIn = request === undefined;
  return {
    ...header,
    title: (isBuiltIn && SCENARIOS.find(({ id }) => id === settings.scenario)?.title) || header.id,
    settings: {
      ...settings,
      request: request && LEFT_OUT,
      instructions: instructions && LEFT_OUT,
      ownGuard: ownGuard && LEFT_OUT,
    },
  };
}

/** A reply lists its calls before they are requested, and so before they have their numbers. */
function withCallsAsRequested(events: RunEvent[], whole: readonly RunEvent[]): RunEvent[] {
  for (const { index, outcome, calls } of Pairing.of(whole).modelCalls) {
    if (outcome?.type !== "model-replied") continue;
    const reply = events[whole.indexOf(outcome, index)];
    const requests = new Map(calls.map((call) => [call.listed, events[call.index]]));
    for (const [place, listed] of outcome.calls.entries()) {
      const request = requests.get(listed);
      if (reply?.type === "model-replied" && request?.type === "tool-requested")
        reply.calls[place] = { id: request.id, tool: request.tool, args: request.args };
    }
  }
  return events;
}
