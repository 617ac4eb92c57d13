import { guardLabel } from "../../engine/names.ts";
import { promptTokens } from "../../engine/supervisor/forecast.ts";
import type { ModelOutcome, Supervisor } from "../../engine/supervisor/supervisor.ts";
import { isMainAgent } from "../../formats/conversations/hints.ts";
import type { Marks } from "../../formats/conversations/marks.ts";
import { isRetryOf, positionAfter } from "../../formats/conversations/match.ts";
import { stringOf } from "../../formats/import/fields.ts";
import type { TracedCall } from "../../formats/import/move.ts";
import type { EventDraft } from "../../run/events.ts";
import { asText, type JsonObject } from "../../run/json.ts";
import { estimateTextTokens } from "../../run/prices/tokens.ts";
import { plainEvidence } from "../../run/run.ts";
import type { Asking } from "../../run/transcript.ts";
import { toolCallOf, type Answer, type Charge } from "../../run/values.ts";
import { formatCount, messageOf } from "../../run/words.ts";
import type { ProxySetup } from "../ports.ts";
import { BUDGET } from "./budget.ts";
import { sizeCall, type SizedCall } from "./call-sizer.ts";
import type { ClientRequest } from "./client-request.ts";
import { judgeCalls, NEVER_DELIVERED, resultOf, type Judged } from "./judge-calls.ts";
import { startLeg } from "./leg.ts";
import { liftsStop } from "./lifting.ts";
import { Memos, NO_EDITS, type Edits, type Memo, type OpenCall } from "./memo.ts";
import { News } from "./news.ts";
import { addNotes, placeFor } from "./notes.ts";
import { isAnswerTool } from "./output-tool.ts";
import { priceOf } from "./pricing.ts";
import type { WireReply } from "./reply.ts";
import { placeOf, type ProxyStop, type RunLog } from "./run-log.ts";
import { GIVE_A_PRICE } from "./uncounted.ts";
import { needsRepair, repaired, withRewrite, type Rewrite } from "./wires/responses-repairs.ts";
import { RESPONSES } from "./wires/responses.ts";
import { repairedThread, withThreadRewrite } from "./wires/thread-repairs.ts";

const STOPPED_BY_HAND: ProxyStop = {
  reason: "cancelled",
  guard: null,
  evidence: plainEvidence("It was stopped by hand."),
};
const ANSWERED: ProxyStop = {
  reason: "completed",
  guard: null,
  evidence: plainEvidence("The model had answered when the run was stopped by hand."),
};

/** One conversation that passes through the proxy. It drives the supervisor with what each request and reply shows. */
export class WatchedRun {
  readonly log: RunLog;
  readonly memo: Memo;
  edits: Edits;
  /** How often a message after its stop has been answered in words. */
  timesTold = 0;
  readonly #setup: ProxySetup;
  readonly #memos: Memos;
  readonly #news = new News();
  #storedEdits: Edits;
  /** The prompt's size, for when the events cannot tell it: at the start, and after a compaction. */
  #inputTokens: number | undefined;
  #waitedMs = 0;
  #sized: SizedCall | undefined;

  constructor(setup: ProxySetup, log: RunLog, memo: Memo, edits = NO_EDITS) {
    this.#setup = setup;
    this.#memos = new Memos(setup);
    this.log = log;
    this.memo = memo;
    this.edits = this.#storedEdits = edits;
  }

