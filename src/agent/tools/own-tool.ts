/** A tool that a user describes as data. */
import * as z from "zod";
import { isObject } from "../../run/json.ts";
import { toolKind } from "../../run/values.ts";
import type { Tool } from "../ports.ts";
import { CANNED } from "./canned.ts";
import { CODE } from "./code.ts";
import { failure } from "./define-tool.ts";
import { HTTP } from "./http.ts";
import { parseParameters, violationOf } from "./json-schema.ts";
import { MCP } from "./mcp.ts";
import type { ToolRun } from "./source.ts";

/** The first that serves a tool gives its results. */
const SOURCES = [CODE, HTTP, MCP, CANNED] as const;

export const ownTool = z.object({
  name: z.string(),
  description: z.string(),
  /** JSON: a schema for the arguments. */
  parameters: z.string(),
  kind: toolKind,
  /** The id of the built-in scenario whose tool of this name gives its results. */
  builtIn: z.string().optional(),
  ...(Object.assign({}, ...SOURCES.map(({ fields }) => fields)) as AllOf<(typeof SOURCES)[number]["fields"]>),
});

type AllOf<Union> = (Union extends unknown ? (one: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

export type OwnTool = z.infer<typeof ownTool>;

export function sourceOf(tool: OwnTool) {
  return SOURCES.find((source) => source.serves(tool)) ?? CANNED;
}

export function toolOf(own: OwnTool, run: ToolRun): Tool {
  const { name, description, kind } = own;
  const parameters = parseParameters(own.parameters);
  const source = sourceOf(own);
  const answer = source.start(own, run);
  return {
    spec: { name, description, kind, parameters },
    isReal: source.originOf !== undefined,
    async run(args, context) {
      if (!isObject(args)) return failure(`The arguments of ${name} must be a JSON object.`);
      const violation = violationOf(parameters, args);
      return violation ? failure(`Wrong arguments for ${name}: ${violation}`) : answer(args, context);
    },
  };
}
