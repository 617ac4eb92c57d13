import { expect, it } from "vitest";
import { call, failedCall, judge, LEFT_ALONE, times, uuid } from "../testing/made-up-runs.ts";

it("refuses one message for one target", () => {
  const calls = times(6, (n) => call("sendMessage", { to: "ops", text: "It is out." }, `id ${n}`));
  expect(judge(calls)).toMatchObject({ refused: [2, 3], stop: { toolCall: 3 } });
});

it.each(["request_id", "delivery_id", "requestId", "trace_id", "timeout", "description"])(
  "takes no argument for noise, not even %s",
  (name) => {
    const calls = times(4, (n) => call("send_message", { [name]: uuid(n), text: "It is out." }, "Sent."));
    expect(judge(calls)).toMatchObject(LEFT_ALONE);
  },
);

it.each([
  ["Skipped: an earlier call in this batch failed.", []],
  ["The tool was not executed, because the user sent a new message.", []],
  ['{"status":"cancelled"}', []],
  ["Tool call send_email with id c1 was cancelled - another message came in", []],
  ['{"delivered":3,"skipped":1}', [2]],
  ['{"status":"sent","template":"order-cancelled"}', [2]],
  ['{"messageId":"abc","accepted":["a"],"rejected":["b"]}', [2]],
  ["Message m_81 queued, not yet delivered", [2]],
  ["Notified the customer that order 123 was cancelled", [2]],
  ["Skipped 1 address and mailed 3", [2]],
  ["Sent to ops: your order was cancelled", [2]],
])("after a first try that gave %j, refuses the calls %j", (text, refused) => {
  const args = { to: "ops", text: "Your order was cancelled" };
  expect(judge([call("send_email", args, text), call("send_email", args, "Sent.")]).refused).toEqual(refused);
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
