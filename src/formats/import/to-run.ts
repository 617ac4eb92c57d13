/** An imported trace becomes the same events as a live run. */
import { resultIn } from "../../engine/harness/read.ts";
import { withoutAttachments } from "../../run/attachments.ts";
import { runEvent, type EventDraft, type RunEvent } from "../../run/events.ts";
import { InputError } from "../../run/input-error.ts";
import type { Run } from "../../run/run.ts";
import { asTitle } from "../../run/title.ts";
import { toolCallOf, type Charge, type ModelInfo, type Usage } from "../../run/values.ts";
import { formatCount } from "../../run/words.ts";
import { isDeeperThan, type Limits } from "./limits.ts";
import type { AgentMove, Move, TracedCall } from "./move.ts";
import type { Trace } from "./trace.ts";
import { unreadIn } from "./unread.ts";

/** Works out a cost that the file does not give; `null` where the model's price is not known. */
export type Pricer = (model: string, usage: Usage) => number | null;

const NOTHING: Charge = { usage: { inputTokens: 0, outputTokens: 0 }, costUsd: 0 };
/** The latest time that a date can be written for. */
const LAST_MS = Date.UTC(9999, 0);

interface ImportContext {
  format: string;
  /** Stands in for an id that the file does not give. */
  fallbackId: string;
  limits: Limits;
  price: Pricer;
}

export function toRun(trace: Trace, { format, fallbackId, limits, price }: ImportContext): Run {
  requireWithin(limits, trace);
  const { events, startMs, hasEstimatedCost } = originalOf(trace, limits) ?? new EventWriter(trace, price);

  const unread = unreadIn(trace).length;
  const id = trace.id ?? fallbackId;
  const request = trace.moves.filter((move) => move.type === "user").find((move) => !move.injected)?.text;
  return {
    id,
    origin: "import",
    status: "ended",
    parentRunId: null,
    title: asTitle(trace.original?.title ?? trace.id ?? (request?.trim() || id)),
    startedAt: startMs === undefined ? null : new Date(startMs).toISOString(),
    settings: null,
    source: {
      format,
      file: trace.file,
      id,
      success: trace.success,
      ...(trace.scores && { scores: trace.scores }),
      totals: trace.totals ?? null,
      hasEstimatedCost,
      ...(trace.recorder && { recorder: trace.recorder }),
      ...(unread > 0 && { unread }),
    },
    events,
  };
}

/** Where another tool has damaged what Loopscope added to a file, the file still reads as anyone else's. */
function originalOf({ original }: Trace, { nesting }: Limits) {
  if (!original || isDeeperThan(nesting, original.events)) return undefined;
  const isSound = original.events.every((event) => runEvent.safeParse(event).success);
  return isSound ? { ...original, events: original.events as RunEvent[] } : undefined;
}

function requireWithin({ callsInRun, nesting }: Limits, { moves }: Trace): void {
  const calls = moves.flatMap((move) => (move.type === "agent" ? move.calls : []));
  const toollessReplies = moves.filter((move) => move.type === "agent" && move.calls.length === 0);
  if (Math.max(calls.length, toollessReplies.length) > callsInRun) {
    throw new InputError(`A run has more than ${formatCount(callsInRun)} calls.`);
  }
  // Arguments that were JSON in a string have not passed the file's own check.
  if (calls.some(({ args }) => isDeeperThan(nesting, args))) {
    throw new InputError(`A call's arguments are nested more than ${nesting} levels deep.`);
  }
}

class EventWriter {
  readonly events: RunEvent[] = [];
  startMs: number | undefined;
  hasEstimatedCost = false;
  readonly #price: Pricer;
  readonly #hasSeveralModels: boolean;
  #atMs = 0;
  #calls = 0;

