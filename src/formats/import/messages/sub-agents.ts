/** Coding agents log each sub-agent in a file of its own. This puts those logs into their parents' runs. */
import { sharedChars } from "../../../run/words.ts";
import { objectOf } from "../fields.ts";
import type { Move } from "../move.ts";
import type { Trace } from "../trace.ts";

/** What one file holds of one session or sub-agent. */
export interface SessionLog {
  trace: Trace;
  /** The ids by which its sub-agents may name it. */
  ids: string[];
  /** Only for a sub-agent, whose moves must all have a lane. */
  subAgent?: {
    /** The ids of its parent or of the whole session, the nearest first. */
    parentIds: string[];
    /** Where a file records it. */
    depth?: number;
  };
  /** The provider's id for each reply, by which a copy in another log is known. */
  replyIds?: Map<Move, string>;
}

/** The runs do not depend on the order of the logs. Sub-agents whose parent is missing share one run. */
export function joinSubAgents(logs: SessionLog[]): Trace[] {
  const families = new Map<SessionLog, SessionLog[]>();
  const headsById = new Map<string, Set<SessionLog>>();
  function add(log: SessionLog, head: SessionLog): void {
    families.set(head, [...(families.get(head) ?? []), log]);
    for (const id of [...log.ids, ...(log.subAgent?.parentIds ?? [])])
      headsById.set(id, (headsById.get(id) ?? new Set<SessionLog>()).add(head));
  }

  const used = logs.filter(({ trace }) => trace.moves.length > 0);
  for (const log of used) if (!log.subAgent) add(log, log);
  for (const log of used.filter(({ subAgent }) => subAgent).toSorted(byStart)) {
    const heads = log.subAgent?.parentIds.flatMap((id) => [...(headsById.get(id) ?? [])]) ?? [];
    add(log, nearestTo(log, heads) ?? log);
  }

  return [...families].map(([{ trace }, family]) => {
    setDepths(family);
    if (family.length === 1) return trace;
    const unread = family.flatMap((log) => log.trace.unread ?? []);
    return { ...trace, unread, moves: interleaved(withoutCopies(family)) };
  });
}

/** A sub-agent comes after the one that started it. */
function byStart(a: SessionLog, b: SessionLog): number {
  const startOf = ({ trace }: SessionLog) => trace.moves[0]?.timeMs ?? Infinity;
  const depthOf = ({ subAgent }: SessionLog) => subAgent?.depth ?? 0;
  return startOf(a) - startOf(b) || depthOf(a) - depthOf(b) || a.trace.file.localeCompare(b.trace.file);
}

/** Of several copies of a session, a sub-agent belongs to the one in its own folder, and else to the longest. */
function nearestTo({ trace: { file } }: SessionLog, heads: SessionLog[]): SessionLog | undefined {
  return heads.toSorted(
    ({ trace: a }, { trace: b }) =>
      sharedChars(file, b.file) - sharedChars(file, a.file) || b.moves.length - a.moves.length,
  )[0];
}

/** Where no file records a sub-agent's depth, its first message is the prompt of the call that started it. */
function setDepths(family: SessionLog[]): void {
  const depthByPrompt = new Map<unknown, number>();
  for (const { trace, subAgent } of family) {
    if (subAgent) {
      const prompt = trace.moves.find((move) => move.type === "user")?.text ?? "";
      const depth = subAgent.depth || depthByPrompt.get(prompt) || 1;
      for (const move of trace.moves) move.depth = (move.depth ?? 1) + depth - 1;
    }
    for (const move of trace.moves)
      for (const { args } of move.type === "agent" ? move.calls : [])
        depthByPrompt.set(objectOf(args).prompt, (move.depth ?? 0) + 1);
  }
}

/**
 * A parent's log may show part of a sub-agent's work, and the sub-agent's own log then takes its place. A forked
 * sub-agent's log repeats replies of the agent that it was forked from.
 */
function withoutCopies(family: SessionLog[]): Move[][] {
  const laneOf = ({ trace, subAgent }: SessionLog) => subAgent && trace.moves[0]?.lane;
  const loggedLanes = new Set(family.flatMap((log) => laneOf(log) ?? []));
  const seen = new Set<string | undefined>();
  return family.map((log) => {
    const own = log.trace.moves
      .filter(({ lane }) => lane === undefined || lane === laneOf(log) || !loggedLanes.has(lane))
      .filter((move) => !seen.has(log.replyIds?.get(move)));
    for (const id of own.flatMap((move) => log.replyIds?.get(move) ?? [])) seen.add(id);
    return own;
  });
}

/** In order of time, but each log keeps its own order where its clock steps back, and the parent opens the run. */
function interleaved([parent = [], ...subAgents]: Move[][]): Move[] {
  const [opening, ...rest] = parent;
  const timed = [rest, ...subAgents].flatMap((moves) => {
    let atMs = 0;
    return moves.map((move) => ({ move, atMs: (atMs = Math.max(atMs, move.timeMs ?? 0)) }));
  });
  const later = timed.toSorted((a, b) => a.atMs - b.atMs).map(({ move }) => move);
  return opening ? [opening, ...later] : later;
}
