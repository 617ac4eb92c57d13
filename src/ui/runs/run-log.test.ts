import { expect, it } from "vitest";
import { NO_TOTALS } from "../../run/totals.ts";
import { rowsIn, summaryOf, viewOf } from "./run-log.ts";

const row = (title, costUsd, label?) => ({
  id: title,
  title,
  label,
  outcome: null,
  totals: { ...NO_TOTALS, costUsd },
});
const ROWS = [row("run 10", 3, true), row("run 9", null, true), row("other", 1, false), row("run 11", 50)];
const titlesIn = (query) => rowsIn(ROWS, viewOf(new URLSearchParams(query))).map(({ title }) => title);

it("sorts an unknown cost last, in either direction", () => {
  expect(titlesIn("sort=Cost")).toEqual(["other", "run 10", "run 11", "run 9"]);
  expect(titlesIn("sort=-Cost")).toEqual(["run 11", "run 10", "other", "run 9"]);
});

it("searches, filters and sorts together, and passes over what it does not know", () => {
  expect(titlesIn("search=RUN&filter=succeeded&sort=Run")).toEqual(["run 9", "run 10"]);
  expect(titlesIn("filter=constructor&sort=nothing")).toHaveLength(4);
});

it("counts failures in the cost of a success, and leaves out runs with no label or cost", () => {
  expect(summaryOf(ROWS)).toMatchObject({ usdPerSuccess: 4, leftOut: 2 });
  expect(summaryOf([ROWS[2]]).usdPerSuccess).toBeNull();
});

it("counts a resumed run's parent once", () => {
  const child = { ...row("child", 3, true), parentRunId: "parent", isResumed: true };
  expect(summaryOf([row("parent", 1, false), child]).usdPerSuccess).toBe(3);
});
