import { expect, it } from "vitest";
import { reportOn } from "../../analysis/report.ts";
import { sampleOf } from "../../analysis/tune/sample.ts";
import { judgeAll } from "../../analysis/tune/score.ts";
import { PRESETS } from "../../engine/presets.ts";
import { judgeRun } from "../../formats/export/judged-run.ts";
import { imported, simulate } from "../../formats/export/testing/runs.ts";
import { looping } from "../../formats/import/testing/files.ts";
import { totalsOf } from "../../run/totals.ts";
import { prepareImport } from "../../storage/imports.ts";
import { summaryOf } from "./run-log.ts";

const policy = PRESETS.balanced;
const labelled = (run, label) => ({ ...run, label });

const itemised = labelled(await imported(looping("itemised")), false);
const totalOnly = labelled(
  await imported(
    looping("total", { agent: { model_name: "home-made" }, final_metrics: { total_cost_usd: 2 } }),
  ),
  true,
);
const parent = { ...(await simulate("long-list", { steps: { max: 3 } })), id: "parent", label: false };
const leg = { ...parent.events[0], leg: 2, parentLeg: 1, continues: { how: "resume" } };
const child = { ...parent, id: "child", parentRunId: "parent", label: true, events: [...parent.events, leg] };

it("gives one cost per success on Runs and on Tune, with a resumed run and one priced only in total", () => {
  const runs = [itemised, totalOnly, parent, child];
  const onRuns = summaryOf(runs.map((run) => prepareImport(run, "all").row));
  const onTune = judgeAll(
    runs.map((run) => sampleOf(run, policy)),
    policy,
  );
  expect(onRuns.usdPerSuccess).toBeCloseTo((5 * 0.0035 + 2 + totalsOf(child.events).costUsd) / 2, 9);
  expect(onTune.usdPerSuccessBefore).toBe(onRuns.usdPerSuccess);
});

it.each([
  ["call by call", itemised, expect.closeTo(2 * 0.0035, 9)],
  ["only in total", totalOnly, null],
])("gives one saving in replay, Tune and exports for a run priced %s", (_, run, savedUsd) => {
  expect([
    reportOn(run, policy).stop.savedUsd,
    judgeAll([sampleOf(run, policy)], policy).savedUsd,
    judgeRun(run, { policy }).savedUsd,
  ]).toEqual([savedUsd, savedUsd, savedUsd]);
});
