/** The memory of a smolagents agent: its task, plans and actions. A code action is one call, of `python_interpreter`. */
import { isObject, type Json, type JsonObject } from "../../../run/json.ts";
import { amountOf, idOf, objectOf, objectsOf, stringOf, textOf } from "../fields.ts";
import type { AgentMove, Move, TracedCall } from "../move.ts";
import type { Trace } from "../trace.ts";
import { unreadOf } from "../unread.ts";
import { readCall } from "./parts.ts";
import { seriesFormat } from "./series.ts";
import { readUsage } from "./usage.ts";

export const SMOLAGENTS = seriesFormat({
  name: "smolagents",
  keys: ["steps"],
  isItem: isStep,
  read: (steps, { id }, file) => [readMemory(steps, idOf(id) ?? null, file)],
});

function isStep(step: JsonObject): boolean {
  return (
    "task_images" in step ||
    "model_output_message" in step ||
    ("model_output" in step && "observations" in step)
  );
}

function readMemory(items: Json[], id: string | null, file: string): Trace {
  const steps = objectsOf(items).filter(isStep);
  const prompt = steps.flatMap((step) =>
    isPlan(step) ? [] : objectsOf(step.model_input_messages).slice(0, 1),
  );
  const system = textOf(prompt.find(({ role }) => role === "system")?.content);
  const unread = items.filter((item) => !isStep(objectOf(item))).map((item) => unreadOf("step", item));
  return { id, file, success: null, system, moves: steps.flatMap(movesOf), unread };
}

function isPlan(step: JsonObject): boolean {
  return "plan" in step;
}

function movesOf(step: JsonObject): Move[] {
  if ("task" in step) return [{ type: "user", text: textOf(step.task), injected: false }];
  const message = objectOf(step.model_output_message);
  const error = objectOf(step.error);
  // At its step limit an agent asks the model for one last answer, and keeps only the text.
  const lastAnswer = error.type === "AgentMaxStepsError" ? step.action_output : undefined;
  const said = step.plan ?? step.model_output ?? message.content ?? lastAnswer;
  const calls = callsOf(step);
  // A step whose request failed holds no reply.
  if (!isObject(step.model_output_message) && said === undefined && calls.length === 0) return [];

  const [timeMs, endMs] = ["start_time", "end_time"].map((key) => {
    const seconds = amountOf(objectOf(step.timing ?? step)[key]);
    return seconds && seconds * 1000;
  });
  const raw = objectOf(message.raw);
  const reply: AgentMove["reply"] = {
    model: stringOf(raw.model) ?? null,
    // Only the provider's own response tells of cached tokens.
    usage: readUsage(raw.usage) ?? readUsage(step.token_usage ?? message.token_usage),
    costUsd: null,
    ...(calls.length === 0 && { endMs }),
  };
  const failure = step.error ? textOf(error.message ?? step.error) : undefined;
  const results = resultsOf(calls, stringOf(step.observations), failure);
  const answered = calls.map((call, index) => ({
    ...call,
    result: { text: null, failed: false, ...results[index], endMs },
  }));
  const move: Move = {
    type: "agent",
    reply,
    text: textOf(said),
    calls: inReplyOrder(answered, message),
    timeMs,
  };
  // A reply that could not be parsed is answered with the error.
  return failure && calls.length === 0 ? [move, { type: "user", text: failure, injected: true }] : [move];
}

/** A step lists its calls only if all of them ran. After an error they are found in the reply. */
function callsOf({ tool_calls: ran, model_output_message: reply }: JsonObject): TracedCall[] {
  const listed = objectsOf(ran).length > 0 ? ran : objectOf(reply).tool_calls;
  return objectsOf(listed)
    .map(readCall)
    .flatMap((part) => (part.type === "call" ? [part.call] : []));
}

/** A step sorts its calls and their results by id, which would shuffle the calls of a repeated reply. */
function inReplyOrder(calls: TracedCall[], reply: JsonObject): TracedCall[] {
  const places = new Map(objectsOf(reply.tool_calls).map(({ id }, place) => [idOf(id), place]));
  return calls.toSorted((a, b) => (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0));
}

/**
 * A step has one text for all of its calls: their results joined by line breaks, or the first error alone.
 * A call whose share cannot be told gets no result, since a guessed one could look like a repeat.
 */
function resultsOf(calls: TracedCall[], observations: string | undefined, failure: string | undefined) {
  if (failure !== undefined) {
    const blamed = blamedFor(failure, calls);
    const text = observations ? `${observations.trimEnd()}\n${failure}` : failure;
    return calls.map((call) => (call === blamed ? { text, failed: true } : undefined));
  }
  if (observations === undefined) return [];
  const lines = observations.split("\n");
  return (lines.length === calls.length ? lines : [observations]).map((text) => ({ text }));
}

/** An error quotes the call, as in "Error executing tool 'tide' with arguments {'port': 'Oban'}". */
function blamedFor(failure: string, calls: TracedCall[]): TracedCall | undefined {
  const words = new Set(wordsOf(failure));
  const named = calls.filter(({ tool }) => words.has(tool));
  const quoted = named.find(({ args }) => wordsOf(JSON.stringify(args)).every((word) => words.has(word)));
  return quoted ?? named[0] ?? calls[0];
}

function wordsOf(text: string): string[] {
  return text.match(/\w+/g) ?? [];
}
