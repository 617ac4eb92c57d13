import { statesLimits } from "../agent/prompt.ts";
import type { Observation } from "../engine/observation.ts";
import { amountOf, Observer } from "../engine/observe/observer.ts";
import type { Policy } from "../engine/policy.ts";
import { Forecast, outputCapOf, reservationOf, type InputSizes } from "../engine/supervisor/forecast.ts";
import type { ToolRules } from "../engine/tool-rules.ts";
import { wasGuarded, type EventOf, type RunEvent } from "../run/events.ts";
import type { JsonObject } from "../run/json.ts";
import { ImpliedPrice } from "../run/prices/implied-price.ts";
import type { GuardVerdict } from "../run/values.ts";

export interface Moment {
  /** The position of its event in the run. */
  index: number;
  seen: Observation;
  /** What the guards did about it at the time. */
  verdicts: GuardVerdict[];
  /**
   * For a model request: the inputs needed to compute its reservation under another policy, and its output cap if it
   * had one.
   */
  sizes?: InputSizes & { outputTokens: number | null; dearestUsd: number | null };
}

/** Its moments are JSON, so that a record can be read from storage without building them. */
export interface StoredRecording extends Pick<
  Recording,
  "stop" | "policies" | "statesLimits" | "firstFaultAt"
> {
  moments: string;
  priceSums: ImpliedPrice["sums"];
}

/** A run as the guards see it, up to its stop, without its text. It is observed once, and replayed under any policy. */
export class Recording {
  readonly moments: Moment[] = [];
  /** The stop that ended it. */
  stop: GuardVerdict | undefined;
  /** The policies that steered it, as far as it records them. */
  readonly policies: JsonObject[] = [];
  /** Its system prompt tells the model of its limits. */
  statesLimits = false;
  /** The position of the first event that shows a call failing. */
  firstFaultAt = Infinity;
  readonly price = new ImpliedPrice();
  #reserved: { maxOutputTokens: number; observations: Observation[] } | undefined;

  static of(events: readonly RunEvent[], kinds: ToolRules): Recording {
    const recorder = new Recorder(kinds);
    for (const event of events) recorder.add(event);
    return recorder.recording;
  }

  static fromStored({ moments, priceSums, ...rest }: StoredRecording): Recording {
    const recording = Object.assign(new Recording(), rest, { moments: JSON.parse(moments) as Moment[] });
    Object.assign(recording.price.sums, priceSums);
    return recording;
  }

  toStored(): StoredRecording {
    const { moments, stop, policies, statesLimits, firstFaultAt, price } = this;
    return {
      moments: JSON.stringify(moments),
      priceSums: price.sums,
      stop,
      policies,
      statesLimits,
      firstFaultAt,
    };
  }

  /** One for each moment, with each request reserved as a live guard under this policy would reserve it. */
  observationsUnder(policy: Policy): readonly Observation[] {
    const known = this.#reserved;
    if (
      known?.maxOutputTokens === policy.maxOutputTokens &&
      known.observations.length === this.moments.length
    )
      return known.observations;

    const price = this.price.best();
    const observations = this.moments.map(({ seen, sizes }) => {
      if (seen.type !== "request" || !sizes) return seen;
      const outputTokens = outputCapOf(policy, seen.contextWindowTokens, sizes.next);
      if (outputTokens === sizes.outputTokens) return seen;
      const reserve = (input: number) =>
        amountOf(reservationOf(input, outputTokens, price, sizes.dearestUsd));
      return { ...seen, reserved: reserve(sizes.next), keptBack: reserve(sizes.forcedAnswer) };
    });
    this.#reserved = { maxOutputTokens: policy.maxOutputTokens, observations };
    return observations;
  }
}

/** Makes a recording, one event at a time. */
export class Recorder {
  readonly recording = new Recording();
  readonly #observer: Observer;
  /** By lane: a sub-agent has a prompt of its own. Its events wait until a request needs their size. */
  readonly #prompts = new Map<string | undefined, { forecast: Forecast; unread: RunEvent[] }>();
  #dearestUsd: number | null = null;
  #length = 0;

  constructor(kinds: ToolRules) {
    this.#observer = new Observer(kinds);
  }

  add(event: RunEvent): Observation | undefined {
    const { recording } = this;
    const index = this.#length++;
    if (event.type === "guard-fired" && !event.verdict.isObserved) {
      recording.moments.at(-1)?.verdicts.push(event.verdict);
      // A sub-agent that is stopped gives its answer to its parent, which goes on.
      if (event.verdict.action === "stop" && event.lane === undefined) recording.stop ??= event.verdict;
    }
    // The forced answer is a consequence of that stop, and no part of the work that another policy would judge.
    if (recording.stop) return undefined;

    const seen = this.#observer.observe(event);
    const sizes = event.type === "model-requested" ? this.#sizesOf(event) : undefined;
    if (seen) recording.moments.push({ index, seen, verdicts: [], sizes });
    this.#note(event, index);
    return seen;
  }

  #note(event: RunEvent, index: number): void {
    const { recording } = this;
    this.#promptOf(event).unread.push(event);
    if (isFault(event)) recording.firstFaultAt = Math.min(recording.firstFaultAt, index);
    if (event.type === "leg-started") {
      if (event.policy && !event.isObserved) recording.policies.push(event.policy);
      recording.statesLimits ||= statesLimits(event.system);
    }
    if (event.type === "model-replied" && event.charge.costUsd !== null) {
      recording.price.add(event.charge.usage, event.charge.costUsd);
      this.#dearestUsd = Math.max(this.#dearestUsd ?? 0, event.charge.costUsd);
    }
  }

  #sizesOf(request: EventOf<"model-requested">): Moment["sizes"] {
    const { reserved, keptBack } = request;
    const dearestUsd = this.#dearestUsd;
    // The proxy reserves the client's own cap, whatever the policy.
    if (request.isRelayed) return undefined;
    if (reserved.usage && keptBack.usage && wasGuarded(request)) {
      const { inputTokens: next, outputTokens } = reserved.usage;
      return { next, forcedAnswer: keptBack.usage.inputTokens, outputTokens, dearestUsd };
    }
    // A trace with neither tokens nor costs can test no budget.
    if (!reserved.usage && reserved.costUsd === null) return undefined;
    if (request.facts) return { outputTokens: null, dearestUsd, ...request.facts };
    const { forecast, unread } = this.#promptOf(request);
    for (const event of unread.splice(0)) forecast.add(event);
    return { outputTokens: null, dearestUsd, ...forecast.sizesOf(request) };
  }

  #promptOf({ lane }: RunEvent) {
    const prompt = this.#prompts.get(lane) ?? { forecast: new Forecast(), unread: [] };
    this.#prompts.set(lane, prompt);
    return prompt;
  }
}

/** Stands in for a `Recorder` where the run's recording is already made. It must be given the same events. */
export class Playback {
  readonly recording: Recording;
  #length = 0;
  #played = 0;

  constructor(recording: Recording) {
    this.recording = recording;
  }

  add(): Observation | undefined {
    const index = this.#length++;
    const moment = this.recording.moments[this.#played];
    if (moment?.index !== index) return undefined;
    this.#played += 1;
    return moment.seen;
  }
}

function isFault(event: RunEvent): boolean {
  if (event.type === "tool-returned") return event.status === "error" || event.status === "in-doubt";
  return event.type === "model-failed" || event.type === "tool-retried" || event.type === "tool-reconciled";
}