  /** Records what is new in a request. Gives `false` where it lifts a stop, and so belongs to a new run. */
  hear(asked: ClientRequest): boolean {
    const { log } = this;
    const isRetry = isRetryOf(this.memo, asked.marks);
    this.#wake(asked.marks, isRetry);
    const news = log.hasEnded ? [] : this.#takeResults(asked, isRetry);
    if (log.lane !== undefined && log.run.ending) log.end(log.run.ending);
    if (log.stop && liftsStop(asked, log, this.memo, this.#setup.budget)) {
      this.#retire();
      return false;
    }
    const lostCalls = this.#noteRequest(asked.marks, isRetry);
    if (!log.hasEnded) this.#prepareStep(asked, news, lostCalls);
    return true;
  }

  /** The request with the run's notes and repairs, or nothing where it goes out as it came. */
  edited(asked: ClientRequest): JsonObject | undefined {
    const { notes, repairs } = this.edits;
    if (this.log.supervisor.isObserving || (notes.length === 0 && !needsRepair(repairs))) return undefined;
    const request = asked.editable();
    addNotes(asked.wire.slotsOf(request), notes);
    return "input" in request ? repaired(request, repairs) : repairedThread(request, repairs);
  }

  /** The cap that the call in flight has in place of its client's. */
  get cap(): SizedCall["cap"] {
    return this.#sized?.cap;
  }

  /** Whether the next step may go out. If so, `judge` or `fail` follows. */
  async beginStep(asked: ClientRequest, signal: AbortSignal): Promise<boolean> {
    const { supervisor, stop } = this.log;
    if (stop) return false;
    if (await this.#begin(asked, supervisor.step, signal)) return true;
    const { budget } = this.#setup;
    if (budget && !this.log.stop && !signal.aborted)
      this.#endAtBudget(BUDGET, `${budget.sentence}, which leaves too little for the next call.`);
    return false;
  }

  /** Gives the instruction where a forced answer is due and fits. Then `takeAnswer` or `fail` follows. */
  async beginForcedAnswer(asked: ClientRequest, signal: AbortSignal): Promise<string | undefined> {
    const asking = this.log.hasEnded ? undefined : this.log.supervisor.forcedAnswer;
    return asking && (await this.#begin(asked, asking, signal)) ? asking.instruction : undefined;
  }

  /** The reply ran into a cap that the proxy gave it, so the budget has run out. */
  takeCapped(asked: ClientRequest, reply: WireReply, { tokens, guard }: NonNullable<SizedCall["cap"]>): void {
    this.#report({ ...outcomeOf(asked, reply), calls: [] });
    const whose = guard === BUDGET ? "--budget" : `the ${guardLabel(guard).toLowerCase()}`;
    const answer = reply.text.trim()
      ? ({ kind: "partial", text: reply.text, checked: false } as const)
      : undefined;
    this.#endAtBudget(
      guard,
      `The reply was cut off at ${formatCount(tokens)} tokens, the cap that it was given under ${whose}.`,
      answer,
    );
  }

  judge(asked: ClientRequest, reply: WireReply): Judged {
    const { supervisor } = this.log;
    if (reply.isCompacted) supervisor.record({ type: "compacted" });
    this.#report(outcomeOf(asked, reply));
    supervisor.calls.followOn(this.log.run.lastCall);
    const judged = judgeCalls(supervisor, reply);
    // The next lane to be answered numbers its calls after these.
    if (asked.marks.hints.session) this.log.save();
    return judged;
  }

  /** The reply was ended at this text, which stops the run. The upstream never got to report its usage. */
  takeCut(text: string): void {
    this.#report({ type: "reply", text, calls: [], usage: null, cutShort: true });
  }

  /** `text` is empty where the reply held no answer. The run then ends only if the model is not asked again. */
  takeAnswer(asked: ClientRequest, reply: WireReply, text: string): void {
    this.#report({ ...outcomeOf(asked, reply), text, calls: [] });
    if (text) this.log.end(undefined, { kind: "partial", text, checked: false });
  }

  fail(message: string, mayBeBilled: boolean): void {
    if (this.log.supervisor.state.request) this.#report({ type: "fault", message, mayBeBilled });
  }

  /** Call just before the client gets its reply, so that its next request cannot come first. */
  deliver(asked: ClientRequest, { body, message }: WireReply, open: OpenCall[], rewrite?: Rewrite): void {
    const stored =
      asked.wire === RESPONSES
        ? [body.id, asked.outline.link, RESPONSES.blocksOf(body).at(-1)?.id]
        : asked.body.thread
          ? [body.id]
          : [];
    const marks = asked.marks.ofReply(message, stored.map(stringOf));
    const { repairs } = this.edits;
    if (rewrite)
      this.edits = {
        ...this.edits,
        repairs: (asked.wire === RESPONSES ? withRewrite : withThreadRewrite)(repairs, rewrite),
      };
    else if (repairs.link) this.edits = { ...this.edits, repairs: { ...repairs, link: null } };
    // A client that drops what it was told of a stop, and asks again, must not get a fresh run for that.
    const follows = this.log.stop ? this.memo.follows : [];
    Object.assign(this.memo, { awaits: marks, follows, open, owesReply: false });
    for (const mark of marks) this.#memos.keepMark(this.log.id, mark);
  }

  stopByHand(): void {
    const { log } = this;
    if (log.hasEnded) return;
    const text = log.stop ? undefined : answerOf(log.supervisor);
    this.fail("The run was stopped by hand.", true);
    for (const call of log.supervisor.calls.running) log.supervisor.reportTool(call, resultOf(undefined));
    if (text === undefined) log.end(log.stop ?? STOPPED_BY_HAND);
    else log.end(ANSWERED, { kind: "final", text, checked: false });
    this.memo.owesReply = true;
    this.save();
  }

  /** The events go first. Without the memo that follows them, their tool calls read as never delivered. */
  save(): void {
    const { log, edits } = this;
    log.save();
    if (edits !== this.#storedEdits) this.#memos.keepEdits(log.id, (this.#storedEdits = edits));
    this.#memos.keepMemo(log.id, { ...this.memo, originMs: log.run.originMs });
  }

  /** Brings the clock, the policy and any call in flight up to date, after the time since the last request. */
  #wake({ follows }: Marks, isRetry: boolean): void {
    const { log, memo } = this;
    const goesOn = follows.some((mark) => memo.awaits.includes(mark) || memo.follows.includes(mark));
    if (!isRetry && !goesOn) this.#news.forget();
    this.#waitedMs = !isRetry && !memo.open?.length ? log.skipWait() : 0;
    log.followPolicy();
    this.fail("Loopscope ended while the call was in flight.", true);
  }

  /** Ends the run, so that no request finds it again. */
  #retire(): void {
    this.log.end();
    Object.assign(this.memo, { awaits: [], request: null, follows: [], names: [], open: null });
    this.save();
  }

  /** Gives the calls of the last reply, where that never reached the client. */
  #noteRequest(marks: Marks, isRetry: boolean): number[] {
    const { log, memo } = this;
    const [position, firstCall] = [positionAfter(marks), log.supervisor.calls.next];
    for (const mark of position.names) if (!memo.names.includes(mark)) this.#memos.keepMark(log.id, mark);
    const length = isRetry || memo.open === null ? firstCall - memo.firstCall : 0;
    const lostCalls = Array.from({ length }, (_, place) => memo.firstCall + place);
    Object.assign(memo, position, { firstCall });
    return lostCalls;
  }

