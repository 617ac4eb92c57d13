/**
 * Some logs write a whole conversation again at every step, as a log of requests or LangGraph's "values" stream does.
 * Each such record is a snapshot, and only the fullest one of a conversation is a run.
 */
import { isUniqueCallId } from "../../run/values.ts";
import type { Move, Trace, TracedCall } from "./trace.ts";
import { unreadIn } from "./unread.ts";

/** Past this many, the conversation that has been quiet for longest is taken to have ended. */
const MOST_OPEN = 100;

interface Snapshot {
  trace: Trace;
  format: string;
}

interface Open extends Snapshot {
  /** Counts the conversations in the order that they began. */
  number: number;
  hasGrown: boolean;
}

export class Snapshots {
  /** From the conversation that has been quiet for longest to the latest. */
  readonly #open: Open[] = [];
  #begun = 0;

  /** Gives the runs that can no longer grow. */
  add({ trace: given, format }: Snapshot): Snapshot[] {
    let trace = given;
    // A log may be newest first, as a thread's history is.
    if (trace.id !== null && this.#open.some((open) => isEarlierSnapshot(trace, open.trace))) return [];
    let place = this.#open.findLastIndex((open) => continues(given, open.trace, open.hasGrown));
    if (place === -1) {
      const rejoined = this.#open.map((open) => withDropped(given, open.trace));
      place = rejoined.findLastIndex(Boolean);
      trace = rejoined[place] ?? given;
    }
    const [earlier] = place === -1 ? [] : this.#open.splice(place, 1);
    this.#open.push({
      number: earlier?.number ?? this.#begun++,
      hasGrown: earlier !== undefined,
      trace,
      format,
    });
    return this.#open.splice(0, Math.max(0, this.#open.length - MOST_OPEN));
  }

  /** A run without an id is named by its place, which must stay the same as the log grows. */
  finish(): Snapshot[] {
    return this.#open.splice(0).sort((a, b) => a.number - b.number);
  }
}

/** Two trials of a task may begin alike, so without an id the later must be just one reply or a new turn further on. */
function continues(later: Trace, earlier: Trace, hasGrown: boolean): boolean {
  if (!isEarlierSnapshot(earlier, later)) return false;
  if (later.id !== null) return true;
  if (isEarlierSnapshot(later, earlier)) return hasGrown;
  const added = later.moves.slice(earlier.moves.length);
  return added[0]?.type === "user" || added.filter(({ type }) => type === "agent").length <= 1;
}

/**
 * An agent may drop its oldest messages as it goes. Where `later` takes up the last calls of `earlier`, this gives the
 * whole conversation, with a compaction before what is new.
 */
function withDropped(later: Trace, earlier: Trace): Trace | undefined {
  const from = later.moves.findIndex((move) => firstCallIdOf(move) !== undefined);
  const id = firstCallIdOf(later.moves[from]) ?? "";
  if (later.id !== earlier.id || isJudged(earlier) || !isUniqueCallId(id)) return undefined;
  const at = earlier.moves.findIndex((move) => firstCallIdOf(move) === id);
  // Another agent may be shown those calls, under a prompt or a task of its own.
  const isOld = (move: Move) =>
    move.type !== "user" || move.injected || earlier.moves.some((old) => isEarlierForm(old, move));
  if (at <= from || later.system !== earlier.system || !later.moves.slice(0, from).every(isOld))
    return undefined;
  const shared = earlier.moves.slice(at).filter(({ type }) => type !== "compaction");
  const [again, added] = [
    later.moves.slice(from, from + shared.length),
    later.moves.slice(from + shared.length),
  ];
  if (!shared.every((move, place) => isEarlierForm(move, again[place]))) return undefined;
  const kept = earlier.moves.map((move) => again[shared.indexOf(move)] ?? move);
  return {
    ...later,
    moves: [...kept, ...(added.length > 0 ? [{ type: "compaction" } as const] : []), ...added],
  };
}

function firstCallIdOf(move: Move | undefined): string | undefined {
  return move?.type === "agent" ? move.calls[0]?.id : undefined;
}

function isEarlierSnapshot(part: Trace, whole: Trace): boolean {
  return (
    part.id === whole.id &&
    !isJudged(part) &&
    part.system === whole.system &&
    part.moves.every((move, place) => isEarlierForm(move, whole.moves[place])) &&
    unreadIn(part).length <= unreadIn(whole).length
  );
}

/** A run with a label or a score is finished. */
function isJudged({ success, scores = {} }: Trace): boolean {
  return success !== null || Object.keys(scores).length > 0;
}

function isEarlierForm(move: Move, later: Move | undefined): boolean {
  if (move.type !== later?.type || move.timeMs !== later.timeMs) return false;
  if (move.type === "user" && later.type === "user") return move.text === later.text;
  if (move.type !== "agent" || later.type !== "agent") return true;
  return (
    move.text === later.text && move.calls.every((call, place) => isEarlierCall(call, later.calls[place]))
  );
}

/** The result may still be to come. */
function isEarlierCall({ id, tool, args, result }: TracedCall, later: TracedCall | undefined): boolean {
  return (
    id === later?.id &&
    tool === later.tool &&
    (!result || result.text === later.result?.text) &&
    JSON.stringify(args) === JSON.stringify(later.args)
  );
}
