import { expect, it } from "vitest";
import { call, failedCall, judge, LEFT_ALONE, times, uuid } from "../testing/made-up-runs.ts";

it("refuses one message for one target, whatever its delivery id", () => {
  const calls = times(6, (n) =>
    call("sendMessage", { to: "ops", text: "It is out.", idempotency_key: uuid(n) }, `id ${n}`),
  );
  expect(judge(calls)).toMatchObject({ refused: [2, 3], stop: { toolCall: 3 } });
});

it("allows one message for many targets", () => {
  expect(judge(times(15, (n) => call("sendMessage", { to: uuid(n), text: "It is out." })))).toMatchObject(
    LEFT_ALONE,
  );
});

it("allows a send that was not accepted to be tried again", () => {
  expect(
    judge([failedCall("send_email", { to: "ops" }, "503"), call("send_email", { to: "ops" })]),
  ).toMatchObject(LEFT_ALONE);
});

it("holds for an exempt tool, and where the receipt quotes alarming words", () => {
  const body = "Access denied on staging";
  const calls = times(2, () => call("send_mail", { body }, `Accepted: "${body}"`));
  expect(judge(calls, { extends: "loops-only", tools: { send_mail: { exempt: true } } }).refused).toEqual([
    2,
  ]);
});

it("takes messages that differ in an attempt number for different messages", () => {
  expect(judge(times(3, (n) => call("send_mail", { body: `Deploy failed, attempt ${n}` })))).toMatchObject(
    LEFT_ALONE,
  );
});

it("takes a timestamp for part of the address, as in a reply to a thread", () => {
  expect(judge(times(5, (n) => call("reply", { ts: `17000.${n}`, text: "Fixed now." })))).toMatchObject(
    LEFT_ALONE,
  );
});
