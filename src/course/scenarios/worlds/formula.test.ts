import { expect, it } from "vitest";
import { evaluate } from "./formula.ts";

it("evaluates arithmetic with names, comparisons and comments", () => {
  expect(evaluate("# note\ntotal >= 50 ? -1 : total * (1 + 0.5)", { total: 20 })).toBe(30);
});

it.each(["process.exit(1)", "constructor", "'a' + 1", "a; b"])("does not run %s", (source) => {
  expect(() => evaluate(source, {})).toThrow(/one formula|not defined/);
});
