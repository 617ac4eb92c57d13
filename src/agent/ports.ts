/** What the loop needs from outside. It knows no provider, no scenario and no browser. */
import type { EventOf, RunEvent } from "../run/events.ts";
import type { Json, JsonObject } from "../run/json.ts";
import type { Price } from "../run/prices/price.ts";
import type { Prompt } from "../run/transcript.ts";
import type {
  CheckResult,
  Continuation,
  Measure,
  ModelInfo,
  NativeReply,
  ToolCall,
  ToolSpec,
  Usage,
} from "../run/values.ts";

export interface Clock {
  nowMs(): number;
  /** Resolves early where the signal aborts. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
  /** Calls `ring` once `ms` have passed, unless the function that it returns is called first. */
  alarm(ms: number, ring: () => void): () => void;
  /** Awaits something, such as a person, without the time counting. */
  hold<Value>(waiting: Promise<Value>): Promise<Value>;
}

export interface CallContext {
  clock: Clock;
  signal: AbortSignal;
}

export interface ModelRequest extends Prompt {
  maxOutputTokens: number;
  /** A JSON Schema that the reply must follow. */
  replySchema?: JsonObject;
}

export interface Reply {
  type: "reply";
  text: string;
  calls: ToolCall[];
  /** `null` where the provider reported none. */
  usage: Usage | null;
  /** What the provider says that it billed, which overrules the price. */
  costUsd?: number;
  cutShort: boolean;
  native?: NativeReply;
}

export interface Fault {
  type: "fault";
  /** The likely cause, and what to do about it. */
  message: string;
  /** Trying again may help. */
  isTransient: boolean;
  /** The provider may have begun work, and so may bill for it. */
  mayBeBilled: boolean;
  /** What the provider says that the call used. It is charged in place of the reservation. */
  usage?: Usage;
  /** The usage is the model's own estimate, and not a count. */
  estimated?: boolean;
  /** The provider is limiting the rate of requests. */
  isRateLimit?: boolean;
  retryAfterMs?: number;
  /** What had streamed in by then. */
  text?: string;
}

export interface ModelContext extends CallContext {
  /** Called for each piece of the reply, even reasoning or arguments, since a long silence times the call out. */
  onText?: (textSoFar: string) => void;
  /** Called as the text streams in. If it returns true, the model ends its stream and returns the text so far. */
  shouldCut?: (textSoFar: string) => boolean;
}

/** Makes one call. Retries, tools and the loop are not its business. */
export interface Model {
  info: Omit<ModelInfo, "priceBasis">;
  price: Price;
  /** Once aborted, its call soon ends in a fault that says what it used, which is worth waiting for. */
  reportsWhenAborted?: boolean;
  call(request: ModelRequest, context: ModelContext): Promise<Reply | Fault>;
}

export interface ToolOutcome {
  /**
   * `passing` is a transient fault, which had no effect and may be retried. A `lost` reply leaves the effect unknown.
   */
  status: "ok" | "error" | "passing" | "lost";
  text: string;
  /** A recording has no result for this call. One was either inferred from its others, or is unknown. */
  basis?: "inferred" | "unknown";
  /** The agent that takes over once this reply's calls are done. */
  handTo?: string;
  /** That agent is a sub-agent, one level further down. */
  isHandedDown?: boolean;
}

export interface Tool {
  spec: ToolSpec;
  /** It acts outside the run, so a call that has been made is never made again to rebuild the run's state. */
  isReal?: boolean;
  run(args: Json, context: CallContext): Promise<ToolOutcome>;
  /** After a lost reply: the result of the call where it did take effect, and `null` where it did not. */
  reconcile?(args: Json): string | null;
}

export interface Agent {
  name: string;
  instructions: string;
  tools: Tool[];
  /** Set only if this agent does not use the run's model. */
  model?: Model;
}

export interface Task {
  /** The user's message. */
  request: string;
  /** What the user says next, one message after each answer. Only the last answer is checked. */
  followUps?: readonly string[];
  /** Each of them starts the agent afresh, with only the request and that message. */
  startsAfresh?: boolean;
  /** What counts as done, for the prompt switch that says so. */
  done: string;
  /** The first one starts. */
  agents: [Agent, ...Agent[]];
  check?: (answer: string) => CheckResult;
  /** Runs after each answer, as a harness's stop hook does. What it says sends the model back to work. */
  hook?: () => string | undefined;
  measure?: () => Measure;
  phase?: () => string;
  snapshot?: () => Json;
  /** Ends what its tools have opened. */
  close?: () => void;
}

/** Where a resumed or forked run takes over from its parent. */
export interface Parentage {
  parentRunId: string;
  events: readonly RunEvent[];
  continues: Continuation;
  /** What the model is told first. */
  opening?: Pick<EventOf<"user-said">, "text" | "injected" | "replacesHistory">;
}
