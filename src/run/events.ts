/**
 * Events hold facts, never running totals, and every input to a verdict that cannot be derived. An event is never
 * changed once it is recorded. A run's events come in this order:
 *
 * - A model call is a `model-requested`, then a `model-replied` or `model-failed` if the request went out.
 * - The tool calls of a reply follow it. Each is a `tool-requested`, then a `tool-returned` with the same `call`.
 *   Calls may overlap, so a result need not follow its own request: only `call` pairs them. Results are recorded in
 *   the order of their calls, however they arrived. An open run may end on calls that have no result yet.
 * - A `guard-fired` follows the event that it judges.
 * - `run-ended` comes last.
 */
import * as z from "zod";
import { callFacts, messageFacts, replyFacts, requestFacts, resultFacts } from "./facts.ts";
import * as value from "./values.ts";

function event<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  /** `atMs` counts from the start of the run and leaves out pauses. */
  return z.object({
    type: z.literal(type),
    atMs: z.number().nonnegative(),
    agent: z.string(),
    /** Identifies the sub-agent that an event belongs to, in an imported run. It is absent for the main agent. */
    lane: z.string().optional(),
    /** How many times the task was handed down to reach this agent: 1 for a sub-agent of the main one. */
    depth: value.count.optional(),
    ...shape,
  });
}

export const runEvent = z.discriminatedUnion("type", [
  /**
   * A leg is a stretch of a run with one prompt, set of tools and model. One starts with the run, and another at each
   * change.
   */
  event("leg-started", {
    leg: value.count,
    parentLeg: value.count.nullable(),
    system: z.string(),
    tools: z.array(value.toolSpec),
    model: value.modelInfo,
    /** Set where a child run takes over from its parent's events. */
    continues: value.continuation.optional(),
    /** Every setting of the policy that guards the run from here on. Absent where it is unchanged or unknown. */
    policy: value.jsonObject.optional(),
    /** From here on the policy's verdicts are recorded and not acted on. */
    isObserved: z.boolean().optional(),
  }),

  /** `injected` marks words that the loop, not a person, put in the user's role. */
  event("user-said", {
    text: z.string(),
    injected: z.boolean(),
    /** From here on the model is sent the task and this summary, and none of what came between. */
    replacesHistory: z.boolean().optional(),
    /** The wait for this message, where the run's clock leaves it out. */
    waitedMs: z.number().optional(),
    facts: messageFacts.optional(),
  }),

  /** The harness dropped or summarised the history, so the model no longer has the earlier results. */
  event("compacted", {}),

  /** The loop means to call the model. A guard may still stop it. */
  event("model-requested", {
    purpose: value.purpose,
    /** The model, in an imported run that has several. Otherwise its leg names it. */
    model: z.string().optional(),
    /** 0 on the first try. */
    retry: value.count,
    /** The back-off before the call goes out. */
    waitMs: z.number().nonnegative(),
    /**
     * An extra user message, sent after the transcript. It becomes part of the transcript once the model has replied.
     */
    instruction: z.string().optional(),
    /** Sent in place of the transcript. */
    shortened: z.array(value.message).optional(),
    reserved: value.charge,
    /** The budget held back for a forced answer: what one would need on a shortened transcript. */
    keptBack: value.charge,
    /** Today's real spending before this call, over all runs. Absent where the call is not billed. */
    todayUsd: z.number().optional(),
    /** The device's daily budget at this call, which a user may change during a run. Absent where the policy's holds. */
    dailyUsd: z.number().optional(),
    /** The proxy passed on a client's request. The reply's cap is the client's own, and there is no fuse. */
    isRelayed: z.boolean().optional(),
    /** What the other runs of the client's session had spent. A budget for the run counts it too. */
    spentElsewhere: z.object({ tokens: value.count, costUsd: z.number().nonnegative() }).optional(),
    /** Tool calls whose replies never reached the proxy's client, which now asks again. They count as no repeat. */
    lostCalls: z.array(value.count).optional(),
    facts: requestFacts.optional(),
  }),

  event("model-replied", {
    purpose: value.purpose,
    text: z.string(),
    calls: z.array(value.toolCall),
    native: value.nativeReply.optional(),
    charge: value.charge,
    /** The provider reported no usage, so the reservation was charged. */
    estimated: z.boolean(),
    /** The reply hit the cap on output tokens. */
    cutShort: z.boolean(),
    facts: replyFacts.optional(),
  }),

  event("model-failed", {
    purpose: value.purpose,
    message: z.string(),
    /** What had streamed in before the call failed or was stopped. The model is never shown it. */
    text: z.string().optional(),
    /** The reported usage, else the reservation, or `null` where the request was rejected and cost nothing. */
    charge: value.charge.nullable(),
    /** `false` where the provider reported the usage. */
    estimated: z.boolean().optional(),
  }),

  /** The guards see a tool call. Calls are numbered from 1. */
  event("tool-requested", {
    call: value.count,
    ...value.toolCall.shape,
    phase: z.string().optional(),
    /** The call belongs to the last reply, although that reply was reported without its list of calls. */
    joinsReply: z.boolean().optional(),
    facts: callFacts.optional(),
  }),

  event("tool-retried", { call: value.count, message: z.string(), waitMs: z.number().nonnegative() }),

  /** A tool's reply was lost, so the loop checked whether the call took effect. */
  event("tool-reconciled", { call: value.count, happened: z.boolean() }),

  event("tool-returned", {
    call: value.count,
    /** A `refused` call never ran. An `in-doubt` one may or may not have had its effect. */
    status: z.enum(["ok", "error", "refused", "in-doubt"]),
    /** `null` where it was not recorded. */
    text: z.string().nullable(),
    /** The source says outright that the call succeeded. Without this, `ok` only means that no error was flagged. */
    isDeclaredOk: z.boolean().optional(),
    /** The guards refused it as a repeat. The proxy let it run, and added a note to its result. */
    ranWithNote: z.boolean().optional(),
    /** A recording had no result for this call, and its other results suggested this one. */
    isInferred: z.boolean().optional(),
    facts: resultFacts.optional(),
  }),

  /** The run stopped partway through a reply, and its other calls were never considered. */
  event("tools-skipped", { count: value.count }),

  /** `check` is `null` where the task has none. */
  event("answer-checked", { check: value.checkResult.nullable() }),

  event("measured", { measure: value.measure }),

  event("guard-fired", { verdict: value.verdict }),

  event("run-ended", {
    reason: value.stopReason,
    guard: z.string().nullable(),
    evidence: value.evidence,
    answer: value.answer,
    /** Whether the task's check really passes, whatever the reason; `null` where there is none. */
    success: z.boolean().nullable(),
    left: value.budgetLeft,
    /** The scenario's world. Its version counts successful writes. */
    state: z.object({ version: value.count, snapshot: value.json }).nullable(),
  }),
]);

export type RunEvent = z.infer<typeof runEvent>;
export type EventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>;

/** An event before it is stamped with its time and agent. */
export type EventDraft<Event = RunEvent> = Event extends RunEvent ? Omit<Event, "atMs" | "agent"> : never;

export function eventsOf<Type extends RunEvent["type"]>(events: readonly RunEvent[], type: Type) {
  return events.filter((one): one is EventOf<Type> => one.type === type);
}

/**
 * Whether a supervisor made this request. A supervisor always holds budget back for a forced answer, and an importer
 * never does.
 */
export function wasGuarded({ keptBack }: EventOf<"model-requested">): boolean {
  return (keptBack.usage?.outputTokens ?? 0) > 0;
}
