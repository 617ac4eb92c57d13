import "fake-indexeddb/auto";
import { beforeEach, expect, it } from "vitest";
import { findScenario } from "../course/scenarios/catalogue.ts";
import { resumeNeedsOf, resumeOf } from "../course/scenarios/parentage.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { choosePreset } from "../engine/presets.ts";
import { Pairing } from "../run/pairing.ts";
import { totalsOf } from "../run/totals.ts";
import { Transcript } from "../run/transcript.ts";
import { db } from "./database.ts";
import { RunWriter } from "./run-writer.ts";
import { listRuns, loadRun } from "./runs.ts";

const planOf = (id) => ({ scenario: findScenario(id), seed: 1, ...choosePreset("balanced") });
const clear = () => Promise.all(db.tables.map((table) => table.clear()));
beforeEach(clear);

async function interrupted({ events, ...header }, length) {
  await clear();
  const writer = new RunWriter({ ...header, status: "open" });
  await writer.save(events.slice(0, length));
  writer.close();
  return loadRun(header.id);
}

it.each(["lost-reply", "flaky-network", "outage"])(
  "resumes %s with every call answered, wherever its tab closed",
  async (id) => {
    const plan = planOf(id);
    const whole = await runScenario(plan);
    for (let length = 2; length < whole.events.length; length += 1) {
      const run = await interrupted(whole, length);
      expect((await listRuns())[0].totals).toEqual(totalsOf(run.events));
      const parentage = resumeOf(run, { tookEffect: { 1: false } }, plan.policy);
      const { events } = await runScenario({ ...plan, parentage });
      const { messages } = Transcript.of(events.slice(0, -1));
      expect(Pairing.of(events).calls.filter(({ result }) => !result)).toEqual([]);
      expect(messages.filter(({ role }) => role === "tool")).toHaveLength(
        messages.flatMap(({ calls = [] }) => calls).length,
      );
    }
  },
);

it("leaves a send in doubt where the tab closed during it", async () => {
  const whole = await runScenario(planOf("lost-reply"));
  const run = await interrupted(whole, whole.events.findIndex(({ type }) => type === "tool-requested") + 1);
  expect(resumeNeedsOf(run).effects).toMatchObject([{ call: 1, tool: "send_email" }]);
});
