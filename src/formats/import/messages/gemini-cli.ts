import { isObject, type Json, type JsonObject } from "../../../run/json.ts";
import { idOf, objectOf, objectsOf, stringOf, timeOf } from "../fields.ts";
import type { Format, FormatReader } from "../format.ts";
import type { TracedCall } from "../move.ts";
import { unreadOf } from "../unread.ts";
import { callBlock } from "./blocks/block.ts";
import { Conversation } from "./conversation.ts";
import { COMPACTION, GeminiCliLog, isReply } from "./gemini-cli-log.ts";
import type { LoggedMessage } from "./message.ts";
import { isHarnessText, joinedText, readParts, type Part } from "./parts.ts";
import { joinSubAgents, type SessionLog } from "./sub-agents.ts";
import { readUsage } from "./usage.ts";

const EDITS = ["$set", "$patch", "$rewindTo"];
/** These are shown to the person, or written in the model's name. The agent does nothing in them. */
const NO_ACTION = new Set<Json | undefined>(["info", "warning", "error", "gemini"]);

/** A session is one JSON document, or a header and then a message or an edit on each line. */
export const GEMINI_CLI: Format = {
  name: "Gemini CLI",
  recognises: (record) => linesOf(record).some((line) => isHeader(line) || isMessage(line, "gemini")),
  claims: (record) => isMessage(record) || EDITS.some((key) => key in objectOf(record)),
  hasOtherRecords: true,
  spansFiles: true,
  createReader,
};

interface Session {
  file: string;
  header: JsonObject;
  log: GeminiCliLog;
}

/** The lines may have been saved as one list. */
function linesOf(record: Json): JsonObject[] {
  return objectsOf([record].flat());
}

function isHeader({ sessionId, projectHash, messages }: JsonObject): boolean {
  if (typeof sessionId !== "string") return false;
  return typeof projectHash === "string" || objectsOf(messages).some((one) => isMessage(one, "gemini"));
}

function isMessage(record: Json, type?: string): boolean {
  return isObject(record) && "id" in record && "content" in record && (!type || record.type === type);
}

function createReader(): FormatReader {
  const sessions: Session[] = [];
  return {
    read(record, file) {
      for (const line of linesOf(record)) {
        let session = sessions.at(-1);
        if (session?.file !== file || (isHeader(line) && line.sessionId !== session.header.sessionId)) {
          const { sessionId = null, kind = null } = line;
          session = { file, header: { sessionId, kind }, log: new GeminiCliLog() };
          sessions.push(session);
        }
        session.log.apply(line);
      }
      return [];
    },
    finish: () => joinSubAgents(sessions.splice(0).map(readSession)),
  };
}

/** A sub-agent's log is `<session id>/<its own id>.jsonl`, and the call that started it names it once it is done. */
function readSession({ file, header, log: { entries } }: Session): SessionLog {
  const id = idOf(header.sessionId);
  const [name = "", folder] = file.split(/[/\\]/).reverse();
  const lane = header.kind === "subagent" ? name.replace(/\..*/, "") : undefined;
  const started = entries.flatMap(({ toolCalls }) => objectsOf(toolCalls)).map(({ agentId }) => agentId);
  const idsOf = (...values: (Json | undefined)[]) => values.flatMap((value) => idOf(value) ?? []);
  return {
    trace: conversationOf(entries, lane).toTrace(id ?? null, file),
    ids: idsOf(id, ...started),
    subAgent: lane === undefined ? undefined : { parentIds: idsOf(id, lane === id ? folder : null) },
  };
}

function conversationOf(entries: readonly JsonObject[], lane: string | undefined): Conversation {
  const conversation = new Conversation();
  let calls: TracedCall[] = [];
  for (const entry of entries) {
    const context = { lane, loggedMs: timeOf(entry.timestamp) };
    if (entry.type === COMPACTION) conversation.compact(context);
    else if (isReply(entry)) {
      calls = conversation.add(readReply(entry), context)?.calls ?? [];
      for (const call of objectsOf(entry.toolCalls)) {
        const loggedMs = timeOf(call.timestamp);
        conversation.add({ speaker: "tool", parts: resultOf(call) }, { lane, loggedMs });
      }
    } else if (entry.type === "user") {
      // Results are logged again here, as they were sent to the model.
      const parts = readParts(entry.content).filter(
        (part) => part.type !== "result" || calls.some(({ id, result }) => id === part.id && !result),
      );
      conversation.add({ speaker: "user", parts }, { ...context, injected: isHarnessText(parts) });
    } else if (!NO_ACTION.has(entry.type)) conversation.unread.push(unreadOf("message", entry));
  }
  return conversation;
}

function readReply({ content, toolCalls, model, tokens }: JsonObject): LoggedMessage {
  const calls = readParts(objectsOf(toolCalls).map(({ id, name, args }) => callBlock(id, name, args)));
  const parts = readParts(content).filter(({ type }) => type !== "call" || calls.length === 0);
  const {
    input = null,
    output = null,
    cached = null,
    thoughts = 0,
    tool = null,
    total = 0,
  } = objectOf(tokens);
  const usage = readUsage({
    promptTokenCount: input,
    candidatesTokenCount: output,
    cachedContentTokenCount: cached,
    thoughtsTokenCount: thoughts,
    toolUsePromptTokenCount: tool,
    totalTokenCount: total,
  });
  return {
    speaker: "agent",
    parts: [...parts, ...calls],
    model: stringOf(model),
    usage: tokens ? usage : null,
  };
}

/** A call's `result` may hold the results of the calls beside it too. */
function resultOf({ id: callId, name, result, status }: JsonObject): Part[] {
  const [id, failed] = [idOf(callId), status === "error" || status === "cancelled"];
  if (!result && !failed) return [];
  const parts = readParts(result);
  const results = parts.filter((part) => part.type === "result");
  const own = results.find((part) => part.id === id) ?? results[0];
  const text = own ? own.text : joinedText(parts) || null;
  return [{ type: "result", id, tool: stringOf(name), text, failed: failed || own?.failed === true }];
}
