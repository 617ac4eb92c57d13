/** The `steps` of the AI SDK's `generateText`, `streamText` and agents. A step is one model call with its results. */
import type { Json, JsonObject } from "../../../run/json.ts";
import { idOf, objectOf, objectsOf, stringOf, timeOf, unwrapped } from "../fields.ts";
import type { Trace } from "../trace.ts";
import { unreadOf } from "../unread.ts";
import { Conversation } from "./conversation.ts";
import { readMessages, type LoggedMessage } from "./message.ts";
import { readParts, type Part } from "./parts.ts";
import { requestItems } from "./request.ts";
import { seriesFormat } from "./series.ts";
import { readUsage } from "./usage.ts";

export const AI_SDK_STEPS = seriesFormat({
  name: "AI SDK steps",
  keys: ["steps"],
  isItem: isStep,
  read: (steps, holder, file) => byGeneration(steps).map((some) => readSteps(some, holder, file)),
});

function isStep(step: JsonObject): boolean {
  const hasContent = Array.isArray(step.content) || Array.isArray(step.toolCalls);
  return hasContent && "finishReason" in step && !("role" in step);
}

/** Steps do not hold the prompt that came between two generations, so each generation is a run of its own. */
function byGeneration(steps: Json[]): Json[][] {
  const generations: Json[][] = [];
  // Version 7 gives each generation a `callId`, so those that ran at the same time can be told apart.
  const latest = new Map<string | undefined, Json[]>();
  let callId: string | undefined;
  for (const step of steps) {
    const fields = objectOf(step);
    callId = idOf(fields.callId) ?? callId;
    const generation = (fields.stepNumber !== 0 && latest.get(callId)) || [];
    if (generation.push(step) === 1) generations.push(generation);
    latest.set(callId, generation);
  }
  return generations;
}

function readSteps(steps: Json[], holder: JsonObject, file: string): Trace {
  const conversation = new Conversation();
  const [first = {}] = objectsOf(steps);
  for (const message of promptOf(first, holder)) conversation.add(message);
  for (const item of steps) {
    const step = objectOf(item);
    const { modelId, timestamp } = objectOf(step.response);
    const model = stringOf(modelId ?? objectOf(step.model).modelId);
    if (isStep(step)) {
      const reply = { parts: partsOf(step), model, usage: readUsage(step.usage) };
      conversation.add({ speaker: "agent", ...reply }, { loggedMs: timeOf(timestamp) });
    } else conversation.unread.push(unreadOf("step", item));
  }
  return conversation.toTrace(idOf(holder.id ?? first.callId) ?? null, file);
}

/** The system prompt and the person's latest message. What came before belongs to earlier generations. */
function promptOf(first: JsonObject, holder: JsonObject): LoggedMessage[] {
  const request = objectOf(first.request);
  const besideSteps = {
    ...holder,
    messages: holder.messages ?? [{ role: "user", content: holder.prompt ?? "" }],
  };
  const prompts = [request, unwrapped(request.body) ?? null, besideSteps].map((source) => {
    const messages = readMessages(requestItems(source)).map(({ speaker, parts }) => ({
      speaker,
      parts: parts.filter(({ type }) => type === "text"),
    }));
    const saidBy = (who: string) =>
      messages.filter(({ speaker, parts }) => speaker === who && parts.length > 0);
    return [...saidBy("system"), ...saidBy("user").slice(-1)];
  });
  return prompts.find((prompt) => prompt.length > 0) ?? [];
}

function partsOf(step: JsonObject): Part[] {
  const content = step.content ?? [
    step.text ?? "",
    ...objectsOf(step.toolCalls),
    ...objectsOf(step.toolResults),
  ];
  // A thrown error loses its message in JSON, and the tool message that was sent back keeps it.
  // Version 6 repeats the messages of all earlier steps before it.
  const sentBack = readMessages(objectsOf(objectOf(step.response).messages).slice(-1));
  const errors = new Map(
    sentBack
      .flatMap(({ parts }) => parts)
      .flatMap((part) => (part.type === "result" && part.failed ? [[part.id, part] as const] : [])),
  );
  return readParts(content).map(
    (part) => (part.type === "result" && part.failed && errors.get(part.id)) || part,
  );
}
