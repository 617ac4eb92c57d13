import fc from "fast-check";
import { expect, it } from "vitest";
import { ask, fault, say, scriptedModel } from "../../agent/testing/scripted.ts";
import { wilsonInterval } from "../../analysis/experiments/intervals.ts";
import { resultsOf } from "../../analysis/experiments/results.ts";
import { runTrialOf } from "../../analysis/experiments/trial.ts";
import { memoryLedger } from "../../engine/supervisor/ledger.ts";
import { importFiles, lines, trajectory } from "../../formats/import/testing/files.ts";
import { eventsOf } from "../../run/events.ts";
import { totalsOf } from "../../run/totals.ts";
import { runScenario } from "../scenarios/run-scenario.ts";
import { BASELINE } from "./experiment.ts";
import { prepare, runExperiment } from "./run-experiment.ts";
import { startInRun } from "./start-in-run.ts";

const DENIED = ["get_invoice", { id: "INV-7" }, "Error: 403 Forbidden"];
const { runs: imported } = await importFiles({ "run.json": lines([trajectory("t", Array(6).fill(DENIED))]) });
const retry = () => ask("get_invoice", { id: "INV-7" });

async function experimentOn(model, { variants = [], soFar, onRun, ...design } = {}) {
  const experiment = {
    id: "e",
    name: "E",
    seed: 1,
    runsEach: 1,
    start: startInRun(imported[0], 1),
    variants: [BASELINE, ...variants],
    ...design,
  };
  const prepared = await prepare(experiment, { modelFor: async () => model, access: {} });
  const [runs, ledger, abort] = [[], memoryLedger(), new AbortController()];
  async function run(plan, signal) {
    const made = await runScenario(plan, { signal, ledger });
    runs.push(made);
    onRun?.(runs.length, abort);
    return made;
  }
  const problem = await runExperiment(prepared, { run }, abort.signal, soFar);
  const trials = runs.flatMap((one) => runTrialOf(one) ?? []);
  const names = experiment.variants.map(({ name }) => name);
  return { runs, problem, prepared, results: resultsOf(names, trials) };
}

it("has intervals that cover a model's known rates about 95% of the time, and rarely calls equal variants different", async () => {
  const draws = fc.sample(fc.noBias(fc.nat(9999)), { seed: 1, numRuns: 3000 });
  const random = () => draws.pop() / 10_000;
  const [covered, calledDifferent] = [[], []];
  for (const rate of [0.15, 0.3, 0.5, 0.7, 0.85]) {
    // It decides at its first step whether to give up or to retry until it is stopped.
    const model = scriptedModel(({ messages }) =>
      messages.length > 3 || random() < rate ? retry() : say("No."),
    );
    const design = {
      runsEach: 10,
      variants: [{ name: "The same" }],
      policy: { extends: "unguarded", steps: { max: 5 } },
    };
    for (let repeat = 0; repeat < 30; repeat++) {
      const { results } = await experimentOn(model, design);
      covered.push(
        ...results
          .map(({ looped }) => wilsonInterval(looped))
          .map(([low, high]) => low <= rate && rate <= high),
      );
      calledDifferent.push(results[1].against.looped !== "unclear");
    }
  }
  const shareOf = (list) => list.filter(Boolean).length / list.length;
  expect(shareOf(covered)).toBeGreaterThan(0.92);
  expect(shareOf(covered)).toBeLessThan(0.99);
  expect(shareOf(calledDifferent)).toBeLessThan(0.09);
});

it("starts with the history through a call, changes that call's result too, and ends twelve steps later", async () => {
  const model = scriptedModel(({ messages }) =>
    JSON.stringify(messages).includes("archived") ? say("Archived.") : retry(),
  );
  const variants = [{ name: "Clearer", toolResult: { tool: "get_invoice", text: "Error: it is archived." } }];
  const { runs, results } = await experimentOn(model, { variants, runsEach: 5 });

  expect(model.requests[0].messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool"]);
  expect(runs.slice(0, 2).map(({ events }) => totalsOf(events).steps)).toEqual([13, 2]);
  expect(results.map(({ looped }) => looped.count)).toEqual([5, 0]);
  expect(results[1].against.looped).toBe("less");
});

it("finds no loop in calls that the recording has no result for, and marks the run", async () => {
  const { runs } = await importFiles({
    "run.json": lines([trajectory("t", [["read", { page: 1 }, "One."]])]),
  });
  const model = scriptedModel((_, number) => ask("read", { page: number + 2 }));
  const { results } = await experimentOn(model, { start: startInRun(runs[0], 1) });
  expect(results[0].trials).toMatchObject([{ loop: null, neededUnknown: true }]);
});

it("lets variants take turns, and makes only the missing runs when it goes on", async () => {
  const model = scriptedModel(() => say("No."));
  const design = { runsEach: 3, variants: [{ name: "B", addPrompt: "Be brief." }] };
  const cut = await experimentOn(model, { ...design, onRun: (count, abort) => count === 3 && abort.abort() });
  const finished = cut.runs.map(({ arm }) => arm);
  expect(finished).toEqual(["No change", "B", "No change"]);
  expect(model.requests.map(({ system }) => system.includes("Be brief."))).toEqual([false, true, false]);

  const rest = await experimentOn(model, { ...design, soFar: { finished, spentUsd: 0 } });
  expect(rest.runs.map(({ arm }) => arm)).toEqual(["B", "No change", "B"]);
});

it("never spends more than its ceiling, even where results are far longer than it allowed for", async () => {
  const calls = Array.from({ length: 6 }, (_, id) => ({
    id: `c${id}`,
    tool: "get_invoice",
    args: { id: "INV-7" },
  }));
  const variants = [{ name: "Long", toolResult: { tool: "get_invoice", text: "word ".repeat(3000) } }];
  const { runs, prepared, problem } = await experimentOn(
    scriptedModel(() => ({ ...retry(), calls }), { billed: true }),
    {
      variants,
      runsEach: 4,
      policy: { extends: "unguarded", steps: { max: 9 }, daily: { maxUsd: 1000 } },
    },
  );
  const spentUsd = runs.reduce((sum, { events }) => sum + totalsOf(events).costUsd, 0);
  expect(problem).toMatch(/could have passed/);
  expect(spentUsd).toBeGreaterThan(prepared.ceilingUsd / 2);
  expect(spentUsd).toBeLessThanOrEqual(prepared.ceilingUsd);
});

it("waits out a rate limit, and gives up where every run fails", async () => {
  const limited = scriptedModel((_, number) =>
    number < 3 ? fault({ isRateLimit: true, retryAfterMs: 5000 }) : say("No."),
  );
  const waited = await experimentOn(limited);
  expect(waited.results[0]).toMatchObject({ failed: 0, looped: { of: 1 } });
  expect(eventsOf(waited.runs[0].events, "model-failed")).toEqual([]);

  const { runs, problem } = await experimentOn(
    scriptedModel(() => fault({ isTransient: false })),
    { runsEach: 20 },
  );
  expect(runs).toHaveLength(5);
  expect(problem).toContain("It broke.");
});

it("names the tools where a variant is for one that does not exist", async () => {
  const variants = [{ name: "B", toolResult: { tool: "get_invoices", text: "" } }];
  await expect(experimentOn(scriptedModel(retry), { variants })).rejects.toThrow(
    "The tools are: get_invoice.",
  );
});
