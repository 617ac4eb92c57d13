/**
 * The log of a Codex sub-agent or fork opens with a copy of its parent's history. Newer logs say where the copy ends.
 * For older ones that is worked out here.
 */
import type { JsonObject } from "../../../run/json.ts";
import { objectOf, stringOf, textOf, timeOf } from "../fields.ts";

/** Some versions answer the parent's call to `spawn_agent` with these words, in the copy. */
const SPAWNED = "You are the newly spawned agent";
/** A UUID of version 7 starts with its time, so such ids sort by age. */
const UUID_7 = /^[\da-f]{8}-[\da-f]{4}-7/;
/** The copy is written at once, where a model takes longer than this to reply. */
const COPYING_MS = 1000;

export function mayHoldCopy(meta: JsonObject): boolean {
  return Boolean(meta.forked_from_id ?? objectOf(objectOf(meta.source).subagent).thread_spawn);
}

/** How many of the lines after the log's `header` are copies. Where they hold no work, none is taken for one. */
export function copiedLinesIn(lines: JsonObject[], header: JsonObject): number {
  const end = endByTurnId(lines, header) ?? endByMark(lines) ?? endByTime(lines, header);
  return lines.slice(0, end).some(isWork) ? end : 0;
}

function endByTurnId(lines: JsonObject[], header: JsonObject): number | undefined {
  const id = stringOf(objectOf(header.payload).id) ?? "";
  const turnIds = lines.map(({ payload }) => stringOf(objectOf(payload).turn_id) ?? "");
  const own = turnIds.findIndex((turnId) => UUID_7.test(turnId) && turnId.slice(0, 13) >= id.slice(0, 13));
  return UUID_7.test(id) && own >= 0 ? own : undefined;
}

function endByMark(lines: JsonObject[]): number | undefined {
  const place = lines.findLastIndex(({ payload }) => textOf(objectOf(payload).output).startsWith(SPAWNED));
  return place < 0 ? undefined : place + 1;
}

/** Copied lines have their old times, or the time of the copying. Its own work starts with the last task before a pause. */
function endByTime(lines: JsonObject[], header: JsonObject): number {
  let lastMs = timeOf(header.timestamp) ?? NaN;
  const pauseAt = lines.findIndex(({ timestamp }) => {
    const [beforeMs, ms] = [lastMs, timeOf(timestamp) ?? lastMs];
    lastMs = Math.max(lastMs, ms);
    return ms - beforeMs >= COPYING_MS;
  });
  const opening = lines.slice(0, pauseAt + 1).map(({ payload }) => objectOf(payload));
  const taskAt = opening.findLastIndex(({ type }) => type === "task_started");
  return Math.max(0, taskAt >= 0 ? taskAt : opening.findLastIndex(({ role }) => role === "user"));
}

function isWork({ payload }: JsonObject): boolean {
  const { role, type, info } = objectOf(payload);
  return (
    role === "assistant" ||
    (stringOf(type) ?? "").endsWith("_call") ||
    (type === "token_count" && Boolean(info))
  );
}