  constructor({ system = "", tools = [], moves }: Trace, price: Pricer) {
    this.#price = price;
    const names = new Set(
      moves.map((move) => (move.type === "agent" ? move.reply?.model : null)).filter(Boolean),
    );
    this.#hasSeveralModels = names.size > 1;
    const model: ModelInfo = {
      name: [...names].slice(0, 3).join(", ") || "unknown",
      simulated: false,
      protocol: "native",
      contextWindowTokens: null,
      billed: false,
      priceBasis: "",
    };
    this.#write(moves[0] ?? {}, { type: "leg-started", leg: 1, parentLeg: null, system, tools, model });
    for (const move of withResultsFedBack(moves)) this.#add(move);
  }

  #add(move: Move): void {
    this.#advance(move.timeMs);
    if (move.type === "compaction") return this.#write(move, { type: "compacted" });
    if (move.type === "user") {
      // A sub-agent's prompt comes from its parent, and starts nothing afresh.
      this.#write(move, {
        type: "user-said",
        text: move.text,
        injected: move.injected || move.lane !== undefined,
      });
      return;
    }
    if (move.reply) this.#addReply(move, move.reply);
    for (const asked of move.calls) {
      const { result } = asked;
      const call = (this.#calls += 1);
      this.#write(move, { type: "tool-requested", call, ...toolCallOf(asked) });
      this.#advance(result?.endMs);
      this.#write(move, {
        type: "tool-returned",
        call,
        status: result?.failed ? "error" : "ok",
        text: result?.text ? withoutAttachments(result.text) : (result?.text ?? null),
        ...(result?.isDeclaredOk && !result.failed && { isDeclaredOk: true }),
      });
    }
  }

  #addReply(move: AgentMove, { model, usage, costUsd, endMs }: NonNullable<AgentMove["reply"]>): void {
    // No reply comes of no input. The file has lost the count, and a price would be too low.
    const isCounted = usage && (usage.inputTokens > 0 || usage.outputTokens === 0);
    const estimateUsd = costUsd === null && isCounted && model ? this.#price(model, usage) : null;
    this.hasEstimatedCost ||= estimateUsd !== null;
    const charge = { usage, costUsd: costUsd ?? estimateUsd };
    // Nothing was reserved, so a budget is tested on what the call really used.
    this.#write(move, {
      type: "model-requested",
      purpose: "step",
      ...(model && this.#hasSeveralModels && { model }),
      retry: 0,
      waitMs: 0,
      reserved: charge,
      keptBack: NOTHING,
    });
    this.#advance(endMs);
    const calls = move.calls.map(toolCallOf);
    this.#write(move, {
      type: "model-replied",
      purpose: "step",
      text: move.text,
      calls,
      charge,
      estimated: false,
      cutShort: false,
    });
  }

  /** Logs are not strictly in order of time, and a run's clock never goes back. */
  #advance(timeMs: number | undefined): void {
    if (timeMs === undefined || !(timeMs > 0 && timeMs < LAST_MS)) return;
    this.startMs ??= timeMs;
    this.#atMs = Math.max(this.#atMs, Math.round(timeMs - this.startMs));
  }

  #write({ agent = "agent", lane, depth }: Pick<Move, "agent" | "lane" | "depth">, draft: EventDraft): void {
    const inLane = lane === undefined ? {} : { lane, depth: 1 };
    this.events.push(Object.assign(draft, { atMs: this.#atMs, agent }, inLane, depth ? { depth } : {}));
  }
}

/** Some harnesses send a result in the user's role. It answers the first open call of the reply before it. */
function withResultsFedBack(moves: Move[]): Move[] {
  const openByLane = new Map<string | undefined, TracedCall[]>();
  return moves.filter((move) => {
    if (move.type === "agent")
      openByLane.set(move.lane, move.calls.filter(({ result }) => !result).reverse());
    const result = move.type === "user" && !move.injected && resultIn(move.text);
    const call = result && openByLane.get(move.lane)?.pop();
    if (call) call.result = { ...result, endMs: move.timeMs };
    return !call;
  });
}
