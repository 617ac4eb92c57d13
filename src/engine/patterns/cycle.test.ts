import { expect, it } from "vitest";
import { call, failedCall, judge, LEFT_ALONE, only, page, times } from "../testing/made-up-runs.ts";

const lapsOf = (period, count) =>
  times(count, (n) => call("read_page", { id: `p${n % period}` }, page(n % period)));

it.each([
  [1, 6],
  [2, 7],
  [6, 13],
  [20, 31],
])("stops a cycle of %i calls at call %i", (period, toolCall) => {
  expect(judge(lapsOf(period, 60), only({ cycle: {} })).stop).toEqual({ guard: "cycle", toolCall });
});

it("does not say that one repeated call goes round", () => {
  expect(judge(lapsOf(1, 6), only({ cycle: {} })).verdicts[0].evidence.sentence).toBe(
    "Calls 1 to 5 were all the same call, with the same result.",
  );
});

it("stops an edit that is made, undone and made again", () => {
  const calls = times(12, (n) => [
    call("edit_file", { to: n % 2 ? "int" : "round" }),
    failedCall("run_tests", {}, `2 failed in 1.${n}s`),
  ]);
  expect(judge(calls, only({ cycle: {} })).verdicts).toMatchObject([
    { action: "warn", toolCall: 8 },
    { action: "stop", toolCall: 12, evidence: { isGuess: true } },
  ]);
});

it("leaves the same calls alone while their results move", () => {
  const calls = times(20, (n) => [call("step", {}, `position ${n}`), call("look", {}, page(n))]);
  expect(judge(calls, only({ cycle: {} }))).toMatchObject(LEFT_ALONE);
});
