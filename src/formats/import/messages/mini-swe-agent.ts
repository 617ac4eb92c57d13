import { outputOf } from "../../../engine/harness/read.ts";
import type { Json, JsonObject } from "../../../run/json.ts";
import { amountOf, idOf, objectOf, objectsOf, stringOf, textOf } from "../fields.ts";
import { FIT, recordByRecord, type Format } from "../format.ts";
import type { Trace } from "../trace.ts";
import { Conversation } from "./conversation.ts";
import { readMessage, type LoggedMessage } from "./message.ts";
import { joinedText, readResult, type Part } from "./parts.ts";

export const MINI_SWE_AGENT: Format = {
  name: "mini-swe-agent",
  recognises(record) {
    const { trajectory_format: format, messages } = objectOf(record);
    return Boolean(stringOf(format)?.startsWith("mini-swe-agent")) && Array.isArray(messages);
  },
  fit: () => FIT.named,
  createReader: recordByRecord(readTrajectory),
};

function readTrajectory(record: Json, file: string): Trace {
  const { messages, info, instance_id: id } = objectOf(record);
  const { config, model_stats: stats } = objectOf(info);
  const model = stringOf(objectOf(objectOf(config).model).model_name);
  const trace = conversationOf(objectsOf(messages), model).toTrace(idOf(id) ?? null, file);
  if (trace.moves.some((move) => move.type === "agent" && move.reply?.costUsd)) return trace;
  return { ...trace, totals: { usage: null, costUsd: amountOf(objectOf(stats).instance_cost) || null } };
}

function conversationOf(entries: JsonObject[], model: string | undefined): Conversation {
  const conversation = new Conversation();
  let unanswered = 0;
  let hasReplied = false;
  for (const entry of entries) {
    const extra = objectOf(entry.extra);
    const seconds = amountOf(extra.timestamp);
    const loggedMs = seconds === undefined ? undefined : Math.round(seconds * 1000);
    const message = readMessage(entry.role === "exit" ? { ...entry, role: "user" } : entry);
    if (!message) continue;

    if (message.speaker === "agent") {
      const reply = { ...billed(message, extra, model), parts: withActions(message.parts, extra) };
      unanswered = conversation.add(reply, { loggedMs })?.calls.length ?? 0;
      hasReplied = true;
    } else if (unanswered > 0 && extra.interrupt_type !== "FormatError") {
      conversation.add({ speaker: "tool", parts: [resultOf(entry, extra)] }, { loggedMs });
      unanswered--;
    } else {
      // Version 2 drops a reply that it cannot parse, but attaches the response to the error message that follows.
      const dropped = readMessage(extra.response);
      if (dropped)
        conversation.add(billed({ speaker: "agent", parts: dropped.parts.filter(isText) }, extra, model));
      const injected = hasReplied || extra.interrupt_type === "FormatError" || entry.role === "exit";
      conversation.add(message, { loggedMs, injected });
    }
  }
  return conversation;
}

function billed(message: LoggedMessage, extra: JsonObject, model: string | undefined): LoggedMessage {
  const response = readMessage({ choices: [], ...objectOf(extra.response) });
  return {
    ...message,
    model: response?.model ?? message.model ?? model,
    usage: response?.usage ?? message.usage,
    // Zero is written for a model whose price is not known.
    costUsd: amountOf(extra.cost) || undefined,
  };
}

function isText(part: Part): boolean {
  return part.type === "text";
}

function withActions(parts: Part[], extra: JsonObject): Part[] {
  if (!parts.every(isText)) return parts;
  const commands = Array.isArray(extra.actions)
    ? extra.actions.map((action) => textOf(objectOf(action).command ?? action))
    : fencedCommand(joinedText(parts));
  const calls = commands.map((command): Part => ({
    type: "call",
    call: { id: "", tool: "bash", args: { command } },
  }));
  return [...parts, ...calls];
}

/** A reply with no block, or with several, runs nothing. */
function fencedCommand(text: string): string[] {
  const opening = /```(?:bash|mswea_bash_command)[ \t\r]*\n/g;
  const commands: string[] = [];
  while (opening.test(text)) {
    const end = text.indexOf("\n```", opening.lastIndex);
    if (end === -1) break;
    commands.push(text.slice(opening.lastIndex, end).trim());
    opening.lastIndex = end + "\n```".length;
  }
  return commands.length === 1 ? commands : [];
}

function resultOf(entry: JsonObject, extra: JsonObject): Part {
  const result = readResult(entry);
  const code = extra.returncode ?? outputOf(result.text ?? "").exitCode ?? 0;
  return { ...result, failed: code !== 0 && code !== "0" };
}