  #takeResults(asked: ClientRequest, isRetry: boolean) {
    const { supervisor } = this.log;
    const { events, calls } = supervisor;
    const open = isRetry ? null : this.memo.open;
    const delivered = new Map<number, TracedCall>();
    for (const { call, refusal } of open ?? []) {
      const request = events.findLast((event) => event.type === "tool-requested" && event.call === call);
      if (!refusal && request?.type === "tool-requested") delivered.set(call, toolCallOf(request));
    }
    const news = isRetry ? [] : this.#news.read(asked, events, open && [...delivered.values()]);

    const notes: { id: string; text: string }[] = [];
    for (const call of calls.running) {
      const { id = "", refusal, note } = open?.find((one) => one.call === call) ?? {};
      const traced = delivered.get(call);
      const isNoted = note !== undefined && traced?.result !== undefined;
      if (traced)
        supervisor.reportTool(call, { ...resultOf(traced.result), ...(isNoted && { ranWithNote: true }) });
      else supervisor.reportTool(call, refusal ? { status: "refused", text: refusal } : NEVER_DELIVERED);
      const text = isNoted ? note : refusal;
      if (text) notes.push({ id: traced ? id : "", text });
    }
    if (!supervisor.isObserving)
      for (const { id, text } of notes) this.#addNote(asked, id || undefined, () => supervisor.tell(text));
    return news;
  }

  /** `tell` records the note as given, so it is called only where the request has a place for one. */
  #addNote(asked: ClientRequest, id: string | undefined, tell: () => string | undefined): void {
    const place = placeFor(asked.wire.slotsOf(asked.editable()), id);
    const text = place && tell();
    if (text)
      this.edits = { ...this.edits, notes: [...this.edits.notes, { ...place, text: `[Loopscope] ${text}` }] };
  }

  #prepareStep(asked: ClientRequest, news: EventDraft[], lostCalls: number[]): void {
    const { log, memo } = this;
    const { supervisor } = log;
    const isUncounted = !supervisor.state.leg || news.some(({ type }) => type === "compacted");
    if (isUncounted) this.#inputTokens = promptTokens(estimateTextTokens(asked.text));
    const { cost, tokens, daily } = supervisor.policy;
    const isShared = [cost, tokens].some((budget) => budget && budget.per === "run");
    const spentBy = (isCounted: (id: string) => boolean) =>
      isShared ? this.#memos.spentBy(memo.session, isCounted) : undefined;
    log.spentByOtherRuns = spentBy((id) => placeOf(id).runId !== log.run.id);
    supervisor.price = priceOf(asked.model, asked.upstream, this.#setup.prices);
    supervisor.relayed = {
      outputTokens: Math.ceil(asked.demands.maxOutputTokens ?? 0) || undefined,
      spentElsewhere: spentBy((id) => id !== log.id),
      lostCalls: lostCalls.length > 0 ? lostCalls : undefined,
    };
    if (!supervisor.price && (cost || daily))
      this.#setup.report(
        `No price is known for the model "${asked.model}", so a limit in dollars may not stop its runs. ${GIVE_A_PRICE}`,
      );
    const isMain = log.lane === undefined;
    startLeg(
      supervisor,
      isMain
        ? "agent"
        : isMainAgent(asked.marks.hints) || asked.marks.hints.isAside
          ? "side request"
          : "sub-agent",
      asked,
    );
    // What a sub-agent is told comes from its parent, and starts no turn of the run.
    const said = isMain ? this.#waitedMs > 1000 && { waitedMs: this.#waitedMs } : { injected: true };
    for (const draft of news) supervisor.record(draft.type === "user-said" ? { ...draft, ...said } : draft);
    supervisor.recordSkipped();
    if (supervisor.state.warning !== undefined) this.#addNote(asked, undefined, () => supervisor.endStep());
  }

  async #begin(asked: ClientRequest, asking: Asking, signal: AbortSignal): Promise<boolean> {
    const { supervisor } = this.log;
    this.#sized = await sizeCall(
      this.#setup,
      supervisor,
      asked,
      supervisor.plan(asking, this.#inputTokens),
      signal,
    );
    if (!this.#sized) return false;
    const claimed = await supervisor.claim(this.#sized.planned);
    // It may have been stopped by hand meanwhile.
    const mayGo = !this.log.hasEnded && supervisor.request(claimed);
    if (this.log.hasEnded && claimed.claim?.granted) await claimed.claim.settle(0);
    delete supervisor.relayed?.lostCalls;
    if (mayGo) this.save();
    else this.#settle(null);
    return mayGo;
  }

  #endAtBudget(guard: string, sentence: string, answer?: Answer): void {
    if (guard === BUDGET) this.#setup.budget?.stopped.add(this.log.id);
    this.log.end({ reason: "budget_exceeded", guard, evidence: plainEvidence(sentence) }, answer);
  }

  /** Frees what `--budget` holds for a call whose end was never recorded. It counts in full. */
  abandon(): void {
    this.#sized?.held?.settle(this.#sized.planned.reserved.costUsd ?? 0);
  }

  #report(outcome: ModelOutcome): void {
    const charge = this.log.supervisor.report(outcome);
    if (outcome.type === "reply") this.#inputTokens = undefined;
    if (charge) this.#memos.keepCharge(this.log.id, this.memo.session, charge);
    this.#settle(charge);
  }

  #settle(charge: Charge | null): void {
    this.#sized?.held?.settle(charge?.costUsd ?? 0);
    this.log.supervisor
      .settle(charge)
      .catch((error: unknown) =>
        this.#setup.report(`Today's spending could not be updated. ${messageOf(error)}`),
      );
  }
}

/** The answer in the last reply, unless something has been asked since. */
function answerOf({ events, policy }: Supervisor): string | undefined {
  const last = events.findLast(({ type }) => type === "user-said" || type.startsWith("model-"));
  if (last?.type !== "model-replied" || last.cutShort) return undefined;
  const output = last.calls.find(({ tool }) => isAnswerTool(tool, policy));
  if (output) return asText(output.args);
  return last.calls.length === 0 && last.text.trim() !== "" ? last.text : undefined;
}

function outcomeOf({ wire }: ClientRequest, { body, message, text, calls }: WireReply) {
  return {
    type: "reply",
    text,
    calls: calls.map(toolCallOf),
    usage: message.usage ?? null,
    costUsd: message.costUsd,
    cutShort: wire.isCutShort(body),
  } satisfies ModelOutcome;
}
