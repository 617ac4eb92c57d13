import type { Json, JsonObject } from "../../../run/json.ts";
import { amountOf, idOf, objectOf, stringOf, textOf, timeOf } from "../fields.ts";
import type { Format, FormatReader } from "../format.ts";
import type { Move } from "../move.ts";
import { ClaudeCodeCost } from "./claude-code-cost.ts";
import { Conversation } from "./conversation.ts";
import { readMessage } from "./message.ts";
import { isHarnessText } from "./parts.ts";
import { joinSubAgents, type SessionLog } from "./sub-agents.ts";

const BOUNDARIES = new Set<Json | undefined>(["compact_boundary", "microcompact_boundary"]);

/** The model named on notices that Claude Code writes itself, such as an API error. */
const NO_MODEL = "<synthetic>";

/** A sub-agent has a file of its own, which may be read before or after its parent's. */
export const CLAUDE_CODE: Format = {
  name: "Claude Code",
  recognises,
  claims: (record) => objectOf(record).type === "cost-state",
  hasOtherRecords: true,
  spansFiles: true,
  createReader,
};

/** What one file holds of one session. A sub-agent's lines carry the session id of its parent. */
interface Session {
  /** More than one where the session was resumed. */
  ids: Set<string | null>;
  file: string;
  conversation: Conversation;
  cost: ClaudeCodeCost;
  replyIds: Map<Move, string>;
  depthByLane: Map<string, number>;
  /** The depth of a sub-agent that a call would start, by the call's id and by the prompt that it hands down. */
  depthByCall: Map<string, number>;
}

interface Place {
  session: Session;
  lane: string | undefined;
}

function recognises(record: Json): boolean {
  const line = objectOf(record);
  // Lines with no message are wanted too, since they are links in the chain of parents.
  if ("parentUuid" in line && "uuid" in line) return true;
  if (line.type === "system") return BOUNDARIES.has(line.subtype);
  return (
    ((line.type === "user" || line.type === "assistant") && "content" in objectOf(line.message)) ||
    isSubAgentMeta(line)
  );
}

/** The content of `agent-<id>.meta.json`. */
function isSubAgentMeta(line: JsonObject): boolean {
  return typeof line.agentType === "string" && !("type" in line || "role" in line || "messages" in line);
}

function createReader(): FormatReader {
  const logs: Session[] = [];
  const depthByStem = new Map<string, number>();
  // These two are cleared for each file, because a forked session repeats the ids of another file's lines.
  const sessions = new Map<string | null, Session>();
  const places = new Map<string | undefined, Place>();

  function startSession(file: string): Session {
    const session = {
      ids: new Set<string | null>(),
      file,
      conversation: new Conversation(),
      cost: new ClaudeCodeCost(),
      replyIds: new Map(),
      depthByLane: new Map(),
      depthByCall: new Map(),
    };
    logs.push(session);
    return session;
  }

  function sessionOf(line: JsonObject, file: string, parent: Place | undefined): Session {
    const id = idOf(line.sessionId ?? line.session_id) ?? null;
    // A resumed session takes a new id, and carries on from the last line of the old one.
    const session = sessions.get(id) ?? parent?.session ?? startSession(file);
    sessions.set(id, session);
    session.ids.add(id);
    return session;
  }

  function readLine(line: JsonObject, file: string): void {
    const uuid = idOf(line.uuid);
    const parent = places.get(idOf(line.parentUuid ?? line.logicalParentUuid));
    const earlier = places.get(uuid);
    const place = { session: sessionOf(line, file, parent), lane: laneOf(line, parent) };
    if (earlier?.session === place.session) return;
    if (uuid) places.set(uuid, place);
    addLine(line, place);
  }

  return {
    read(record, file) {
      const line = objectOf(record);
      if (isSubAgentMeta(line)) {
        if (Number.isSafeInteger(line.spawnDepth))
          depthByStem.set(stemOf(file), amountOf(line.spawnDepth) ?? 0);
        return [];
      }
      if (file !== logs.at(-1)?.file) for (const map of [sessions, places]) map.clear();
      if (line.type === "cost-state") sessions.get(idOf(line.sessionId) ?? null)?.cost.count(line);
      else for (const one of [line, ...subAgentLinesIn(line)]) readLine(one, file);
      return [];
    },
    finish: () => joinSubAgents(logs.map((log) => logOf(log, depthByStem.get(stemOf(log.file))))),
  };
}

