import type * as z from "zod";
import type { JsonObject } from "../../run/json.ts";
import type { CallContext, ToolOutcome } from "../ports.ts";

/** Where a user's tool gets its results. */
export interface ToolSource<Shape extends z.ZodRawShape = z.ZodRawShape> {
  /** The fields that it adds to a tool in a scenario file. They hold text as it was typed. */
  fields: Shape;
  /** Whether a tool is set up to use it. */
  serves(tool: Fields<Shape>): boolean;
  /** For each field that can be wrong: its path in the tool, and a function that throws if it is. */
  checks(tool: Fields<Shape>): [path: string, check: () => unknown][];
  /** Called once a run. The arguments have already been checked against the tool's schema. */
  start(tool: Fields<Shape>): (args: JsonObject, context: CallContext) => Promise<ToolOutcome>;
}

type Fields<Shape extends z.ZodRawShape> = z.infer<z.ZodObject<Shape>> & { name: string };
