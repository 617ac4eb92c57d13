/** A tool that a user describes as data. */
import * as z from "zod";
import { isObject } from "../../run/json.ts";
import { toolKind } from "../../run/values.ts";
import type { Tool } from "../ports.ts";
import { CANNED } from "./canned.ts";
import { failure } from "./define-tool.ts";
import { parseParameters, violationOf } from "./json-schema.ts";

/** The first that serves a tool gives its results. */
const SOURCES = [CANNED] as const;

export const ownTool = z.object({
  name: z.string(),
  description: z.string(),
  /** JSON: a schema for the arguments. */
  parameters: z.string(),
  kind: toolKind,
  ...(Object.assign({}, ...SOURCES.map(({ fields }) => fields)) as AllOf<(typeof SOURCES)[number]["fields"]>),
});

type AllOf<Union> = (Union extends unknown ? (one: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

export type OwnTool = z.infer<typeof ownTool>;

export function sourceOf(tool: OwnTool) {
  return SOURCES.find((source) => source.serves(tool)) ?? CANNED;
}

export function toolOf(own: OwnTool): Tool {
  const { name, description, kind } = own;
  const parameters = parseParameters(own.parameters);
  const answer = sourceOf(own).start(own);
  return {
    spec: { name, description, kind, parameters },
    async run(args, context) {
      if (!isObject(args)) return failure(`The arguments of ${name} must be a JSON object.`);
      const violation = violationOf(parameters, args);
      return violation ? failure(`Wrong arguments for ${name}: ${violation}`) : answer(args, context);
    },
  };
}
