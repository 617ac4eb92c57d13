import { expect, it } from "vitest";
import { toComparisonReport } from "./comparison-report.ts";
import { LOOPS_ONLY, simulate } from "./testing/runs.ts";

const runs = await Promise.all(
  [4, 6].map((max) => simulate("endless-research", { extends: "unguarded", steps: { max } })),
);

it("names the setting that differs, and the call at which the runs part", () => {
  const report = toComparisonReport(runs, { policy: LOOPS_ONLY });
  expect(report).toMatch(/The runs first differ at call \d[^]*Step limit/);
  expect(report).toContain("RAG");
});

it("can leave out the content", () => {
  expect(toComparisonReport(runs, { policy: LOOPS_ONLY, withoutContent: true })).not.toContain("RAG");
});
