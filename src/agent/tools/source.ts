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
  /** The server that it contacts, if any. */
  originOf?(tool: Fields<Shape>): string;
  /** Called once a run. The arguments have already been checked against the tool's schema. */
  start(tool: Fields<Shape>, run: ToolRun): (args: JsonObject, context: CallContext) => Promise<ToolOutcome>;
}

type Fields<Shape extends z.ZodRawShape> = z.infer<z.ZodObject<Shape>> & { name: string; parameters: string };

/** What the tools of one run share. */
export interface ToolRun {
  /** The secret that the user entered for this tool's server, or "". */
  secretFor: (tool: { name: string; origin: string }) => string;
  /** Aborted when the run ends. */
  ended: AbortSignal;
}
