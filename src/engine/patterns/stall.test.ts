import { expect, it } from "vitest";
import {
  call,
  failedCall,
  judge,
  LEFT_ALONE,
  only,
  page,
  shell,
  times,
  uuid,
} from "../testing/made-up-runs.ts";

it("warns, then stops paging past the end", () => {
  const { verdicts } = judge(
    times(20, (n) => call("list", { page: n + 1 }, n < 3 ? page(n) : `{"page":${n + 1},"items":[]}`)),
    only({ stall: {} }),
  );
  expect(verdicts).toMatchObject([
    { action: "warn", toolCall: 6 },
    { action: "stop", guard: "stall", toolCall: 8 },
  ]);
});

it("tells paging with overlap from rereading at shifted offsets", () => {
  const text = times(40, page).join(" ");
  const read = (offset, length) =>
    call("read_file", { path: "log", offset }, text.slice(offset, offset + length));
  expect(judge(times(15, (n) => read(n * 300, 500)))).toMatchObject(LEFT_ALONE);
  expect(judge([read(0, 3000), ...times(9, (n) => read(7 + n * 31, 900))]).stop).toEqual({
    guard: "stall",
    toolCall: 6,
  });
});

it("leaves a poll alone whose state moves, even with long plateaus", () => {
  expect(judge(times(80, (n) => call("getJobStatus", {}, `{"done":${Math.floor(n / 20)}}`)))).toMatchObject(
    LEFT_ALONE,
  );
});

it("stops a poll that never moves, after a fair wait", () => {
  const calls = times(50, (n) =>
    call("getJobStatus", {}, `{"state":"queued","at":"2026-03-04T10:00:${10 + n}Z"}`),
  );
  expect(judge(calls)).toMatchObject({ refused: [], stop: { guard: "stall", toolCall: 31 } });
});

it("knows a poll by its result where the name does not say", () => {
  expect(judge(times(12, () => call("list_workers", {}, "web-1   0/1   Pending   0")))).toMatchObject(
    LEFT_ALONE,
  );
});

it("knows a poll by the pause before it", () => {
  const calls = times(8, () => [
    shell("sleep 5"),
    failedCall("Bash", { command: "curl localhost" }, "Connection refused"),
  ]);
  expect(judge(calls)).toMatchObject(LEFT_ALONE);
});

it("counts a new write as progress even where it prints nothing", () => {
  expect(judge(times(30, (n) => call("update_record", { id: n }, "")))).toMatchObject(LEFT_ALONE);
  expect(
    judge(times(9, (n) => [shell(`sed -i s/a/b/ f${n}.py`), shell("pytest", "1 failed")])),
  ).toMatchObject(LEFT_ALONE);
});

it("leaves the same answer about many items alone", () => {
  expect(judge(times(30, (n) => call("get_stock", { sku: `K-${n}` }, "in stock")))).toMatchObject(LEFT_ALONE);
});

it("takes a countdown for progress", () => {
  expect(
    judge(times(40, (n) => call("getJobStatus", {}, `running, ${400 - 10 * n} seconds left`))),
  ).toMatchObject(LEFT_ALONE);
});

it("does not take a growing age for progress", () => {
  expect(
    judge(times(60, (n) => call("getJobStatus", {}, `web-1  Pending  ${10 + n}m, seen ${n} minutes ago`)))
      .stop?.toolCall,
  ).toBe(31);
});

it("leaves one text for many targets alone, whatever the tool is called", () => {
  expect(
    judge(
      times(12, (n) => call("broadcast", { channel: `C${n}`, text: "It is out." }, "Delivered, thanks.")),
    ),
  ).toMatchObject(LEFT_ALONE);
});

it("takes a result that is only an id for an answer", () => {
  expect(judge(times(12, (n) => call("dequeue", {}, `{"job":"${uuid(n)}"}`)))).toMatchObject(LEFT_ALONE);
});
