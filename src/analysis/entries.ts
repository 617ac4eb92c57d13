/** The rows of a timeline: each call and reply of a run, with its text and with what the engine saw in it. */
import type { CallSeen, ReplySeen, ResultSeen } from "../engine/observation.ts";
import type { EventOf } from "../run/events.ts";
import type { PairedCall, PairedModelCall } from "../run/pairing.ts";
import type { GuardVerdict } from "../run/values.ts";

export interface Placed {
  /** The positions in the run of its first and last event. */
  index: number;
  lastIndex: number;
  /** The time that it took. Calls that overlap share theirs. */
  ms: number;
  /** What the run had cost by the end of the entry. */
  spentUsd: number | null;
  verdicts: GuardVerdict[];
  view: View;
}

/** What an agent had before it at some point. */
export interface View {
  system: string;
  /** The last web page that it was shown, or "". */
  page: string;
  /** The last message in the user's role, or "", and how many there have been. */
  message: string;
  messages: number;
  /** How often its history has been compacted. */
  compactions: number;
  /** The number of the run's last tool call. */
  lastCall: number;
}

export interface ModelEntry extends Placed, PairedModelCall {
  reply?: ReplySeen;
  /** `textLoop` stopped the run for this reply, or would have, so it is no answer. */
  isTextLoop?: boolean;
}

export interface CallEntry extends Placed, PairedCall {
  /** The earlier call that it repeats or rewords. */
  echo: { of: number; how: "same" | "reworded" } | null;
  /** It is the only call of its step, which then has no row of its own. */
  sharesRow: boolean;
  /** It sends what an earlier call sent, or may have sent. Its fresh receipt is no progress. */
  sendsAgain: boolean;
  asked?: CallSeen;
  seen?: ResultSeen;
}

export interface StopEntry extends Placed {
  type: "stop";
  /** The name of the loop that was stopped, or else of the guard. A loop that is only observed may yet change. */
  name(): string;
}

export interface NoteEntry extends Placed {
  type: "note";
  event: EventOf<"leg-started" | "user-said" | "tools-skipped" | "compacted">;
}

export type Entry = ModelEntry | CallEntry | StopEntry | NoteEntry;

/** The call brought the run nothing, unlike a poll that waits or a retest after an edit. */
export function isIdle({ echo, result, seen, sendsAgain }: CallEntry): boolean {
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

export function hasFailed({ seen }: CallEntry): boolean {
  return typeof seen?.cause === "number";
}
