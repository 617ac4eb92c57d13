import { Meter } from "../engine/budgets/meter.ts";
import type { CallSeen, Observation, ResultSeen } from "../engine/observation.ts";
import { rewordingOf } from "../engine/patterns/similar.ts";
import { textLoop } from "../engine/patterns/text-loop.ts";
import type { Policy } from "../engine/policy.ts";
import { DEFAULTS } from "../engine/presets.ts";
import type { EventOf, RunEvent } from "../run/events.ts";
import { callsIn, Pairing, type Paired, type PairedCall, type PairedModelCall } from "../run/pairing.ts";
import { addToTotals, NO_TOTALS, type Totals } from "../run/totals.ts";
import type { Charge, GuardVerdict } from "../run/values.ts";
import { Playback, Recorder, type Recording } from "./recording.ts";

interface Placed {
  /** The position in the run of the event that opens the entry. */
  index: number;
  /** What the run had cost by the end of the entry. */
  spentUsd: number | null;
  verdicts: GuardVerdict[];
}

export interface ModelEntry extends Placed, PairedModelCall {
  /** `textLoop` stopped the run for this reply, or would have, so it is no answer. */
  isTextLoop?: boolean;
  /** It goes over the same words, or only says again what the last answer said, whatever the policy does about it. */
  repeatsText?: boolean;
}

export interface CallEntry extends Placed, PairedCall {
  /** The earlier call that it repeats or rewords. */
  echo: { of: number; how: "same" | "reworded" } | null;
  /** It is the only call of its step, which then has no row of its own. */
  sharesRow: boolean;
  /** It sends what an earlier call sent, or may have sent. Its fresh receipt is no progress. */
  sendsAgain: boolean;
  seen?: ResultSeen;
}

export interface StopEntry extends Placed {
  type: "stop";
}

export interface NoteEntry extends Placed {
  type: "note";
  event: EventOf<"leg-started" | "user-said" | "tools-skipped" | "compacted">;
}

export type Entry = ModelEntry | CallEntry | StopEntry | NoteEntry;

/** The part of a run from one person's message to the next. */
export interface Turn {
  modelCalls: ModelEntry[];
  calls: CallEntry[];
  totals: Totals;
}

interface Options {
  showsTask?: boolean;
  /** A recording of the same events, if there is one. It saves observing them again. */
  recording?: Recording;
}

