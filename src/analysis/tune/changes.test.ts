import { expect, it } from "vitest";
import { parsePolicy } from "../../engine/policy-file.ts";
import { changesBetween, nameChanges } from "./changes.ts";

it("gives a guard that is switched on or off one row, with its name and unit", () => {
  const [before, after] = [
    { cost: false },
    { reflection: false, cost: { maxUsd: 0.075 }, tools: { look: { kind: "poll" } } },
  ].map((file) => parsePolicy(file).policy);
  expect(nameChanges(changesBetween(before, after))).toEqual([
    { name: "Reflection", change: "on → off" },
    { name: "Cost budget", change: "off → $0.075" },
    { name: "look: kind", change: "poll" },
  ]);
});
