import { expect, it } from "vitest";
import { call, judge, LEFT_ALONE, only, page } from "../testing/made-up-runs.ts";

const REWORDINGS = ["RAG evaluation metrics", "metrics for evaluating RAG", "how to evaluate RAG"];
const searches = (queries, result) => queries.map((query, n) => call("search", { query }, result(n)));

it("marks the first rewording, and refuses the next once it has brought nothing new", () => {
  const { verdicts } = judge(
    searches(REWORDINGS, () => page(1)),
    only({ similar: {} }),
  );
  expect(verdicts).toMatchObject([
    { action: "mark", evidence: { calls: [1, 2], measured: 1 } },
    { action: "refuse", evidence: { calls: [1, 3], limit: 0.6 } },
  ]);
});

it("lets rewordings run while they find something new", () => {
  expect(judge(searches(REWORDINGS, page))).toMatchObject(LEFT_ALONE);
});

it("lets rewordings run after a miss", () => {
  expect(judge(searches(REWORDINGS, () => "No results."))).toMatchObject(LEFT_ALONE);
});

it("does not take different numbers for a rewording", () => {
  const queries = [2022, 2023, 2024].map((year) => `annual rail passenger count France ${year}`);
  expect(
    judge(
      searches(queries, () => page(1)),
      only({ similar: {} }),
    ).verdicts,
  ).toEqual([]);
});