function logOf({ ids, file, conversation, cost, replyIds }: Session, depth: number | undefined): SessionLog {
  const [id = null] = ids;
  const known = [...ids].filter((one) => one !== null);
  const trace = conversation.toTrace(id, file);
  if (cost.totalUsd !== null) trace.totals = { usage: null, costUsd: cost.totalUsd };
  const isSubAgent = trace.moves.every(({ lane }) => lane !== undefined);
  return { trace, ids: known, replyIds, subAgent: isSubAgent ? { parentIds: known, depth } : undefined };
}

/** A `progress` line may hold a sub-agent's latest message. Its `normalizedMessages` only repeat the earlier ones. */
function subAgentLinesIn(line: JsonObject): JsonObject[] {
  const { message, agentId = line.parentToolUseID ?? null } = objectOf(line.data);
  if (line.type !== "progress" || !objectOf(message).message) return [];
  const { sessionId = null, timestamp = null } = line;
  return [{ timestamp, ...objectOf(message), sessionId, agentId, isSidechain: true }];
}

/** What `agent-1.jsonl` and `agent-1.meta.json` share. */
function stemOf(file: string): string {
  return file.replace(/\.[^/\\]*$/, "");
}

/** Older logs give a sub-agent no id, so it is named after the first line of its chain. */
function laneOf(line: JsonObject, parent: Place | undefined): string | undefined {
  if (line.isSidechain !== true) return idOf(line.parent_tool_use_id);
  return idOf(line.agentId) ?? parent?.lane ?? idOf(line.uuid) ?? "sidechain";
}

/** A sub-agent names the call that started it, or else opens with that call's prompt. */
function depthOf(line: JsonObject, { session, lane }: Place): number | undefined {
  if (lane === undefined) return undefined;
  const { depthByLane, depthByCall } = session;
  const depth =
    depthByLane.get(lane) ??
    depthByCall.get(lane) ??
    depthByCall.get(textOf(objectOf(line.message).content)) ??
    1;
  if (line.message) depthByLane.set(lane, depth);
  return depth;
}

function addLine(line: JsonObject, place: Place): void {
  const { conversation, cost, replyIds, depthByCall } = place.session;
  const context = { lane: place.lane, depth: depthOf(line, place), loggedMs: timeOf(line.timestamp) };
  if (BOUNDARIES.has(line.subtype) || line.isCompactSummary === true) conversation.compact(context);

  const fields = messageOf(line);
  const message = readMessage(fields);
  if (!fields || !message) return;
  const isMeta = line.isMeta === true || fields.isMeta === true || line.isCompactSummary === true;
  const replyId = idOf(fields.id ?? line.requestId);
  const move = conversation.add(
    { ...message, costUsd: amountOf(line.costUSD) },
    { ...context, replyId, injected: isMeta || isHarnessText(message.parts) },
  );
  if (move && replyId) replyIds.set(move, replyId);
  if (move && message.model === NO_MODEL) move.reply = null;
  if (move?.reply) cost.replied();
  for (const part of message.parts) {
    if (part.type !== "call") continue;
    for (const key of [part.call.id, stringOf(objectOf(part.call.args).prompt)])
      if (key) depthByCall.set(key, (context.depth ?? 0) + 1);
  }
}

/** What a person types while the agent works is logged as an attachment. Notices from tasks and peers are too. */
function messageOf(line: JsonObject): JsonObject | undefined {
  if (line.type === "user" || line.type === "assistant")
    return { role: line.type, ...objectOf(line.message) };
  const { type, prompt = null, commandMode = "prompt", origin, isMeta } = objectOf(line.attachment);
  if (type !== "queued_command") return undefined;
  const isTyped = commandMode === "prompt" && (objectOf(origin).kind ?? "human") === "human";
  return { role: "user", content: prompt, isMeta: isMeta === true || !isTyped };
}
