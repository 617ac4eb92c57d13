import { expect, it } from "vitest";
import { readReflection } from "./reflection.ts";

it.each([
  "LEARNED: a\nDONE",
  "DONE",
  "**Done.**",
  "LEARNED: a\nDONE. I can answer.",
  "DONE: yes",
  "LEARNED: all of it. DONE",
  "MISSING: nothing",
  "LEARNED: the total is 84\nMISSING: ",
  "LEARNED: a\nMISSING: nothing\nDONE",
])("reads %j as ready", (text) => {
  expect(readReflection(text, undefined).ready).toBe(true);
});

it.each([
  "I am not done yet",
  "NOT DONE",
  "MISSING: 总数",
  "LEARNED: job 7 is not yet DONE",
  "Done so far: two searches",
  "LEARNED: the job is DONE in part\nMISSING: the file",
])("reads %j as not ready", (text) => {
  expect(readReflection(text, undefined).ready).toBe(false);
});

it("tells a specific gap from a vague one", () => {
  expect(readReflection("MISSING: the 2024 figure", undefined).specific).toBe(true);
  expect(readReflection("MISSING: I need more information", undefined).specific).toBe(false);
});

it("sees the same gap in other words", () => {
  expect(
    readReflection("LEARNED: b\nMISSING: the policy on refunds", "LEARNED: a\nMISSING: refund policy", 6),
  ).toMatchObject({ sameGap: true, sameText: false });
  expect(readReflection("MISSING: shipping times", "MISSING: refund policy", 6).sameGap).toBe(false);
});

it("finds the gap where the reply is all on one line", () => {
  const learned = "LEARNED: the shop sells bikes, tents and maps in three towns.";
  expect(
    readReflection(`${learned} MISSING: support hours`, `${learned} MISSING: refund window`, 6).sameGap,
  ).toBe(false);
});
