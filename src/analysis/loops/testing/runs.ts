import fc from "fast-check";
import { call, COMPACTION, failedCall, page, shell, times } from "../../../engine/testing/made-up-runs.ts";
import { imported } from "../../../formats/export/testing/runs.ts";
import { runLoopsOf } from "../find.ts";

export const loopsIn = (run) => runLoopsOf(run);

/** A step for each of the calls in `engine/testing/made-up-runs.ts`. A nested list is the calls of one reply. */
export function trace(id, moves, { success, system, metricsOf = () => undefined } = {}) {
  const steps = moves.map((move, place) => {
    if (move.isCompaction)
      return { source: "user", message: "Here is a summary of the conversation to date: none." };
    if (move.user) return { source: "user", message: move.user };
    if (move.says) return { source: "agent", message: move.says };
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

const anyCall = fc.oneof(
  fc.nat(3).map((number) => call("read_file", { path: `f${number}` }, page(number))),
  fc.nat(3).map((id) => failedCall("get_user", { id }, "401: the token has expired")),
  fc.nat(9).map((n) => call("edit_file", { text: "x".repeat(n) })),
  fc.constantFrom(
    failedCall("run_build", {}, "error: no type named Rate here"),
    call("get_status", {}, "queued"),
    call("get_rates", {}, "Error: no rates for that day"),
    failedCall("get_rates", { day: 1 }, "503 Service Unavailable"),
    shell("make check", "2 failed"),
    shell("echo hello", "hello"),
    call("send_email", { to: "a", body: "Hello there" }, "Sent."),
    ...["red cars", "cars red", "the red car"].map((query) => call("search", { query }, page(7))),
  ),
);
const anyStep = fc.oneof(
  { weight: 6, arbitrary: anyCall },
  fc.array(anyCall, { minLength: 2, maxLength: 4 }),
  fc.constant(COMPACTION),
);
/** Runs that go round a few laps, each some times, so that most of them loop. */
export const anyMoves = fc
  .array(fc.tuple(fc.array(anyStep, { minLength: 1, maxLength: 3 }), fc.integer({ min: 1, max: 7 })), {
    minLength: 1,
    maxLength: 5,
  })
  .map((parts) => parts.flatMap(([lap, laps]) => times(laps, () => lap)));
