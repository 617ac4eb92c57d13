import { promptTokens } from "../../engine/supervisor/forecast.ts";
import type { ModelOutcome, PlannedCall, Supervisor } from "../../engine/supervisor/supervisor.ts";
import type { Marks } from "../../formats/conversations/marks.ts";
import { isRetryOf, positionAfter } from "../../formats/conversations/match.ts";
import { stringOf } from "../../formats/import/fields.ts";
import type { TracedCall } from "../../formats/import/move.ts";
import type { EventDraft } from "../../run/events.ts";
import { asText, type JsonObject } from "../../run/json.ts";
import { estimateTextTokens } from "../../run/prices/tokens.ts";
import { plainEvidence } from "../../run/run.ts";
import { toolCallOf, type Charge } from "../../run/values.ts";
import { messageOf } from "../../run/words.ts";
import type { ProxySetup } from "../ports.ts";
import type { ClientRequest } from "./client-request.ts";
import { judgeCalls, NEVER_DELIVERED, resultOf, type Judged } from "./judge-calls.ts";
import { startLeg } from "./leg.ts";
import { liftsStop } from "./lifting.ts";
import { Memos, NO_EDITS, type Edits, type Memo, type OpenCall } from "./memo.ts";
import { News } from "./news.ts";
import { addNotes, noteFor } from "./notes.ts";
import { isAnswerTool } from "./output-tool.ts";
import { priceOf } from "./pricing.ts";
import type { WireReply } from "./reply.ts";
import type { ProxyStop, RunLog } from "./run-log.ts";
import { needsRepair, repaired, withRewrite, type Rewrite } from "./wires/responses-repairs.ts";
import { RESPONSES } from "./wires/responses.ts";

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
  readonly #setup: ProxySetup;
  readonly #memos: Memos;
  readonly #news = new News();
  #storedEdits: Edits;
  /** The prompt's size, for when the events cannot tell it: at the start, and after a compaction. */
  #inputTokens: number | undefined;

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
    if (log.stop && (log.supervisor.isObserving || liftsStop(asked, log, this.memo))) {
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
    return "input" in request ? repaired(request, repairs) : request;
  }

  /** Whether the next step may go out. If so, `judge` or `fail` follows. */
  async beginStep(): Promise<boolean> {
    const { supervisor, stop } = this.log;
    return !stop && this.#begin(supervisor.plan(supervisor.step, this.#inputTokens));
  }

  /** Gives the instruction where a forced answer is due and fits. Then `takeAnswer` or `fail` follows. */
  async beginForcedAnswer(): Promise<string | undefined> {
    const { supervisor, hasEnded } = this.log;
    const planned = hasEnded ? undefined : supervisor.planForcedAnswer(undefined, this.#inputTokens);
    return planned && (await this.#begin(planned)) ? planned.asking.instruction : undefined;
  }

  judge(asked: ClientRequest, reply: WireReply): Judged {
    const { supervisor } = this.log;
    if (reply.isCompacted) supervisor.record({ type: "compacted" });
    this.#report(outcomeOf(asked, reply));
    return judgeCalls(supervisor, reply);
  }

  /** The reply was ended at this text, which stops the run. The upstream never got to report its usage. */
  takeCut(text: string): void {
    this.#report({ type: "reply", text, calls: [], usage: null, cutShort: true });
  }

  /** `text` is empty where the reply held no answer. */
  takeAnswer(asked: ClientRequest, reply: WireReply, text: string): void {
    this.#report({ ...outcomeOf(asked, reply), text, calls: [] });
    this.log.end(undefined, text ? { kind: "partial", text, checked: false } : undefined);
  }

  fail(message: string, mayBeBilled: boolean): void {
    if (this.log.supervisor.state.request) this.#report({ type: "fault", message, mayBeBilled });
  }

  /** Call just before the client gets its reply, so that its next request cannot come first. */
  deliver(asked: ClientRequest, { body, message }: WireReply, open: OpenCall[], rewrite?: Rewrite): void {
    const stored =
      asked.wire === RESPONSES ? [body.id, asked.outline.link, RESPONSES.blocksOf(body).at(-1)?.id] : [];
    const marks = asked.marks.ofReply(message, stored.map(stringOf));
    const { repairs } = this.edits;
    if (rewrite) this.edits = { ...this.edits, repairs: withRewrite(repairs, rewrite) };
    else if (repairs.link) this.edits = { ...this.edits, repairs: { ...repairs, link: null } };
    Object.assign(this.memo, { awaits: marks, follows: [], open, owesReply: false });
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
    this.#memos.keepMemo(log.id, { ...this.memo, originMs: log.originMs });
  }

  /** Brings the clock, the policy and any call in flight up to date, after the time since the last request. */
  #wake({ follows }: Marks, isRetry: boolean): void {
    const { log, memo } = this;
    const goesOn = follows.some((mark) => memo.awaits.includes(mark) || memo.follows.includes(mark));
    if (!isRetry && !goesOn) this.#news.forget();
    if (!isRetry && !memo.open?.length) log.skipWait();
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
      for (const { id, text } of notes) this.#addNote(asked, id || undefined, supervisor.tell(text));
    return news;
  }

  #addNote(asked: ClientRequest, id: string | undefined, text: string | undefined): void {
    const note = text && noteFor(asked.wire.slotsOf(asked.editable()), id, `[Loopscope] ${text}`);
    if (note) this.edits = { ...this.edits, notes: [...this.edits.notes, note] };
  }

  #prepareStep(asked: ClientRequest, news: EventDraft[], lostCalls: number[]): void {
    const { supervisor, id } = this.log;
    const isUncounted = !supervisor.state.leg || news.some(({ type }) => type === "compacted");
    if (isUncounted) this.#inputTokens = promptTokens(estimateTextTokens(asked.text));
    const { cost, tokens, daily } = supervisor.policy;
    const isShared = [cost, tokens].some((budget) => budget && budget.per === "run");
    supervisor.price = priceOf(asked.model, asked.upstream);
    supervisor.relayed = {
      outputTokens: Math.ceil(asked.demands.maxOutputTokens ?? 0) || undefined,
      spentElsewhere: isShared ? this.#memos.spentBeside(id, this.memo.session) : undefined,
      lostCalls: lostCalls.length > 0 ? lostCalls : undefined,
    };
    if (!supervisor.price && (cost || daily))
      this.#setup.report(
        `No price is known for the model "${asked.model}", so a limit in dollars may not stop its runs.`,
      );
    startLeg(supervisor, asked);
    for (const draft of news) supervisor.record(draft);
    this.#addNote(asked, undefined, supervisor.endStep());
  }

  async #begin(planned: PlannedCall): Promise<boolean> {
    const { supervisor } = this.log;
    const claimed = await supervisor.claim(planned);
    // It may have been stopped by hand meanwhile.
    if (this.log.hasEnded) {
      if (claimed.claim?.granted) await claimed.claim.settle(0);
      return false;
    }
    const mayGo = supervisor.request(claimed);
    delete supervisor.relayed?.lostCalls;
    if (mayGo) this.save();
    else this.#settle(null);
    return mayGo;
  }

  #report(outcome: ModelOutcome): void {
    const charge = this.log.supervisor.report(outcome);
    if (outcome.type === "reply") this.#inputTokens = undefined;
    if (charge) this.#memos.keepCharge(this.log.id, this.memo.session, charge);
    this.#settle(charge);
  }

  #settle(charge: Charge | null): void {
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
