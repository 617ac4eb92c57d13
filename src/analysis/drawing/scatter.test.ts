import { expect, it } from "vitest";
import { PRESETS } from "../../engine/presets.ts";
import { drawRuns, drawScatter, layOutScatter } from "./scatter.ts";

it.each([760, 760.4, 760.6])("labels no step count beyond the axis, at a width of %d", (width) => {
  const runs = [{ needs: { steps: 10, costUsd: 0.1 }, success: true }];
  const layout = layOutScatter(runs, width);
  const drawn = JSON.stringify(drawScatter(layout, drawRuns(layout, [null]), PRESETS.unguarded).shapes);
  expect(drawn).toContain('"20"');
  expect(drawn).not.toContain('"50"');
});
