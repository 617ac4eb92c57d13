import { importRuns } from "../import-runs.ts";
import { LIMITS } from "../limits.ts";

/** An ATIF trajectory in which each of these calls, `[tool, args, result]`, is a step. */
export function trajectory(id, calls, more = {}) {
  const steps = calls.map(([tool, args, content]) => ({
    source: "agent",
    message: "",
    tool_calls: [{ tool_call_id: "c", function_name: tool, arguments: args }],
    observation: { results: [{ source_call_id: "c", content }] },
    metrics: { prompt_tokens: 1000, completion_tokens: 100 },
  }));
  return {
    schema_version: "ATIF-v1.8",
    session_id: id,
    agent: { name: "helper", model_name: "gpt-4o" },
    steps: [{ source: "user", message: "When does the café open?" }, ...steps],
    ...more,
  };
}

export const SEARCH = ["search", { query: "opening hours" }, "From nine, says the café's door."];
export const looping = (id, more) => trajectory(id, [SEARCH, SEARCH, SEARCH, SEARCH, SEARCH], more);
export const lines = (records) => `${records.map((record) => JSON.stringify(record)).join("\n")}\n`;

/** Imports files given as `{ name: text or bytes }`, fed in small pieces so that every boundary is crossed. */
export async function importFiles(files, { limits = {}, pieceBytes = 61 } = {}) {
  const sources = Object.entries(files).map(([name, content]) => ({
    name,
    stream() {
      const bytes = Buffer.from(content);
      const length = Math.ceil(bytes.length / pieceBytes);
      return ReadableStream.from(
        Array.from({ length }, (_, n) => bytes.subarray(n * pieceBytes, (n + 1) * pieceBytes)),
      );
    },
  }));
  const [runs, problems] = [[], []];
  for await (const { run, problem } of importRuns(sources, { ...LIMITS, ...limits })) {
    if (run) runs.push(run);
    else problems.push(problem.message);
  }
  return { runs, problems };
}
