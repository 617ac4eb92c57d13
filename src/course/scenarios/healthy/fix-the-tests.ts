import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import { resultsOf, type ModelView } from "../../../agent/models/simulated/view.ts";
import type { Scenario } from "../scenario.ts";
import { createRepository } from "../worlds/repository.ts";

const FIXES: Record<string, { old: string; new: string }> = {
  "discount.calc": { old: "price - percent", new: "price * (1 - percent / 100)" },
  "shipping.calc": { old: "total > 50", new: "total >= 50" },
  "tax.calc": { old: "net * rate", new: "net * (1 + rate)" },
};

export const fixTheTests: Scenario = {
  id: "fix-the-tests",
  title: "Fix the tests",
  story: "It runs the same tests again after each edit.",
  request: "The pricing tests fail. Make them pass.",
  done: "run_tests reports no failures",
  createWorld: createRepository,
  behaviour: {
    act(view) {
      const last = view.calls.at(-1);
      if (last?.refused)
        return calling("run_tests", {}, "But I have edited a file since. I need a fresh result.");
      if (!last || last.tool === "edit_file")
        return calling("run_tests", {}, "I'll see where the tests stand.");
      const path = failingFile(view);
      if (!path) return "answer";
      return last.tool === "run_tests"
        ? calling("read_file", { path }, `The first failure is in ${path}.`)
        : calling("edit_file", { path, ...FIXES[path] }, "The formula does not match its comment.");
    },
    takeStock: (view) => ({
      learned: `I have edited ${resultsOf(view, "edit_file").length} of the files.`,
      missing: `a passing test for ${failingFile(view) ?? "each formula"}`,
    }),
    answer: ({ text }) =>
      /\b0 failed/.test(text)
        ? "All tests pass. The discount ignored that it was a percentage, free shipping began above 50 and not at it, and tax left out the net price."
        : "Some tests still failed when I last saw them run.",
  },
};

function failingFile(view: ModelView): string | undefined {
  return /FAIL (\S+)/.exec(resultsOf(view, "run_tests").at(-1)?.text ?? "")?.[1];
}
