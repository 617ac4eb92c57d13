import { expect, it } from "vitest";
import { knownTotalsOf } from "../../../run/totals.ts";
import { importFiles, lines } from "../testing/files.ts";
import { assistant, claudeLine } from "./testing/samples.ts";

const reply = (id) =>
  claudeLine(id, null, { ...assistant("Soon."), id, model: "home-made", usage: { input_tokens: 9 } });
const total = (totalCostUSD, more) => ({
  type: "cost-state",
  sessionId: "s1",
  startTime: 1,
  totalCostUSD,
  ...more,
});

it.each([
  ["the last of its running totals", [total(1), reply("b"), total(3)], 3],
  ["the sum where it started again from zero", [total(1), reply("b"), total(3, { startTime: 2 })], 4],
  ["unknown where a reply follows the last total", [total(1), reply("b")], null],
  ["unknown where Claude Code had no price either", [total(1, { hasUnknownModelCost: true })], null],
])("a session's cost is %s", async (_, rest, costUsd) => {
  const { runs } = await importFiles({ "s1.jsonl": lines([reply("a"), ...rest]) });
  expect(knownTotalsOf(runs[0]).costUsd).toBe(costUsd);
});
