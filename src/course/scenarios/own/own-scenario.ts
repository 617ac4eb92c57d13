/** A user's scenario is data, never code. It is kept as typed, faults and all, so that no draft is ever lost. */
import { nanoid } from "nanoid";
import * as z from "zod";
import { toolKind } from "../../../run/values.ts";
import type { Scenario } from "../scenario.ts";

const cannedReply = z.object({
  /** JSON: the arguments that a call must have. Empty for any call. */
  when: z.string(),
  status: z.enum(["ok", "error", "passing", "lost"]),
  text: z.string(),
  delaySeconds: z.string(),
});

const ownTool = z.object({
  name: z.string(),
  description: z.string(),
  /** JSON: a schema for the arguments. */
  parameters: z.string(),
  kind: toolKind,
  /** Its replies come from a recording, so each answers only the very arguments that it was recorded for. */
  isRecorded: z.boolean().optional(),
  replies: z.array(cannedReply),
});

export const ownScenario = z.object({
  id: z.string().regex(/^own-[\w-]+$/),
  title: z.string(),
  request: z.string(),
  followUps: z.array(z.string()),
  instructions: z.string(),
  done: z.string(),
  documents: z.array(z.object({ title: z.string(), text: z.string() })),
  check: z.object({ type: z.enum(["none", "text", "pattern", "schema"]), value: z.string() }),
  tools: z.array(ownTool),
});

export type OwnScenario = z.infer<typeof ownScenario>;
export type OwnTool = z.infer<typeof ownTool>;
export type CannedReply = z.infer<typeof cannedReply>;

export const BLANK_REPLY: CannedReply = { when: "", status: "ok", text: "", delaySeconds: "" };

export const BLANK_TOOL: OwnTool = {
  name: "",
  description: "",
  parameters: '{ "type": "object", "properties": {} }',
  kind: "read",
  replies: [BLANK_REPLY],
};

export function newScenarioId(): string {
  return `own-${nanoid(10)}`;
}

export function isOwnScenarioId(id: string): boolean {
  return id.startsWith("own-");
}

/** A blank scenario, or one that starts from another's task and prompt. */
export function startScenario(from?: Scenario): OwnScenario {
  return {
    id: newScenarioId(),
    title: from ? `${from.title} (copy)` : "Untitled scenario",
    request: from?.request ?? "",
    followUps: [],
    instructions: from?.createWorld().agents[0].instructions ?? "",
    done: from?.done ?? "",
    documents: [],
    check: { type: "none", value: "" },
    tools: [],
  };
}
