/**
 * Some logs write a whole conversation again at every step, as a log of requests or LangGraph's "values" stream does.
 * Each such record is a snapshot, and only the fullest one of a conversation is a run.
 */
import { isUniqueCallId } from "../../run/values.ts";
import { Marks } from "../conversations/marks.ts";
import { OpenConversations } from "../conversations/match.ts";
import { keysOfMove, outlineOfSnapshot } from "../conversations/outline.ts";
import type { Move } from "./move.ts";
import type { Trace } from "./trace.ts";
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
  readonly #open = new OpenConversations<Open>(MOST_OPEN);
  #begun = 0;

  /** Gives the runs that can no longer grow. */
  add({ trace, format }: Snapshot): Snapshot[] {
    const marks = new Marks(outlineOfSnapshot(trace), { session: trace.id ?? undefined });
    if (trace.id !== null && this.#open.hasPassed(marks, (open) => isEarlierSnapshot(trace, open.trace)))
      return [];
    const earlier = this.#open.find(marks, (open) => wholeOf(open, trace) !== undefined);
    const whole = earlier && wholeOf(earlier, trace);
    const latest = { trace: whole ?? trace, format, hasGrown: earlier !== undefined };
    const open = Object.assign(earlier ?? { number: this.#begun++ }, latest);

    const awaits = marks.ofIds(trace.moves.map(firstCallIdOf));
    const closed = this.#open.note(open, marks, { awaits });
    return closed ? [closed] : [];
  }

  /** A run without an id is named by its place, which must stay the same as the log grows. */
  finish(): Snapshot[] {
    return this.#open.closeAll().sort((a, b) => a.number - b.number);
  }
}

/** The conversation so far, if `later` does continue it. */
function wholeOf({ trace: earlier, hasGrown }: Open, later: Trace): Trace | undefined {
  if (!isEarlierSnapshot(earlier, later)) return isJudged(earlier) ? undefined : withDropped(later, earlier);
  // Two trials of a task may begin alike, so without an id the later must be just one reply or a new turn further on.
  const added = later.moves.slice(earlier.moves.length);
  const isNext = added[0]?.type === "user" || added.filter(({ type }) => type === "agent").length <= 1;
  return later.id !== null || (isEarlierSnapshot(later, earlier) ? hasGrown : isNext) ? later : undefined;
}

/**
 * An agent may drop its oldest messages as it goes. Where `later` takes up the last calls of `earlier`, this gives the
 * whole conversation, with a compaction before what is new.
 */
function withDropped(later: Trace, earlier: Trace): Trace | undefined {
  const from = later.moves.findIndex((move) => firstCallIdOf(move) !== undefined);
  const id = firstCallIdOf(later.moves[from]) ?? "";
  if (!isUniqueCallId(id)) return undefined;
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

/** A call's result may still be to come. */
function isEarlierForm(move: Move, later: Move | undefined): boolean {
  const laterKeys = later ? keysOfMove(later) : [];
  const resultsOf = (one?: Move) => (one?.type === "agent" ? one.calls : []).map(({ result }) => result);
  const laterResults = resultsOf(later);
  return (
    keysOfMove(move).every((key, place) => key === laterKeys[place]) &&
    resultsOf(move).every((result, place) => !result || result.text === laterResults[place]?.text)
  );
}
