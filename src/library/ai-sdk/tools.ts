import type { ToolExecutionOptions } from "ai";
import type { ToolResult } from "../../engine/supervisor/open-calls.ts";
import { argumentsOf, errorText, resultText } from "../input.ts";
import type { AnyTools } from "./public-types.ts";
import type { SdkLoop } from "./sdk-loop.ts";

type Report = (result: ToolResult) => void;

/** The same tools, each asking before it runs and reporting its result. */
export function guardTools<Tools extends AnyTools>(tools: Tools, loop: SdkLoop): Tools {
  const entries = Object.entries(tools).map(([name, tool]) => {
    if (!tool.execute) return [name, tool];
    const execute = (args: unknown, options: ToolExecutionOptions) => {
      const report = loop.startTool(
        { id: options.toolCallId, tool: name, args: argumentsOf(args) },
        options.abortSignal,
      );
      try {
        const output: unknown = tool.execute?.(args, options);
        return isStream(output) ? reportLast(output, report) : reportAwaited(output, report);
      } catch (error) {
        return fail(error, report);
      }
    };
    return [name, { ...tool, execute }];
  });
  return Object.fromEntries(entries) as Tools;
}

function isStream(output: unknown): output is AsyncIterable<unknown> {
  return typeof output === "object" && output !== null && Symbol.asyncIterator in output;
}

async function reportAwaited(output: unknown, report: Report): Promise<unknown> {
  try {
    const result = await output;
    report({ status: "ok", text: resultText(result) });
    return result;
  } catch (error) {
    return fail(error, report);
  }
}

/** A tool may yield previews, and its last value is its result. */
async function* reportLast(outputs: AsyncIterable<unknown>, report: Report): AsyncGenerator {
  let last: unknown;
  try {
    for await (last of outputs) yield last;
    report({ status: "ok", text: resultText(last) });
  } catch (error) {
    fail(error, report);
  }
}

function fail(error: unknown, report: Report): never {
  report({ status: "error", text: errorText(error) });
  throw error;
}
