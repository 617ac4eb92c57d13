/**
 * The wording here suits a model of a few billion parameters. It asks for no "thought" before a call:
 * given one, such a model follows its own guesses and ignores the results.
 */
import { NOT_ACCEPTED } from "../../../engine/checks/completion.ts";
import { parseReflection } from "../../../engine/read/reflection.ts";
import { ANSWER_NOW, GO_ON, REFLECT } from "../../../engine/supervisor/instructions.ts";
import { asText, isObject, type Json, type JsonObject } from "../../../run/json.ts";
import type { Prompt } from "../../../run/transcript.ts";
import type { Message, NativeReply } from "../../../run/values.ts";
import { clip } from "../../../run/words.ts";
import { FINAL_ANSWER } from "./forms.ts";

const STEP_RULES = [
  'Work one step at a time. Reply with one JSON object, {"action": {"tool": name, "arguments": {...}}}, and you will be shown its result.',
  "Use the tools to find the facts and to do the work. Do any sums yourself. The tools:",
].join(" ");

const REFLECT_IN_JSON =
  'Pause and take stock, in JSON. "learned": what the results told you, in one sentence. "missing": the one thing that you must still get or do with a tool, or "nothing". "done": true only if the whole task is complete.';

/** How much of the task is restated. It is short enough to fit in the safety margin of the call's reservation. */
const RESTATED_CHARS = 200;
/** A longer list of tools is not repeated after each result, for the same reason. */
const LISTED_CHARS = 120;

/** The prompt as such a model gets it: the tools in the system text, and their results in the user's role. */
export function asJsonPrompt(prompt: Prompt, model: string): Prompt {
  const { system, messages, tools, toolChoice } = prompt;
  const menu = [...tools, FINAL_ANSWER].map(
    ({ name, description, parameters }) => `- ${name}(${argumentsOf(parameters)}): ${description}`,
  );
  const plain = messages.flatMap((message, place) => {
    const cue = cueAfter(message, messages[place + 1], prompt);
    const said = asPlainMessage(message, messages[place - 1], model);
    return cue ? [said, { role: "user" as const, text: cue }] : [said];
  });
  const wantsAnswer = toolChoice === "none" && messages.at(-1)?.text !== REFLECT;
  return {
    system: tools.length === 0 && wantsAnswer ? system : [system, "", STEP_RULES, ...menu].join("\n"),
    messages: joinNeighbours(plain),
    tools: [],
    toolChoice: "none",
  };
}

/** What the model is asked for after a message. It stays in the history, so that each prompt extends the last. */
function cueAfter({ role, text }: Message, next: Message | undefined, prompt: Prompt): string | undefined {
  if (next && next.role !== "assistant") return undefined;
  if (role === "tool" || text === GO_ON) return whichTool(prompt.tools, FINAL_ANSWER);
  if (text.startsWith(NOT_ACCEPTED) && prompt.tools.length > 0) return whichTool(prompt.tools);
  const isForced = !next && prompt.toolChoice === "none" && text !== REFLECT;
  return isForced || text === ANSWER_NOW ? answerRules(prompt) : undefined;
}

/** Shown a bare result, a small model tends to make the same call again. Shown its choices, it moves on. */
function whichTool(tools: Prompt["tools"], ...others: { name: string }[]): string {
  const names = tools.map(({ name }) => name).join(", ");
  const choices = [names.length > LISTED_CHARS ? "one of yours" : names, ...others.map(({ name }) => name)];
  return `Which tool comes next: ${choices.join(" or ")}?`;
}

/** A small model answers whatever it read last, so the request is said again. */
function answerRules({ messages: [request] }: Prompt): string {
  return [
    `The user first asked: ${clip(request?.text ?? "", RESTATED_CHARS)}`,
    'Reply with one JSON object, {"answer": "..."}. State only what follows from the results above.',
    'If they did not give the answer, begin with "I could not find" and say what you tried.',
  ].join("\n");
}

/** Written like a function's signature. Shown a schema, small models copy it into their arguments. */
function argumentsOf({ properties, $defs, definitions = $defs }: JsonObject): string {
  const named = Object.entries(isObject(properties) ? properties : {}).map(([name, schema]) => {
    const { type, enum: choices, description } = isObject(schema) ? schema : {};
    const kind = Array.isArray(choices) ? choices.map(asText).join(" | ") : type;
    const isSimple = typeof kind === "string" && kind !== "object" && kind !== "array";
    if (!isSimple) return `${name}: ${JSON.stringify(schema)}`;
    return `${name}: ${kind}${description ? ` (${asText(description)})` : ""}`;
  });
  return named.join(", ") + (definitions ? `, where the types are ${JSON.stringify(definitions)}` : "");
}

/** A reply as its model wrote it. An engine reuses its cache only if it gets that back character for character. */
export function asWritten(text: string, model: string): NativeReply {
  return { model: `json/${model}`, parts: [{ type: "text", text }] };
}

/** Another model's reply is shown in the form that this one is asked for, since a small model copies what it sees. */
function asPlainMessage(message: Message, previous: Message | undefined, model: string): Message {
  if (message.role === "user")
    return message.text === REFLECT ? { role: "user", text: REFLECT_IN_JSON } : message;
  if (message.role === "tool") {
    return {
      role: "user",
      text: `You called ${message.tool}, and it ${message.failed ? "failed" : "returned"}:\n${message.text}`,
    };
  }
  const written = message.native?.model === `json/${model}` && message.native.parts[0]?.text;
  if (written) return { role: "assistant", text: asText(written), calls: [] };
  const spell = (tool: string, args: Json) => JSON.stringify({ action: { tool, arguments: args } });
  const text =
    previous?.text === REFLECT
      ? spellReflection(message.text)
      : message.calls.map(({ tool, args }) => spell(tool, args)).join("\n") ||
        spell(FINAL_ANSWER.name, { answer: message.text });
  return { role: "assistant", text, calls: [] };
}

function spellReflection(text: string): string {
  const { ready, missing } = parseReflection(text);
  const learned = text.replace(/^LEARNED: |\n(?:DONE|MISSING: .*)$/gs, "");
  return JSON.stringify({ learned, missing: ready ? "" : missing, done: ready });
}

/** Many chat templates reject two messages in a row from one role. */
function joinNeighbours(messages: Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === message.role)
      joined[joined.length - 1] = { ...last, text: `${last.text}\n\n${message.text}` };
    else joined.push(message);
  }
  return joined;
}
