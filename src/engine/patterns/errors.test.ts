import { expect, it } from "vitest";
import { call, failedCall, judge, LEFT_ALONE, only, page, times, uuid } from "../testing/made-up-runs.ts";

const STOPPED = { guard: "errors", toolCall: 5 };

it("stops when one error meets five different calls", () => {
  expect(
    judge(times(9, (n) => failedCall("get_user", { id: `u${n}` }, `Token expired (asked for u${n})`))).stop,
  ).toEqual(STOPPED);
});

it("sees one cause under fresh process ids, times, ids and attempt numbers", () => {
  const text = (n) =>
    `[2026-01-0${n + 1}T10:00:0${n}Z] pid ${400 + n} attempt ${n + 1}/9: disk full (${uuid(n)})`;
  expect(judge(times(8, (n) => failedCall("deploy", {}, text(n)))).stop).toEqual(STOPPED);
});

it("needs more tries where only the wording says that a call failed, and says that it is a guess", () => {
  const calls = times(9, (n) => call("fetch", { url: `/v${n}/a` }, "Permission denied"));
  expect(judge(calls, only({ errors: {} })).verdicts).toMatchObject([
    { action: "warn", toolCall: 5 },
    {
      action: "stop",
      toolCall: 7,
      evidence: { isGuess: true, sentence: expect.stringContaining("did not mark them") },
    },
  ]);
});

it("leaves a run alone while each error has a new cause", () => {
  const causes = [
    "no compiler",
    "bad type in a.ts",
    "table is locked",
    "port in use",
    "wrong version",
    "out of disk",
  ];
  expect(judge(causes.map((cause) => failedCall("build", {}, cause)))).toMatchObject(LEFT_ALONE);
});

it("leaves a survey alone in which many different items are absent", () => {
  expect(
    judge(times(30, (n) => failedCall("getTicket", { number: 4100 + n }, "404 Not Found"))),
  ).toMatchObject(LEFT_ALONE);
});

it("does not add up faults that pass", () => {
  const calls = times(8, (n) => [
    failedCall("get_rate", { id: n }, "503 busy"),
    call("get_rate", { id: n }, page(n)),
  ]);
  expect(judge(calls)).toMatchObject(LEFT_ALONE);
});

it("has more patience with an error that may pass", () => {
  const busy = (count) => times(count, () => failedCall("get_rate", {}, "503 Service Unavailable"));
  expect(judge([...busy(6), call("get_rate", {}, "1.08")])).toMatchObject(LEFT_ALONE);
  expect(judge(busy(9)).stop?.toolCall).toBe(7);
});

it("sees one cause under numbers and tokens that it has no name for", () => {
  expect(
    judge(times(9, (n) => failedCall("run", {}, `(node:${4000 + n}) bad key req_8fk2Lm${n}9qZx7`))).stop,
  ).toEqual(STOPPED);
});
