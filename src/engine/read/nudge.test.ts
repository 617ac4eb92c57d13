import { expect, it } from "vitest";
import { isNudge } from "./nudge.ts";

const LONG = `Your last reply had no tool call. ${"Mind the rules of this task. ".repeat(20)}`;

it.each([
  ["a bare prod", "OK, please continue.", false, true],
  ["a prod that also asks for something", "Continue with Leith.", false, false],
  ["a prod beside a long drawing, which has no words", `Continue:\n${"+--".repeat(100)}`, false, false],
  ["a long notice that is new", LONG, false, false],
  ["a long notice that is said again", LONG, true, true],
  ["a question that is asked again", "When is high tide?", true, false],
])("judges %s", (_, text, saidBefore, expected) => {
  expect(isNudge(text, saidBefore)).toBe(expected);
});
