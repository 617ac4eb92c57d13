import type { Json, JsonObject } from "../../../run/json.ts";
import type { Usage } from "../../../run/values.ts";
import { amountOf, idOf, objectOf, objectsOf, stringOf, usageOf } from "../fields.ts";
import type { Format, FormatReader } from "../format.ts";
import { splitAtSteps } from "./blocks/ai-sdk.ts";
import { callBlock, resultBlock, textBlock } from "./blocks/block.ts";
import { Conversation, type Context } from "./conversation.ts";
import { readParts } from "./parts.ts";
import { joinSubAgents, type SessionLog } from "./sub-agents.ts";
import { sumOf } from "./usage.ts";

/** Bookkeeping, in which the agent does nothing. */
const NO_ACTION = /^(step-start|step-finish|snapshot|patch|agent|retry)$/;

/** What `opencode export` writes. A sub-agent is a session of its own, with an export of its own. */
export const OPENCODE: Format = {
  name: "opencode",
  recognises: (record) =>
    objectsOf(objectOf(record).messages).some(
      ({ info, parts }) => "role" in objectOf(info) && Array.isArray(parts),
    ),
  spansFiles: true,
  createReader,
};

function createReader(): FormatReader {
  const logs: SessionLog[] = [];
  return {
    read(record, file) {
      logs.push(readSession(objectOf(record), file));
      return [];
    },
    finish: () => joinSubAgents(logs),
  };
}

function readSession(session: JsonObject, file: string): SessionLog {
  const [id, parentId] = [idOf(objectOf(session.info).id), idOf(objectOf(session.info).parentID)];
  const lane = parentId && (id ?? file);
  const messages = objectsOf(session.messages);
  const conversation = new Conversation();
  let prunings = pruningTimesOf(messages);

  for (const message of messages) {
    const info = objectOf(message.info);
    const createdMs = amountOf(objectOf(info.time).created);
    const context = { lane, loggedMs: createdMs };
    const toCome = prunings.filter((ms) => ms > (createdMs ?? 0));
    if (toCome.length < prunings.length || info.summary === true) conversation.compact(context);
    prunings = toCome;
    if (info.role === "assistant") addSteps(conversation, message, { lane, startedMs: createdMs });
    else conversation.add({ speaker: "user", parts: partsOf(objectsOf(message.parts)) }, context);
  }
  return {
    trace: conversation.toTrace(id ?? null, file),
    ids: id ? [id] : [],
    subAgent: parentId ? { parentIds: [parentId] } : undefined,
  };
}

/** opencode clears old results from the prompt, and notes the time on each. */
function pruningTimesOf(messages: JsonObject[]): number[] {
  const parts = messages.flatMap((message) => objectsOf(message.parts));
  return parts.flatMap(({ state }) => amountOf(objectOf(objectOf(state).time).compacted) ?? []);
}

/** Each step of a message is one model call. */
function addSteps(conversation: Conversation, message: JsonObject, { lane, startedMs }: Context): void {
  const info = objectOf(message.info);
  const steps = splitAtSteps(message).map((step) => objectsOf(objectOf(step).parts));
  for (const [place, step] of steps.entries()) {
    const bill = step.find(({ type }) => type === "step-finish") ?? (steps.length === 1 ? info : {});
    const [parts, usage] = [partsOf(step), readTokens(bill.tokens)];
    // A request that failed leaves an empty message.
    if (step.length === 0 && !usage) continue;
    const tools = step.filter(({ type }) => type === "tool");
    const move = conversation.add(
      // The cost is 0 wherever opencode has no price for the model.
      {
        speaker: "agent",
        parts,
        model: stringOf(info.modelID),
        usage,
        costUsd: amountOf(bill.cost) || undefined,
      },
      {
        lane,
        startedMs: place === 0 ? startedMs : undefined,
        loggedMs: amountOf(timesOf(tools[0]).start ?? objectOf(info.time).completed),
      },
    );
    // A command that the person runs is logged as a reply with no step and no tokens.
    if (move && info.tokens && !usage && step.length === tools.length) move.reply = null;
    for (const tool of tools) {
      const loggedMs = amountOf(timesOf(tool).end);
      conversation.add({ speaker: "tool", parts: readParts(resultOf(tool)) }, { lane, loggedMs });
    }
  }
}

function timesOf(tool: JsonObject | undefined): JsonObject {
  return objectOf(objectOf(tool?.state).time);
}

function partsOf(parts: JsonObject[]) {
  return readParts(parts.flatMap(blocksOf));
}

function blocksOf(part: JsonObject): JsonObject[] {
  if (part.type === "tool") return [callBlock(part.callID, part.tool, objectOf(part.state).input)];
  if (part.type === "subtask") return [textBlock(part.prompt)];
  if (part.type === "text")
    return part.ignored === true ? [] : [textBlock(part.text, part.synthetic === true)];
  return NO_ACTION.test(stringOf(part.type) ?? "") ? [] : [part];
}

function resultOf({ callID, tool, state }: JsonObject): JsonObject[] {
  const { status, output, error, metadata, attachments } = objectOf(state);
  if (status === "error") return [resultBlock(callID, tool, error, true)];
  if (status !== "completed") return [];
  // Every image that is read has the same output.
  const files = objectsOf(attachments).map(({ url = null }) => url);
  const value = files.length > 0 ? [output ?? null, ...files] : output;
  return [resultBlock(callID, tool, value, Boolean(objectOf(metadata).exit))];
}

/** `input` leaves out the cache. `output` leaves out reasoning, except in older versions, as the total shows. */
function readTokens(tokens: Json | undefined): Usage | null {
  const { input, output, reasoning, cache, total } = objectOf(tokens);
  const { read, write } = objectOf(cache);
  const inputTokens = sumOf(input, read, write);
  if (!sumOf(inputTokens, output)) return null;
  return usageOf(
    inputTokens,
    sumOf(output, sumOf(inputTokens, output) === total ? 0 : reasoning),
    read,
    write,
  );
}
