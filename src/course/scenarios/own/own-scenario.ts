/** A user's scenario is data, and any code in it runs only in the sandbox. It is kept as typed, faults and all, so that no draft is ever lost. */
import * as z from "zod";
import { BLANK_REPLY } from "../../../agent/tools/canned.ts";
import { ownTool, type OwnTool } from "../../../agent/tools/own-tool.ts";
import { newScenarioId, type Scenario } from "../scenario.ts";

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

export const BLANK_TOOL: OwnTool = {
  name: "",
  description: "",
  parameters: '{ "type": "object", "properties": {} }',
  kind: "read",
  replies: [BLANK_REPLY],
};

/** A blank scenario, or one that starts from a built-in one's task, prompt and tools. */
export function startScenario(from?: Scenario): OwnScenario {
  const [agent] = from?.createWorld().agents ?? [];
  return {
    id: newScenarioId(),
    title: from ? `${from.title} (copy)` : "Untitled scenario",
    request: from?.request ?? "",
    followUps: [],
    instructions: agent?.instructions ?? "",
    done: from?.done ?? "",
    documents: [],
    check: { type: "none", value: "" },
    tools: (agent?.tools ?? []).map(({ spec: { name, description, kind, parameters } }) => ({
      name,
      description,
      kind,
      parameters: JSON.stringify(parameters, null, 2),
      replies: [],
      builtIn: from?.id,
    })),
  };
}
