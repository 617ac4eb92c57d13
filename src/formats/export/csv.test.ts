import { parse } from "csv-parse/browser/esm/sync";
import { expect, it } from "vitest";
import { looping } from "../import/testing/files.ts";
import { parseLabels } from "../labels.ts";
import { exported, imported, simulate } from "./testing/runs.ts";

const rowsOf = (...runs) => parse(exported("csv", runs), { columns: true });

it("has a row for each run, with its recorded or replayed stop", async () => {
  expect(rowsOf(await simulate("stuck-repeat"), await imported(looping("a")))).toMatchObject([
    {
      simulated: "true",
      verdicts: "recorded",
      policy: "balanced",
      guard: "duplicate",
      refused: "2",
      answer: "partial",
    },
    {
      id: "a",
      verdicts: "replayed",
      policy: "loops-only",
      stopToolCall: "3",
      refused: "2",
      costUsd: "0.0175",
      costIsEstimate: "true",
    },
  ]);
});

it("leaves empty what is unknown", async () => {
  const steps = [{ source: "agent", tool_calls: [{ function_name: "search" }] }];
  const [{ inputTokens, costUsd, wastedCalls, wastedUsd, elapsedMs, success }] = rowsOf(
    await imported(looping("a", { steps })),
  );
  expect([inputTokens, costUsd, wastedCalls, wastedUsd, elapsedMs, success].join("")).toBe("");
});

it("says how many calls the tokens leave out", async () => {
  const steps = [{ prompt_tokens: 100 }, {}].map((metrics) => ({ source: "agent", message: "Hm.", metrics }));
  expect(rowsOf(await imported(looping("a", { steps })))).toMatchObject([
    { inputTokens: "100", uncountedCalls: "1" },
  ]);
});

it.each(["=1+1", "+1", "-1+1", "@SUM(A1)", " \t=1+1", "\u0000=1"])("makes no formula of %j", async (id) => {
  expect(rowsOf(await imported(looping(id)))[0].id).toMatch(/^'/);
});

it("serves as a labels file", async () => {
  const run = await imported(looping("a;b", { extra: { success: false } }));
  expect(parseLabels(exported("csv", [run]))(run)).toBe(false);
});