/** A run as people read it. It is a fold, so a live run pays for each event once. */
export class Timeline {
  readonly entries: Entry[] = [];
  readonly calls: CallEntry[] = [];
  readonly modelCalls: ModelEntry[] = [];
  readonly recording: Recording;
  /** What the limits count, which a user's message starts afresh. */
  readonly meter = new Meter();
  #turn = newTurn();
  readonly turns = [this.#turn];
  totals: Totals = NO_TOTALS;
  /** The number of events taken in. */
  length = 0;
  readonly #recorder: Pick<Recorder, "add" | "recording">;
  readonly #threshold: number;
  readonly #repeatsInReply: number;
  readonly #showsTask: boolean;
  readonly #pairing = new Pairing();

  /** Repeats are marked whatever the policy does about them, so that an unguarded loop has its shape too. */
  constructor(policy: Policy, { showsTask = false, recording }: Options = {}) {
    this.#showsTask = showsTask;
    this.#recorder = recording ? new Playback(recording) : new Recorder(policy);
    this.recording = this.#recorder.recording;
    this.#threshold = (policy.similar || DEFAULTS.similar).threshold;
    this.#repeatsInReply = (policy.textLoop || DEFAULTS.textLoop).inReply;
  }

  /** Takes in the events that it has not seen yet. */
  catchUp(events: readonly RunEvent[], most = Infinity): this {
    for (const event of events.slice(this.length, this.length + most)) {
      this.totals = addToTotals(this.totals, event);
      const seen = this.#recorder.add(event);
      if (seen?.type === "turn" && this.entries.length > 0) this.turns.push((this.#turn = newTurn()));
      this.#turn.totals = addToTotals(this.#turn.totals, event);
      if (seen) this.meter.add(seen);
      else this.meter.advanceTo(event.atMs);
      this.#add(event, this.#pairing.add(event), seen);
      this.length += 1;
    }
    return this;
  }

  /** The reservation of the model call in flight. */
  get reserved(): Charge | null {
    const last = this.entries.at(-1);
    return last?.type === "model" && !last.outcome ? last.request.reserved : null;
  }

  /** A paired call becomes its entry, so the entry gains its outcome or result as the pairing goes on. */
  #add(event: RunEvent, paired: Paired | undefined, seen: Observation | undefined): void {
    const placed: Placed = { index: this.length, spentUsd: this.totals.costUsd, verdicts: [] };
    switch (event.type) {
      case "leg-started":
      case "user-said":
      case "tools-skipped":
      case "compacted":
        if (!this.#isOpening(event) && !this.#isAside(event)) {
          this.entries.push({ type: "note", event, ...placed });
        }
        break;
      case "model-requested":
        if (paired?.type === "model") this.#addModelCall(Object.assign(paired, placed));
        break;
      case "model-replied":
      case "model-failed":
        if (paired)
          Object.assign(paired, { spentUsd: placed.spentUsd, repeatsText: this.#repeatsText(seen) });
        break;
      case "tool-requested": {
        const echo = seen?.type === "call" ? this.#echoOf(seen) : null;
        const sendsAgain = seen?.type === "call" && this.#sendsAgain(seen);
        if (paired?.type === "call")
          this.#addCall(Object.assign(paired, placed, { echo, sendsAgain, sharesRow: false }));
        break;
      }
      case "tool-returned":
        if (paired && seen?.type === "result") Object.assign(paired, { seen });
        break;
      case "guard-fired":
        if (event.verdict.action === "stop") this.#addStop(event.verdict, placed);
        else this.#judgedEntry(paired)?.verdicts.push(event.verdict);
        break;
      case "run-ended":
        if (this.#takeRequestInFlight()) this.modelCalls.pop();
        break;
      case "tool-retried":
      case "tool-reconciled":
      case "answer-checked":
      case "measured":
    }
  }

  /** A scenario's task and prompt are on screen already. An imported run's task is not. */
  #isOpening(event: RunEvent): boolean {
    return this.entries.length === 0 && !(event.type === "user-said" && this.#showsTask);
  }

  /**
   * A message that the loop injected gets no row. The exception is one that sends the model back after an answer and
   * is not a guard's, such as a hook's.
   */
  #isAside(event: RunEvent): boolean {
    if (event.type !== "user-said" || !event.injected) return false;
    const last = this.entries.at(-1);
    const followsAnswer = last?.type === "model" && !isReflection(last) && callsIn(last) === 0;
    return !followsAnswer || last.verdicts.some(({ told }) => told && event.text.includes(told));
  }

  #addModelCall(entry: ModelEntry): void {
    this.modelCalls.push(entry);
    this.#turn.modelCalls.push(entry);
    this.entries.push(entry);
  }

  #addCall(entry: CallEntry): void {
    const step = this.modelCalls.at(-1);
    const previous = this.calls.at(-1);
    if (step && step === entry.step) {
      entry.sharesRow = this.entries.at(-1) === step && callsIn(step) === 1;
      if (entry.sharesRow) this.entries.pop();
      // A reply that does not list its calls seems to have only one, until a second joins it.
      if (previous?.sharesRow && previous.step === step) {
        previous.sharesRow = false;
        this.entries.splice(this.entries.lastIndexOf(previous), 0, step);
      }
    }
    this.calls.push(entry);
    this.#turn.calls.push(entry);
    this.entries.push(entry);
  }

  /** Where calls overlap, the call that a verdict judges need not be the last. */
  #judgedEntry(paired: Paired | undefined): Entry | undefined {
    return this.entries.findLast((entry) =>
      paired?.type === "call" ? entry === paired : entry.type !== "stop",
    );
  }

  /** A stop keeps a request from going out, unless it is only observed. */
  #addStop(verdict: GuardVerdict, placed: Placed): void {
    const request = this.#takeRequestInFlight();
    const reply = this.modelCalls.at(-1);
    if (reply && verdict.guard === textLoop.name) reply.isTextLoop = true;
    if (this.entries.at(-1)?.type !== "stop") this.entries.push({ type: "stop", ...placed });
    this.entries.at(-1)?.verdicts.push(verdict);
    if (request && verdict.isObserved) this.entries.push(request);
    else if (request) this.modelCalls.pop();
  }

  #takeRequestInFlight(): Entry | undefined {
    return this.reserved ? this.entries.pop() : undefined;
  }

  #repeatsText(seen: Observation | undefined): boolean {
    if (seen?.type !== "charge" || !seen.reply) return false;
    const areAnswers = () =>
      [-2, -1]
        .map((place) => this.modelCalls.at(place))
        .every((one) => one && !isReflection(one) && callsIn(one) === 0);
    return seen.reply.repeats >= this.#repeatsInReply || (seen.reply.isStale && areAnswers());
  }

  #sendsAgain({ kind, repeat, alreadySent }: CallSeen): boolean {
    const isInDoubt = repeat !== null && this.calls[repeat.last - 1]?.result?.status === "in-doubt";
    return alreadySent !== null || (kind === "send" && isInDoubt);
  }

  #echoOf({ repeat, resembles }: CallSeen): CallEntry["echo"] {
    if (repeat) {
      const first = this.calls[repeat.first - 1]?.echo;
      return first?.how === "reworded" ? first : { of: repeat.first, how: "same" };
    }
    const reworded = rewordingOf(resembles, this.#threshold);
    return reworded ? { of: reworded.call, how: "reworded" } : null;
  }
}

function newTurn(): Turn {
  return { modelCalls: [], calls: [], totals: NO_TOTALS };
}

/** The call brought the run nothing, unlike a poll that waits or a retest after an edit. */
export function isWasted({ echo, result, seen, sendsAgain }: CallEntry): boolean {
  return result?.status === "refused" ? echo !== null : sendsAgain || seen?.gain === "nothing";
}

export function isReflection(entry: Entry): boolean {
  return entry.type === "model" && entry.request.purpose === "reflection";
}

/** The model call whose cost and tokens an entry's row shows. */
export function modelCallOf(entry: Entry): PairedModelCall | undefined {
  if (entry.type === "model") return entry;
  return entry.type === "call" && entry.sharesRow ? entry.step : undefined;
}
