import { Meter } from "../engine/budgets/meter.ts";
import { findGuard } from "../engine/guards.ts";
import { speakerOf } from "../engine/harness/read.ts";
import { guardLabel } from "../engine/names.ts";
import type { CallSeen, Observation, ReplySeen } from "../engine/observation.ts";
import { rewordingOf } from "../engine/patterns/similar.ts";
import { textLoop } from "../engine/patterns/text-loop.ts";
import { choiceOf } from "../engine/policy-file.ts";
import { DEFAULTS, type Policy } from "../engine/policy.ts";
import type { RunEvent } from "../run/events.ts";
import { callsIn, Pairing, type Paired } from "../run/pairing.ts";
import type { Run } from "../run/run.ts";
import { addToTotals, NO_TOTALS, type Totals } from "../run/totals.ts";
import type { Charge, GuardVerdict } from "../run/values.ts";
import {
  isReflection,
  type CallEntry,
  type Entry,
  type ModelEntry,
  type Placed,
  type View,
} from "./entries.ts";
import { callOf, LoopFinder, type Finding } from "./loops/finder.ts";
import { wasteOf, type RunWaste } from "./loops/waste.ts";
import { Playback, Recorder, type Recording } from "./recording.ts";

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
  readonly #showsTask: boolean;
  readonly #pairing = new Pairing();
  readonly #finder = new LoopFinder();
  /** By lane. */
  readonly #views = new Map<string | undefined, View>();
  #isGuarded = false;
  #isOver = false;
  #nowMs = 0;
  #found: { length: number; isOver: boolean; findings: Finding[]; waste: RunWaste } | undefined;

  /** Repeats are marked whatever the policy does about them, so that an unguarded loop has its shape too. */
  constructor(policy: Policy, { showsTask = false, recording }: Options = {}) {
    this.#showsTask = showsTask;
    this.#recorder = recording ? new Playback(recording) : new Recorder(policy);
    this.recording = this.#recorder.recording;
    this.#threshold = (policy.similar || DEFAULTS.similar).threshold;
  }

  /** By default the tools have the kinds that the run's own policy gave them. */
  static of(run: Run, policy = choiceOf(run).policy, options?: Options): Timeline {
    return new Timeline(policy, options).follow(run);
  }

  /** Catches up with a run, and notes whether it has ended. Only then is an unfinished wait a loop. */
  follow({ events, status }: Pick<Run, "events" | "status">): this {
    this.#isOver = status === "ended";
    return this.catchUp(events);
  }

  /** Takes in the events that it has not seen yet. */
  catchUp(events: readonly RunEvent[], most = Infinity): this {
    for (const event of events.slice(this.length, this.length + most)) {
      this.totals = addToTotals(this.totals, event);
      const seen = this.#recorder.add(event);
      if (seen?.type === "turn" && this.#hasBegun) this.turns.push((this.#turn = newTurn()));
      this.#turn.totals = addToTotals(this.#turn.totals, event);
      if (seen) this.meter.add(seen);
      else this.meter.advanceTo(event.atMs);
      const paired = this.#pairing.add(event);
      this.#add(event, paired, seen);
      this.#extend(paired as CallEntry | ModelEntry | undefined, event, seen);
      this.length += 1;
    }
    return this;
  }

  /** The run's loops so far, in order of their start, and what they wasted. */
  get loops(): { findings: Finding[]; waste: RunWaste } {
    const [length, isOver] = [this.length, this.#isOver];
    if (this.#found?.length === length && this.#found.isOver === isOver) return this.#found;
    const findings = this.#finder.findings(this.calls, isOver);
    const waste = wasteOf(findings, this.modelCalls, this.totals.elapsedMs > 0);
    this.#found = { length, isOver, findings, waste };
    return this.#found;
  }

  /** The loop that this stop ended, or would have. Budgets, reflection and the measure stop no loop in particular. */
  loopStoppedBy({ guard, toolCall, evidence }: GuardVerdict): Finding | undefined {
    if (!findGuard(guard)?.patterns) return undefined;
    // A stop that names no call is about replies.
    const [call = toolCall, type] = [evidence.calls.at(-1), evidence.calls.length > 0 ? "call" : "model"];
    return this.loops.findings.findLast(
      ({ opening, last, lastCall }) =>
        (opening.type === type || last.type === type) && callOf(opening) <= call && call <= lastCall,
    );
  }

  /** A stop is named after its loop, since several guards may limit one loop. */
  nameOfStop(verdict: GuardVerdict): string {
    return this.loopStoppedBy(verdict)?.pattern.label ?? guardLabel(verdict.guard);
  }

  /** The reservation of the model call in flight. */
  get reserved(): Charge | null {
    const last = this.entries.at(-1);
    return last?.type === "model" && !last.outcome ? last.request.reserved : null;
  }

  /** A side request, such as one for a title, may come before the task. */
  get #hasBegun(): boolean {
    return this.entries.some((entry) => !("request" in entry ? entry.request.lane : isLeg(entry)));
  }

  /** A paired call becomes its entry, so the entry gains its outcome or result as the pairing goes on. */
  #add(event: RunEvent, paired: Paired | undefined, seen: Observation | undefined): void {
    const { length: index, totals } = this;
    const view = this.#viewAt(event, seen);
    const placed: Placed = { index, lastIndex: index, ms: 0, spentUsd: totals.costUsd, verdicts: [], view };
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
        if (paired) Object.assign(paired, { spentUsd: placed.spentUsd, reply: replyIn(seen) });
        break;
      case "tool-requested": {
        const asked = seen?.type === "call" ? seen : undefined;
        const [echo, sendsAgain] = asked ? [this.#echoOf(asked), this.#sendsAgain(asked)] : [null, false];
        if (paired?.type === "call")
          this.#addCall(Object.assign(paired, placed, { asked, echo, sendsAgain, sharesRow: false }));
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
        this.#isOver = true;
        break;
      case "tool-retried":
      case "tool-reconciled":
      case "answer-checked":
      case "measured":
    }
  }

  /** The time up to an event goes to the call that the event belongs to. */
  #extend(entry: CallEntry | ModelEntry | undefined, event: RunEvent, seen: Observation | undefined): void {
    const ms = Math.max(0, event.atMs - this.#nowMs);
    this.#nowMs += ms;
    if (entry) entry.ms += ms;
    if (entry && event.type !== "guard-fired") entry.lastIndex = this.length;
    if (seen) this.#finder.add(seen, entry);
  }

  #viewAt(event: RunEvent, seen: Observation | undefined): View {
    let view = this.#views.get(event.lane) ?? {
      system: "",
      page: "",
      message: "",
      messages: 0,
      compactions: 0,
      lastCall: 0,
    };
    const { toolCall: lastCall } = this.meter;
    if (event.type === "leg-started") this.#isGuarded = Boolean(event.policy);
    if (event.type === "leg-started") view = { ...view, system: event.system };
    // What Loopscope itself tells the model is no cause of a loop.
    if (event.type === "user-said" && !(this.#isGuarded && this.#isAside(event)))
      view = { ...view, message: event.text, messages: view.messages + 1 };
    if (event.type === "compacted" || (event.type === "user-said" && speakerOf(event.text) === "summary"))
      view = { ...view, compactions: view.compactions + 1 };
    if (event.type === "tool-returned" && seen?.type === "result" && seen.signs.includes("page"))
      view = { ...view, page: event.text ?? "" };
    if (view.lastCall !== lastCall) view = { ...view, lastCall };
    this.#views.set(event.lane, view);
    return view;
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
    if (reply && verdict.guard === textLoop.key) reply.isTextLoop = true;
    if (this.entries.at(-1)?.type !== "stop")
      this.entries.push({ type: "stop", name: () => this.nameOfStop(verdict), ...placed });
    this.#finder.noteStop(verdict);
    this.entries.at(-1)?.verdicts.push(verdict);
    if (request && verdict.isObserved) this.entries.push(request);
    else if (request) this.modelCalls.pop();
  }

  #takeRequestInFlight(): Entry | undefined {
    return this.reserved ? this.entries.pop() : undefined;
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

function isLeg(entry: Entry): boolean {
  return entry.type === "note" && entry.event.type === "leg-started";
}

function replyIn(seen: Observation | undefined): ReplySeen | undefined {
  return (seen?.type === "charge" && seen.reply) || undefined;
}

function newTurn(): Turn {
  return { modelCalls: [], calls: [], totals: NO_TOTALS };
}
