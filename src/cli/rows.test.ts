import { expect, it } from "vitest";
import { SCENARIOS } from "../course/scenarios/catalogue.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { choosePreset } from "../engine/presets.ts";
import { foldedRows, liveRows } from "./rows.ts";

it.each(["balanced", "classic"])("shows no row under %s that a later event changes", async (preset) => {
  for (const scenario of SCENARIOS) {
    const plan = { scenario, seed: 1, ...choosePreset(preset) };
    const rows = [];
    const { events } = await runScenario(plan, { onEvent: liveRows(plan.policy, (row) => rows.push(row)) });

    const unread = [...rows];
    const folded = foldedRows(events, plan.policy);
    const refolded = folded.map((row) => {
      const hidden = /…  (\d+) more rows/.exec(row)?.[1];
      return hidden ? unread.splice(0, Number(hidden)) && row : unread.shift();
    });
    expect([...refolded, ...unread]).toEqual(folded);
  }
});
