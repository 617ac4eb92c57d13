/** Puts the sub-agents that Claude Code logs in files of their own into their parents' runs. */
import { sharedChars } from "../../../run/words.ts";
import { objectOf } from "../fields.ts";
import type { Move } from "../move.ts";
import type { Trace } from "../trace.ts";
import type { Conversation } from "./conversation.ts";

/** What one file holds of one session. A sub-agent's lines carry the session id of its parent. */
export interface SessionLog {
  /** More than one where the session was resumed. */
  ids: Set<string | null>;
  file: string;
  conversation: Conversation;
  replyIds: Map<Move, string>;
}

type DepthOf = (file: string) => number | undefined;

/** The runs do not depend on the order of the logs. Sub-agents whose parent is missing share one run. */
export function joinSubAgents(logs: SessionLog[], recordedDepthOf: DepthOf): Trace[] {
  const families = new Map<SessionLog, SessionLog[]>();
  const parentsById = new Map<string | null, SessionLog[]>();
  function addParent(log: SessionLog): void {
    families.set(log, []);
    for (const id of log.ids) if (id !== null) parentsById.set(id, [...(parentsById.get(id) ?? []), log]);
  }

  const used = logs.filter((log) => movesOf(log).length > 0);
  for (const log of used) if (!isSubAgent(log)) addParent(log);
  for (const log of used.filter(isSubAgent).toSorted(byStart)) {
    const parents = [...log.ids].flatMap((id) => parentsById.get(id) ?? []);
    const parent = nearestTo(log.file, parents);
    if (parent) families.get(parent)?.push(log);
    else addParent(log);
  }

  return [...families].map(([parent, subAgents]) => {
    const [id = null] = parent.ids;
    const trace = parent.conversation.toTrace(id, parent.file);
    if (subAgents.length === 0) return trace;
    const family = [parent, ...subAgents];
    setDepths(family, recordedDepthOf);
    const unread = family.flatMap(({ conversation }) => conversation.unread);
    return { ...trace, unread, moves: interleaved(withoutCopies(family)) };
  });
}

function movesOf({ conversation }: SessionLog): Move[] {
  return conversation.moves;
}

function isSubAgent(log: SessionLog): boolean {
  return movesOf(log).every(({ lane }) => lane !== undefined);
}

function byStart(a: SessionLog, b: SessionLog): number {
  const startOf = (log: SessionLog) => movesOf(log)[0]?.timeMs ?? Infinity;
  return startOf(a) - startOf(b) || a.file.localeCompare(b.file);
}

/** Of several copies of a session, a sub-agent belongs to the one in its own folder, and else to the longest. */
function nearestTo(file: string, parents: SessionLog[]): SessionLog | undefined {
  return parents.toSorted(
    (a, b) => sharedChars(file, b.file) - sharedChars(file, a.file) || movesOf(b).length - movesOf(a).length,
  )[0];
}

/** Where no file records a sub-agent's depth, its first message is the prompt of the call that started it. */
function setDepths(family: SessionLog[], recordedDepthOf: DepthOf): void {
  const depthByPrompt = new Map<unknown, number>();
  for (const log of family) {
    const moves = movesOf(log);
    if (isSubAgent(log)) {
      const prompt = moves.find((move) => move.type === "user")?.text ?? "";
      const depth = recordedDepthOf(log.file) || depthByPrompt.get(prompt) || 1;
      for (const move of moves) move.depth = (move.depth ?? 1) + depth - 1;
    }
    for (const move of moves)
      for (const { args } of move.type === "agent" ? move.calls : [])
        depthByPrompt.set(objectOf(args).prompt, (move.depth ?? 0) + 1);
  }
}

/** A forked sub-agent's log repeats replies of the agent that it was forked from. */
function withoutCopies(family: SessionLog[]): Move[][] {
  const seen = new Set<string | undefined>();
  return family.map((log) => {
    const own = movesOf(log).filter((move) => !seen.has(log.replyIds.get(move)));
    for (const id of log.replyIds.values()) seen.add(id);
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
