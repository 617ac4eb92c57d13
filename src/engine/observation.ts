/**
 * What the observer hands to the judge. An observation holds measurements and no thresholds, so one list serves
 * every policy. It holds no arguments and no results, so no secret in them can reach a verdict: equal things
 * share a small number instead.
 */
import type { RunEvent } from "../run/events.ts";
import type { Effect, ReflectionFacts, ReplyFacts, ResultFacts } from "../run/facts.ts";
import type { CheckResult, Measure, Purpose, ToolKind } from "../run/values.ts";

/** A tool's kind, and how far it can be trusted. */
export interface KnownKind {
  kind: ToolKind;
  /** `declared` by the policy or the tool, or else guessed from a name that is `sure` or `doubtful`. */
  trust: "declared" | "sure" | "doubtful";
}

export interface Amount {
  tokens: number | null;
  costUsd: number | null;
}

/** A person said something new, which starts the loop guards afresh. */
interface TurnSeen {
  type: "turn";
}

export interface RequestSeen {
  type: "request";
  purpose: Purpose;
  waitMs: number;
  /** A supervisor sized this call and capped its reply. In an imported trace, `reserved` is what the call went on to use. */
  wasGuarded: boolean;
  reserved: Amount;
  keptBack: Amount;
  contextWindowTokens: number | null;
  /** `null` where the call is not billed. */
  todayUsd: number | null;
  /** The device's daily budget at the time, where the run recorded it. */
  dailyUsd: number | undefined;
  /** Spent by the other runs that share this run's budget. */
  spentElsewhere: Amount | undefined;
  /** Earlier calls that the agent never got, and so cannot have learnt from. */
  lostCalls: number[] | undefined;
}

export interface ReplySeen extends Pick<ReplyFacts, "repeats" | "isStale"> {
  /** The number that its calls have as `reply`. */
  number: number;
}

/** A model call ended, with or without a reply. */
interface ChargeSeen {
  type: "charge";
  amount: Amount;
  /** `null` if there was no reply, or its usage was not reported. */
  outputTokens: number | null;
  isStep: boolean;
  /** It is `null` for a call that failed. */
  reply: ReplySeen | null;
  /** `afterStep` counts the steps made in this turn before it. */
  reflection: (ReflectionFacts & { afterStep: number }) | null;
}

interface OfCall {
  call: number;
  /** Equal for the calls of one reply. A call that no recorded reply asked for has a number of its own. */
  reply: number;
  tool: string;
}

export interface CallSeen extends OfCall, KnownKind {
  type: "call";
  /** Its arguments were recorded, and none is redacted. */
  hasArguments: boolean;
  /** Equal for calls that match once lower-cased, noise included. */
  literal: number;
  repeat: Repeat | null;
  /** Earlier calls that asked for much the same in other words, with nothing changed since. */
  resembles: Resemblance[];
  /** The earlier call that already sent this. */
  alreadySent: number | null;
  /** The parallel call that is sending this now. */
  beingSent: number | null;
  /** Why the current phase does not allow it. */
  denial: { phase: string; of: "tool" | "resource" } | null;
  /** A person has approved this very call. */
  isApproved: boolean;
}

/** The same signature ran before. */
export interface Repeat {
  first: number;
  last: number;
  /** The previous call had the same signature, whether it ran or was refused. */
  followsItself: boolean;
  /** A compaction has dropped the result that it got last time. */
  followsCompaction: boolean;
  /** Running it again can only give what the last run gave. */
  resultKnown: boolean;
}

export interface Resemblance {
  call: number;
  similarity: number;
}

/**
 * What a result added to the run:
 * - `change`: a new write, or a repeat whose result shows that the world has moved;
 * - `evidence`: text that the run had not seen;
 * - `familiar`: a known answer to a fair question, such as one more item being absent, or a retest after an edit.
 *   It is neither progress nor a sign of a loop;
 * - `wait`: a poll that has not moved, or a pause;
 * - `nothing`;
 * - `unknown`: its content was not recorded.
 */
export type Gain = "change" | "evidence" | "familiar" | "wait" | "nothing" | "unknown";

export interface ResultSeen extends OfCall, Pick<ResultFacts, "failure" | "cause" | "novelty" | "signs"> {
  type: "result";
  kind: ToolKind;
  effect: Effect;
  signature: number;
  gain: Gain;
  /** Equal for the same call with the same result, until a compaction makes it fair to ask again. */
  fingerprint: string;
  /** The call got the same result as last time, and there was no reason to repeat it. */
  isStuck: boolean;
  /** A stuck read with no action since its last run, so the repeat was certainly useless. */
  isExact: boolean;
  /** The last call, whatever its arguments, that got this very answer from this tool with nothing changed since. */
  answeredAt: number | null;
  /** This call has had this result before, and nothing has been written since. */
  isRevisit: boolean;
  /** Many of the calls shortly before it made progress. */
  followsWork: boolean;
  /** Equal for results that say in the very same words that something is broken. */
  symptom: number | null;
  /** Behind the proxy, a refused call that is no send runs all the same, so the agent does see its result. */
  runsIfRefused?: boolean;
}

/** A `send` or `write` lost its reply, and nothing could tell whether it happened. */
interface DoubtSeen {
  type: "doubt";
  call: number;
  tool: string;
}

interface AnswerSeen {
  type: "answer";
  check: CheckResult | null;
}

interface MeasureSeen {
  type: "measure";
  measure: Measure;
  /** It is the best yet. */
  improved: boolean;
}

export type Seen =
  | TurnSeen
  | RequestSeen
  | ChargeSeen
  | CallSeen
  | ResultSeen
  | DoubtSeen
  | AnswerSeen
  | MeasureSeen;

export type Observation = Seen & Pick<RunEvent, "atMs" | "lane" | "depth">;

/**
 * Retrying a transient error counts as waiting. A time-out on a web page does not, since the click may well have
 * worked.
 */
export function isWaiting({ gain, signs }: ResultSeen): boolean {
  return gain === "wait" || (gain === "nothing" && signs.includes("transient") && !signs.includes("page"));
}

export function isProgress({ gain }: ResultSeen): boolean {
  // A result that was not recorded gets the benefit of the doubt.
  return gain === "change" || gain === "evidence" || gain === "unknown";
}

export function isEdit({ effect, failure }: ResultSeen): boolean {
  return effect === "write" && failure === null;
}

export const hasCalls = (seen: readonly Observation[]) => seen.some(({ type }) => type === "call");
export const hasSteps = (seen: readonly Observation[]) => seen.some(({ type }) => type === "charge");
export const hasResults = (seen: readonly Observation[]) =>
  seen.some((one) => one.type === "result" && one.gain !== "unknown");
/** Whether a run's arguments and results were recorded, so that its calls can be compared. */
export const hasContent = (seen: readonly Observation[]) =>
  hasResults(seen) && seen.every((one) => one.type !== "call" || one.hasArguments);
