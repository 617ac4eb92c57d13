import { expect, it } from "vitest";
import { createGuard } from "../library/guard.ts";
import { surveyOf } from "./survey.ts";

function surveyOfSearches(mode, count) {
  const guard = createGuard({ mode, policy: "loops-only" });
  guard.userSaid("When does the café open?");
  for (let made = 0; made < count && guard.beforeModel().allowed; made += 1) {
    guard.afterModel({ usage: { inputTokens: 1000, outputTokens: 100 } });
    const tool = guard.beforeTool("search", { query: "hours" });
    if (tool.allowed) guard.afterTool(tool.call, { result: "No results." });
  }
  return { guard, survey: surveyOf(JSON.parse(guard.toFile()).runs[0]) };
}

it("says where guards that only observed would have stopped a run", () => {
  const { guard, survey } = surveyOfSearches("observe", 12);
  expect(guard.wouldStop.guard).toBe("duplicate");
  expect(survey.prediction).toEqual({
    by: "observing",
    stop: { guard: "duplicate", name: "Repeat", place: "at call 3" },
  });
});

it("says that they would not have stopped a short one", () => {
  const { survey } = surveyOfSearches("observe", 1);
  expect(survey.prediction).toEqual({ by: "observing", stop: null });
});

it("predicts nothing for a run that guards steered", () => {
  expect(surveyOfSearches("enforce", 12).survey.prediction).toBeNull();
});
