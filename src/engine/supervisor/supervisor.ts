import { stringify } from "safe-stable-stringify";
import { eventsOf, type EventDraft, type EventOf, type RunEvent } from "../../run/events.ts";
import type { Price } from "../../run/prices/price.ts";
import { tokensOf } from "../../run/totals.ts";
import type { Asking } from "../../run/transcript.ts";
import type { BudgetLeft, Charge, CheckResult, GuardVerdict, Reservation, Usage } from "../../run/values.ts";
import { dailyAllows } from "../budgets/daily.ts";
import { fuse } from "../budgets/last-resorts.ts";
import { own, type OwnGuard } from "../checks/own.ts";
import { Judge } from "../judge.ts";
import type { Observation } from "../observation.ts";
import { Observer } from "../observe/observer.ts";
import type { Policy } from "../policy.ts";
import { withholds } from "../verdict.ts";
import { cutOffUsage, Forecast, outputCapOf, reservationOf } from "./forecast.ts";
import { ANSWER_NOW, forcedAnswerText, GO_ON, REFLECT } from "./instructions.ts";
import type { Claim, Ledger } from "./ledger.ts";
import { OpenCalls, type ToolResult } from "./open-calls.ts";
import { ReplyStream } from "./reply-stream.ts";
import { RunState } from "./run-state.ts";

export interface SupervisorSetup {
  policy: Policy;
  clock: { nowMs(): number };
  /** In `observe` mode, verdicts are recorded but everything is allowed. */
  mode?: "enforce" | "observe";
  /** Where calls to a billed model are counted. */
  ledger?: Ledger;
  /** The daily budget as it is now, where it can change during the run. */
  dailyUsd?: () => number;
  ownGuard?: OwnGuard;
  /** Called with each new event. */
  onEvent?: (event: RunEvent) => void;
  /**
   * The events of a run to continue. They count towards every limit, but stop the run only if they already record a
   * stop.
   */
  from?: readonly RunEvent[];
  /** The driver builds each prompt from the events. */
  ownsPrompt?: boolean;
}

/** A model call that has been sized, and not yet put to the guards. */
export interface PlannedCall {
  asking: Asking;
  reserved: Reservation;
  keptBack: Reservation;
  claim?: Claim;
  /** The daily budget that the claim was held to. */
  dailyUsd?: number;
}

type Fields<Type extends RunEvent["type"]> = Omit<EventDraft<EventOf<Type>>, "type">;

export type ModelOutcome =
  | (Pick<Fields<"model-replied">, "text" | "calls" | "native" | "cutShort"> & {
      type: "reply";
      usage: Usage | null;
      costUsd?: number | null;
    })
  | {
      type: "fault";
      message: string;
      text?: string;
      mayBeBilled: boolean;
      usage?: Usage;
      estimated?: boolean;
    };

/**
 * Guards one run in progress. Its driver asks before each model call and tool call, makes the call, and reports
 * back. Every event goes through `record`, so the guards see all that is recorded, and only that.
 */
export class Supervisor {
  readonly policy: Policy;
  readonly isObserving: boolean;
  readonly events: RunEvent[] = [];
  readonly state = new RunState();
  readonly calls = new OpenCalls();
  /** The current model's price. Without one, each reply must report its own cost. */
  price: Price | undefined;
  /** Set by a driver that passes on a client's request, with that request's cap on its reply, if it has one. */
  relayed:
    | (Pick<Fields<"model-requested">, "spentElsewhere" | "lostCalls"> & { outputTokens?: number })
    | undefined;
  /** How many times the task was handed down to reach the agent now at work. */
  depth: number;
  readonly #setup: SupervisorSetup;
  readonly #observer: Observer;
  readonly #judge: Judge;
  readonly #forecast: Forecast;
  #agent: string;
  #claim: Claim | undefined;
  /** Watches the reply in flight, if `textLoop` may cut it off. */
  #stream: ReplyStream | undefined;

  constructor(setup: SupervisorSetup) {
    const { policy, from = [] } = setup;
    this.#setup = setup;
    this.policy = policy;
    this.isObserving = setup.mode === "observe";
    this.#observer = new Observer(policy);
    this.#judge = new Judge(policy);
    this.#forecast = new Forecast(setup);
    this.#agent = from.at(-1)?.agent ?? "agent";
    this.depth = from.at(-1)?.depth ?? 0;

    for (const event of from) this.#recall(event);
    const stops = eventsOf(from, "guard-fired").filter(({ verdict }) => verdict.action === "stop");
    this.#judge.stop = this.stop ?? (this.isObserving ? stops[0]?.verdict : undefined);
  }

