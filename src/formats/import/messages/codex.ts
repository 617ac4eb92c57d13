import { outputOf, speakerOf } from "../../../engine/harness/read.ts";
import { isObject, type JsonObject } from "../../../run/json.ts";
import { amountOf, idOf, objectOf, stringOf, timeOf } from "../fields.ts";
import type { Format, FormatReader } from "../format.ts";
import { copiedLinesIn, mayHoldCopy } from "./codex-fork.ts";
import { CodexMeter } from "./codex-meter.ts";
import { Conversation } from "./conversation.ts";
import { readMessage } from "./message.ts";
import { joinedText, type Part } from "./parts.ts";
import { joinSubAgents, type SessionLog } from "./sub-agents.ts";

const LINE_TYPES = new Set(["session_meta", "turn_context", "response_item", "event_msg", "compacted"]);

/** Codex marks a whole log in this way when it migrates an old one. */
const ALL_INHERITED =
  "Codex marks all of this sub-agent's log as its parent's history, so it has no calls of its own to count.";

export const CODEX: Format = {
  name: "Codex rollout",
  recognises(record) {
    const { type, payload } = objectOf(record);
    return LINE_TYPES.has(stringOf(type) ?? "") && isObject(payload);
  },
  hasOtherRecords: true,
  spansFiles: true,
  createReader,
};

interface Rollout {
  id: string | null;
  file: string;
  model?: string;
  /** A sub-agent has a rollout of its own. */
  subAgent: SessionLog["subAgent"];
  lane: string | undefined;
  /** The ordinal of a sub-agent's first own line. The lines before it are a copy of its parent's history. */
  ownStart: number;
  header: JsonObject;
  /** The lines of a log that may open with such a copy and does not say where it ends. They are read once it is whole. */
  waiting?: JsonObject[];
  conversation: Conversation;
  meter: CodexMeter;
}

function createReader(): FormatReader {
  const rollouts: Rollout[] = [];

  return {
    read(record, file) {
      const line = objectOf(record);
      let rollout = rollouts.at(-1);
      if (rollout?.file === file && isInherited(line, rollout)) {
        inherit(rollout, line);
        return [];
      }
      const id = line.type === "session_meta" ? (idOf(objectOf(line.payload).id) ?? null) : null;
      const isAnother = id !== null && id !== rollout?.id;
      if (rollout && (isAnother || rollout.file !== file)) readWaiting(rollout);
      // A fork starts with its own id and then its parent's, with nothing between them.
      if (rollout?.file !== file || (isAnother && hasMoves(rollout)) || (id !== null && line.ordinal === 0))
        rollouts.push((rollout = startRollout(id, file, line)));
      else if (isAnother) rollout.waiting ??= [];
      if (rollout.waiting && id === null) rollout.waiting.push(line);
      else addLine(rollout, line);
      return [];
    },
    finish() {
      const traces = joinSubAgents(rollouts.map(finishLog));
      const inherited = rollouts.filter((rollout) => rollout.ownStart > 0 && !hasMoves(rollout));
      return [...traces, ...inherited.map(({ file }) => ({ file, message: ALL_INHERITED }))];
    },
  };
}

function hasMoves({ conversation }: Rollout): boolean {
  return conversation.moves.length > 0;
}

function finishLog(rollout: Rollout): SessionLog {
  const { id, file, subAgent, conversation, meter } = rollout;
  readWaiting(rollout);
  meter.settle();
  return { trace: conversation.toTrace(id, file), ids: id === null ? [] : [id], subAgent };
}

/** From a rollout's `session_meta`: the agent that started it, and then the session's main agent. None for that one. */
export function parentIdsOf(meta: JsonObject): string[] {
  const parentId = idOf(meta.parent_thread_id ?? spawnOf(meta).parent_thread_id);
  const mainId = idOf(meta.session_id);
  if (parentId === undefined) return [];
  return mainId === undefined || mainId === meta.id ? [parentId] : [parentId, mainId];
}

function spawnOf({ source }: JsonObject): JsonObject {
  return objectOf(objectOf(objectOf(source).subagent).thread_spawn);
}

function startRollout(id: string | null, file: string, header: JsonObject): Rollout {
  const meta = objectOf(header.payload);
  const ownStart = amountOf(meta.subagent_history_start_ordinal);
  const { depth } = spawnOf(meta);
  const parentIds = parentIdsOf(meta);
  const isSubAgent = parentIds.length > 0 || depth !== undefined;
  return {
    id,
    file,
    subAgent: isSubAgent
      ? { parentIds, depth: Number.isSafeInteger(depth) ? amountOf(depth) : undefined }
      : undefined,
    lane: isSubAgent ? (id ?? file) : undefined,
    ownStart: ownStart ?? 0,
    header,
    waiting: ownStart === undefined && mayHoldCopy(meta) ? [] : undefined,
    conversation: new Conversation(),
    meter: new CodexMeter(),
  };
}

function readWaiting(rollout: Rollout): void {
  const lines = rollout.waiting?.splice(0) ?? [];
  const copied = copiedLinesIn(lines, rollout.header);
  lines.forEach((line, place) => (place < copied ? inherit : addLine)(rollout, line));
}

/** Ordinal 0 is a rollout's own header, so it opens the next one where several files were joined. */
function isInherited(line: JsonObject, { ownStart }: Rollout): boolean {
  const ordinal = amountOf(line.ordinal) ?? 0;
  return ordinal > 0 && ordinal < ownStart;
}

/** The parent's calls and tokens count in the parent's run. Only its model and its running total carry over. */
function inherit(rollout: Rollout, line: JsonObject): void {
  const payload = objectOf(line.payload);
  if (line.type === "turn_context") addLine(rollout, line);
  if (payload.type === "token_count") rollout.meter.startFrom(objectOf(payload.info));
}

function addLine(rollout: Rollout, line: JsonObject): void {
  const payload = objectOf(line.payload);
  switch (line.type) {
    case "session_meta":
    case "turn_context":
      rollout.model = stringOf(payload.model) ?? rollout.model;
      break;
    case "response_item":
      addItem(rollout, payload, timeOf(line.timestamp));
      break;
    case "compacted":
      rollout.meter.settle();
      rollout.conversation.compact({ lane: rollout.lane, loggedMs: timeOf(line.timestamp) });
      break;
    default:
      // The other events repeat items.
      if (payload.type === "token_count") rollout.meter.count(objectOf(payload.info));
      if (payload.type === "task_complete") rollout.conversation.endReply();
  }
}

function addItem(
  { conversation, meter, model, lane }: Rollout,
  item: JsonObject,
  loggedMs: number | undefined,
): void {
  const message = readMessage(item);
  if (!message) return;
  const move = conversation.add(
    { ...message, model, parts: message.parts.map(withFailure) },
    { loggedMs, lane, joinsReplies: true, injected: speakerOf(joinedText(message.parts)) !== "person" },
  );
  if (move) meter.replied(move);
  else if (message.speaker === "user") meter.settle();
}

function withFailure(part: Part): Part {
  if (part.type !== "result" || part.text === null) return part;
  const { exitCode, hasFailed } = outputOf(part.text);
  return { ...part, failed: part.failed || hasFailed || Boolean(exitCode) };
}
