import { imported } from "../../../formats/export/testing/runs.ts";
import { Recording } from "../../recording.ts";
import { runLoopsOf } from "../find.ts";

export const loopsIn = (run) => runLoopsOf(run, Recording.of(run.events, { tools: {} }));

/** A step for each of the calls in `engine/testing/made-up-runs.ts`. A nested list is the calls of one reply. */
export function trace(id, moves, { success, system, metricsOf = () => undefined } = {}) {
  const steps = moves.map((move, place) => {
    if (move.isCompaction)
      return { source: "user", message: "Here is a summary of the conversation to date: none." };
    const calls = [move].flat();
    return {
      source: "agent",
      message: "",
      tool_calls: calls.map(({ tool, args }, n) => ({
        tool_call_id: `c${n}`,
        function_name: tool,
        arguments: args,
      })),
      observation: {
        results: calls.map(({ text, status }, n) => ({
          source_call_id: `c${n}`,
          content: text,
          ...(status === "error" && { extra: { is_error: true } }),
        })),
      },
      ...metricsOf(place),
    };
  });
  return {
    schema_version: "ATIF-v1.8",
    session_id: id,
    agent: { name: "helper" },
    steps: [
      ...(system ? [{ source: "system", message: system }] : []),
      { source: "user", message: `Do ${id}.` },
      ...steps,
    ],
    extra: { success },
  };
}

export async function analyse(moves, options, id = "run") {
  return loopsIn(await imported(trace(id, moves, options)));
}