  /** The verdict that stopped the run. It is final. */
  get stop(): GuardVerdict | undefined {
    return this.state.stop;
  }

  /** The verdict that would have stopped a run that is only observed. */
  get wouldStop(): GuardVerdict | undefined {
    return this.stop ? undefined : this.#judge.stop;
  }

  get left(): BudgetLeft {
    return this.leftAt(this.#setup.clock.nowMs());
  }

  leftAt(nowMs: number): BudgetLeft {
    return this.#judge.meter.left(this.policy, nowMs);
  }

  /** Appends an event and judges it. Returns the verdicts to act on, which is none in `observe` mode. */
  record(draft: EventDraft): GuardVerdict[] {
    const from = this.events.length;
    const seen = this.#observe(this.#append(draft));
    const verdicts = seen ? this.#judge.decide(seen) : [];
    if (seen?.type === "call" && !withholds(verdicts)) {
      const found = this.#setup.ownGuard?.(this.events);
      if (found) verdicts.push({ guard: own.key, toolCall: seen.call, ...found });
    }
    for (const verdict of verdicts)
      this.#append({
        type: "guard-fired",
        verdict: this.isObserving ? { ...verdict, isObserved: true } : verdict,
      });
    // A listener may save the run, so it is called only after the event's verdicts have been appended too.
    for (const event of this.events.slice(from)) this.#setup.onEvent?.(event);
    return this.isObserving ? [] : verdicts;
  }

  /** Starts the run, or carries it on with another agent, prompt or model. History, counters and budgets carry on. */
  startLeg(agent: string, leg: Omit<Fields<"leg-started">, "leg" | "parentLeg">): void {
    const parentLeg = this.state.leg?.leg ?? null;
    const policy = this.hasNewPolicy && { policy: this.policy };
    const mode = this.isObserving && { isObserved: true };
    this.#agent = agent;
    this.record({ type: "leg-started", leg: (parentLeg ?? 0) + 1, parentLeg, ...leg, ...policy, ...mode });
  }

  /** The events do not yet say that this policy guards the run, in this mode. */
  get hasNewPolicy(): boolean {
    const { policy, leg } = this.state;
    return stringify(policy) !== stringify(this.policy) || (leg?.isObserved ?? false) !== this.isObserving;
  }

  /** Records words that the driver puts in the user's role. */
  tell(text: string): string {
    this.record({ type: "user-said", text, injected: true });
    return text;
  }

  /** Ends a step. Returns any pending warning and records it as sent, so the driver must pass it to the model. */
  endStep(): string | undefined {
    this.recordSkipped();
    const { warning } = this.state;
    return warning === undefined || this.stop ? undefined : this.tell(warning);
  }

  /** Call once every running call has its result. */
  recordSkipped(): void {
    for (const draft of this.calls.held) this.record(draft);
  }

  /** What to ask of the model after a step, where a reflection is due. */
  get reflection(): Asking | undefined {
    const isDue = !this.isObserving && this.#judge.meter.isReflectionDue(this.policy);
    return isDue ? { purpose: "reflection", instruction: REFLECT } : undefined;
  }

  /** Gives the words that send the model back to work, unless its reflection said that it can answer. */
  endReflection(): string | undefined {
    return this.state.isReady || this.stop ? undefined : this.tell(GO_ON);
  }

  /** What to ask of the model where no reflection is due. */
  get step(): Asking {
    return this.state.isReady ? { purpose: "answer", instruction: ANSWER_NOW } : { purpose: "step" };
  }

  /** `inputTokens` is the prompt's size, where the driver knows it better than the events do. */
  plan(asking: Asking, inputTokens?: number): PlannedCall {
    const { next, forcedAnswer } = this.#forecast.sizesOf(asking, inputTokens);
    const outputTokens =
      this.relayed?.outputTokens ??
      outputCapOf(this.policy, this.state.leg?.model.contextWindowTokens ?? null, next);
    const reserve = (input: number) => reservationOf(input, outputTokens, this.price, this.state.dearestUsd);
    return { asking, reserved: reserve(next), keptBack: reserve(forcedAnswer) };
  }

  /** The one last call after a stop, where one is due and every budget has room for it. */
  planForcedAnswer(shortened?: Asking["shortened"], inputTokens?: number): PlannedCall | undefined {
    const asking = this.state.hasTriedForcedAnswer ? undefined : this.forcedAnswer;
    const planned = asking && this.plan({ ...asking, ...(shortened && { shortened }) }, inputTokens);
    return planned && this.hasRoomFor(planned) ? planned : undefined;
  }

  /** What to ask of the model after a stop, where the stop and the policy call for an answer. */
  get forcedAnswer(): Asking | undefined {
    const { stop } = this;
    if (
      !stop ||
      stop.reason === "blocked" ||
      stop.reason === "failed" ||
      stop.guard === fuse.key ||
      !this.policy.forcedAnswer
    )
      return undefined;
    return { purpose: "forced-answer", instruction: forcedAnswerText(stop.evidence.sentence) };
  }

  /** Whether every budget has room for a forced answer, which no guard judges. */
  hasRoomFor(planned: PlannedCall): boolean {
    const { policy, state, left } = this;
    const { usage, costUsd } = planned.reserved;
    const [{ todayUsd }, dailyUsd] = [state, this.#setup.dailyUsd?.()];
    const roomOf = (budget: Policy["cost" | "tokens"], room: number | null) =>
      (budget && budget.check === "before" ? room : null) ?? Infinity;
    return (
      (left.ms ?? Infinity) > 0 &&
      (costUsd ?? 0) <= roomOf(policy.cost, left.costUsd) &&
      tokensOf(usage) <= roomOf(policy.tokens, left.tokens) &&
      tokensOf(usage) <= (state.leg?.model.contextWindowTokens ?? Infinity) &&
      (todayUsd === undefined || dailyAllows(policy, { todayUsd, dailyUsd }, costUsd, null))
    );
  }

  /** Claims a billed call's reservation from today's budget. It throws where the ledger does. */
  async claim(planned: PlannedCall): Promise<PlannedCall> {
    const { asking, reserved, keptBack } = planned;
    const isForced = asking.purpose === "forced-answer";
    if (!this.state.leg?.model.billed || (this.stop && !isForced)) return planned;
    const dailyUsd = this.#setup.dailyUsd?.();
    const allows = (todayUsd: number) =>
      this.isObserving ||
      dailyAllows(this.policy, { todayUsd, dailyUsd }, reserved.costUsd, isForced ? null : keptBack.costUsd);
    return { ...planned, dailyUsd, claim: await this.#setup.ledger?.claim(reserved.costUsd ?? 0, allows) };
  }

  /** Returns whether the model call may be made. If it may, call `report` afterwards. Call `settle` in either case. */
  request({ asking, reserved, keptBack, claim, dailyUsd }: PlannedCall, waitMs = 0): boolean {
    const isForced = asking.purpose === "forced-answer";
    if (isForced ? claim?.granted === false : this.stop) return false;
    const retry = isForced ? 0 : this.state.failedTries;
    const today = claim && { todayUsd: claim.todayUsd, ...(dailyUsd !== undefined && { dailyUsd }) };
    const { spentElsewhere, lostCalls } = this.relayed ?? {};
    const relayed = this.relayed && {
      isRelayed: true,
      ...(spentElsewhere && { spentElsewhere }),
      ...(lostCalls && { lostCalls }),
    };
    this.#claim = claim;
    this.record({
      type: "model-requested",
      ...asking,
      retry,
      waitMs,
      reserved,
      keptBack,
      ...today,
      ...relayed,
    });
    const { textLoop } = this.policy;
    this.#stream =
      textLoop && !this.isObserving && !this.stop ? new ReplyStream(textLoop.inReply) : undefined;
    return this.state.request !== undefined;
  }

  /** Whether to end the reply that is streaming in. Reporting this text then stops the run, as it would in a replay. */
  shouldCut(textSoFar: string): boolean {
    return this.#stream?.shouldCut(textSoFar) ?? false;
  }

  /** Records how the model call in flight ended. One that ran to its end and gave no usage is charged its reservation. */
  report(reported: ModelOutcome): Charge | null {
    if (!this.state.request) throw new Error("No model call is in flight.");
    const { purpose, reserved } = this.state.request;
    const cutAt = this.#stream?.cutAt;
    const outcome = cutAt === undefined ? reported : asCutOff(reported, cutAt);
    if (outcome.type === "fault") {
      const { message, text, usage, mayBeBilled, estimated = false } = outcome;
      const counted = usage && { usage, costUsd: this.price?.costUsd(usage) ?? null };
      const charge = counted ?? (mayBeBilled ? reserved : null);
      this.record({
        type: "model-failed",
        purpose,
        message,
        ...(text && { text }),
        charge,
        ...(counted && { estimated }),
      });
      return charge;
    }
    const { usage, costUsd, ...reply } = outcome;
    const used =
      usage ?? (reserved.usage && cutAt ? cutOffUsage(reserved.usage, reply.text) : reserved.usage);
    const charge = { usage: used, costUsd: costUsd ?? (used && this.price?.costUsd(used)) ?? null };
    this.record({ ...reply, type: "model-replied", purpose, charge, estimated: !usage });
    return charge;
  }

  /** Replaces the last claim with what its call cost. Where the cost is unknown, the claim stands. */
  async settle(charge: Charge | null): Promise<void> {
    const claim = this.#claim;
    this.#claim = undefined;
    if (claim?.granted && charge?.costUsd !== null) await claim.settle(charge?.costUsd ?? 0);
  }

  /**
   * Judges a tool call. Returns its number and, if it must not run, the `refusal` to use as its result. Pass `result`
   * for a call that has already run.
   */
  requestTool(toolCall: Omit<Fields<"tool-requested">, "call">, result?: ToolResult) {
    if (this.stop) return { call: this.calls.skip(), refusal: refusalOf([this.stop]) };
    const { call, refusal } = this.judgeTool(toolCall);
    const known = result ?? (refusal === null ? undefined : ({ status: "refused", text: refusal } as const));
    if (known) this.reportTool(call, known);
    return { call, refusal };
  }

  /** The first half of `requestTool`, for a driver that may let a refused call run. `reportTool` must follow. */
  judgeTool(toolCall: Omit<Fields<"tool-requested">, "call">) {
    const call = this.calls.next;
    const verdicts = this.record({ type: "tool-requested", call, ...toolCall });
    return { call, verdicts, refusal: withholds(verdicts) ? refusalOf(verdicts) : null };
  }

  /** Results may come in any order. */
  reportTool(call: number, result: ToolResult): void {
    this.calls.hold(call, result);
    for (let due; (due = this.calls.due);) this.record(due);
  }

  /** Judges an answer. If it is rejected and the run continues, returns the message for the model. */
  checkAnswer(check: CheckResult | null): string | undefined {
    const told = this.record({ type: "answer-checked", check }).find(
      ({ action }) => action === "reject",
    )?.told;
    return told && this.tell(told);
  }

  #recall(event: RunEvent): void {
    // A run saved during parallel calls may end with results that arrived early. Hold them again until the earlier
    // calls report.
    if (event.type === "tool-returned" && event.call !== this.calls.first)
      return this.calls.hold(event.call, { status: event.status, text: event.text });
    const seen = this.#observe(this.#keep(event));
    if (seen) this.#judge.recall(seen);
  }

  #observe(event: RunEvent): Observation | undefined {
    const seen = this.#observer.observe(event);
    if (seen?.type === "turn") this.state.startTurn();
    return seen;
  }

  #append(draft: EventDraft): RunEvent {
    const depth = this.depth > 0 && { depth: this.depth };
    return this.#keep({ atMs: this.#setup.clock.nowMs(), agent: this.#agent, ...depth, ...draft });
  }

  #keep(event: RunEvent): RunEvent {
    this.events.push(event);
    for (const fold of [this.state, this.calls, this.#forecast]) fold.add(event);
    return event;
  }
}

/** A driver that aborts a stream may be left with only an error, so the text that was judged is kept here. */
function asCutOff(outcome: ModelOutcome, text: string): ModelOutcome {
  if (outcome.type === "fault") return { type: "reply", text, calls: [], usage: null, cutShort: true };
  return { ...outcome, text: outcome.text || text, cutShort: true };
}

export function refusalOf(verdicts: GuardVerdict[]): string {
  const told = verdicts.find(({ action }) => action === "refuse")?.told;
  return told ?? `Not run. ${verdicts.find(({ action }) => action === "stop")?.evidence.sentence}`;
}
