/** The three shapes of JSON that a model is asked for: a step, a reflection and an answer. */
import { nanoid } from "nanoid";
import { readReflection } from "../../../engine/read/reflection.ts";
import { REFLECT } from "../../../engine/supervisor/instructions.ts";
import { isObject, type Json, type JsonObject } from "../../../run/json.ts";
import type { Prompt } from "../../../run/transcript.ts";
import type { ToolSpec } from "../../../run/values.ts";
import type { Reply } from "../../ports.ts";
import { hoisted } from "./hoist.ts";

export interface Form {
  schema: JsonObject;
  /** Gives nothing where the value has another shape. */
  read(value: JsonObject): Partial<Pick<Reply, "text" | "calls">> | undefined;
}

type Signature = Omit<ToolSpec, "kind">;

const TEXT = { type: "string" };

export const FINAL_ANSWER: Signature = {
  name: "final_answer",
  description: "Reply to the user in words, only once the whole task is complete.",
  parameters: objectOf({ answer: TEXT }),
};

export function formFor({ messages, tools, toolChoice }: Prompt): Form {
  if (toolChoice === "auto") return stepForm([...tools, FINAL_ANSWER]);
  return messages.at(-1)?.text === REFLECT ? REFLECTION : ANSWER;
}

const ANSWER: Form = {
  schema: FINAL_ANSWER.parameters,
  read: (value) => readAnswer(value) ?? readStep(value),
};

const REFLECTION: Form = {
  schema: objectOf({ learned: TEXT, missing: TEXT, done: { type: "boolean" } }),
  read({ learned, missing = "", done }) {
    if (typeof learned !== "string" || typeof missing !== "string") return undefined;
    const lacking = `LEARNED: ${learned}\nMISSING: ${missing}`;
    // A small model often sets `done` while it names what is missing. What it names is the more reliable.
    const isDone = done === true && !readReflection(lacking, undefined).specific;
    return { text: isDone ? `LEARNED: ${learned}\nDONE` : lacking };
  },
};

/** The choice of tools is one level down, because OpenAI refuses `anyOf` at the root. */
function stepForm(tools: Signature[]): Form {
  const branches = tools.map(({ name, parameters }, place) => {
    const { schema, definitions } = hoisted(parameters, `tool${place}`);
    return { branch: objectOf({ tool: { type: "string", enum: [name] }, arguments: schema }), definitions };
  });
  const definitions = branches.flatMap((tool) => tool.definitions);
  return {
    schema: {
      ...objectOf({ action: { anyOf: branches.map(({ branch }) => branch) } }),
      ...(definitions.length > 0 && { $defs: Object.fromEntries(definitions) }),
    },
    read: readStep,
  };
}

/** A server that ignores the schema may leave out the `action` around the call. */
function readStep(value: JsonObject): ReturnType<Form["read"]> {
  const { tool, arguments: args = {} } = isObject(value.action) ? value.action : value;
  if (typeof tool !== "string") return readAnswer(value);
  const answer = tool === FINAL_ANSWER.name ? readAnswer(args) : undefined;
  return answer ?? { text: "", calls: [{ id: `call_${nanoid(8)}`, tool, args }] };
}

function readAnswer(value: Json): ReturnType<Form["read"]> {
  return isObject(value) && typeof value.answer === "string" ? { text: value.answer } : undefined;
}

function objectOf(properties: JsonObject): JsonObject {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}
