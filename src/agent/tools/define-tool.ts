import * as z from "zod";
import { isObject, type JsonObject } from "../../run/json.ts";
import type { ToolSpec } from "../../run/values.ts";
import type { CallContext, Tool, ToolOutcome } from "../ports.ts";

interface ToolDefinition<Args> extends Omit<ToolSpec, "parameters"> {
  args: z.ZodType<Args>;
  takesMs?: number;
  /** A bare string is a success. */
  run: (args: Args, context: CallContext) => string | ToolOutcome;
  reconcile?: (args: Args) => string | null;
}

/** A tool whose arguments are checked before it runs. Wrong ones are a result for the model to read. */
export function defineTool<Args>(definition: ToolDefinition<Args>): Tool {
  const { args: schema, takesMs = 400, run, reconcile, ...spec } = definition;
  const { $schema: _dialect, ...parameters } = z.toJSONSchema(schema) as JsonObject;
  return {
    spec: { ...spec, parameters },
    async run(args, context) {
      if (!isObject(args)) return failure(`The arguments of ${spec.name} must be a JSON object.`);
      const parsed = schema.safeParse(args);
      if (!parsed.success)
        return failure(`Wrong arguments for ${spec.name}:\n${z.prettifyError(parsed.error)}`);
      await context.clock.sleep(takesMs, context.signal);
      if (context.signal.aborted) return failure("The call was aborted.");
      const outcome = run(parsed.data, context);
      return typeof outcome === "string" ? { status: "ok", text: outcome } : outcome;
    },
    ...(reconcile && { reconcile: (args) => reconcile(schema.parse(args)) }),
  };
}

export function failure(text: string): ToolOutcome {
  return { status: "error", text };
}
