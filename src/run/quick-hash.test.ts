import fc from "fast-check";
import { stringify } from "safe-stable-stringify";
import { expect, it } from "vitest";
import { quickHashOf } from "./quick-hash.ts";

it("ignores the order of keys, and keys without a value", () => {
  expect(quickHashOf([{ a: 1, b: { c: "x", d: null }, e: undefined }])).toBe(
    quickHashOf([{ b: { d: null, c: "x" }, a: 1 }]),
  );
});

it.each([
  [1, "1"],
  [[], {}],
  [null, "null"],
  [
    ["a", "b"],
    ["b", "a"],
  ],
  [
    ["ab", "c"],
    ["a", "bc"],
  ],
  [
    { a: "x", b: "y" },
    { a: "y", b: "x" },
  ],
  [{ a: { b: 1 } }, { b: { a: 1 } }],
  [["a"], { 0: "a" }],
  ["a", "a\0"],
])("tells %j from %j", (one, other) => {
  expect(quickHashOf(one)).not.toBe(quickHashOf(other));
});

it("gives as many hashes as there are values", () => {
  const values = fc.sample(fc.jsonValue({ maxDepth: 3 }), { seed: 1, numRuns: 5000 });
  expect(new Set(values.map(quickHashOf)).size).toBe(new Set(values.map((value) => stringify(value))).size);
});
