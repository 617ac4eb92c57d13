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
  userSays,
  uuid,
} from "../testing/made-up-runs.ts";

const search = (query) => call("search", { query }, page(1));

it("refuses a read whose result is known, and stops at the third strike", () => {
  const calls = times(9, () => [search("a b"), call("read_page", { id: 1 }, page(2))]);
  expect(judge(calls)).toMatchObject({ refused: [3, 4, 5], stop: { guard: "duplicate", toolCall: 5 } });
});

it("counts the first call too where the same one is made back to back", () => {
  expect(judge(times(9, () => search("a b")))).toMatchObject({
    refused: [2, 3],
    stop: { guard: "duplicate", toolCall: 3 },
  });
});

it("stops variants of one query that all get the same answer", () => {
  const queries = [
    "SELECT count(*) FROM t",
    "SELECT count(id) AS n FROM t",
    "SELECT count(*) FROM t WHERE 1 = 1",
    "SELECT count(t.id) FROM t GROUP BY ()",
  ];
  expect(judge(queries.map((query) => call("sql", { query }, "[(3,)]")))).toMatchObject({
    refused: [],
    stop: { toolCall: 4 },
  });
});

it("sees a repeated command under a new description", () => {
  expect(
    judge(times(6, (n) => call("Bash", { command: "npm test", description: `Look, take ${n}` }, "9 passed")))
      .stop,
  ).toMatchObject({ toolCall: 5 });
});

it("lets a symptom be checked again after each new remedy", () => {
  const remedies = ["reboot", "toggle_roaming", "reseat_sim", "toggle_data", "flush_dns"];
  expect(
    judge(
      remedies.flatMap((remedy, n) => [call(remedy, {}, page(n)), call("speed", {}, "No signal at all.")]),
    ),
  ).toMatchObject(LEFT_ALONE);
});

it.each([
  [null, page(1)],
  [{ query: "[REDACTED]" }, page(1)],
  [{ id: 1 }, null],
  [{ id: 1 }, "<redacted>"],
])("never takes missing content for a repeat: %j", (args, text) => {
  expect(judge(times(12, () => call("search", args, text))).refused).toEqual([]);
  expect(judge(times(12, () => call("search", args, null))).stop).toBeNull();
});

it("points the model to the earlier call", () => {
  expect(judge([search("a b"), search("a b")]).verdicts[0].told).toContain("call 1");
});

it("sees through spacing, letter case and key order in free text", () => {
  const calls = [
    call("search", { query: "night trains", k: 3 }, page(1)),
    call("search", { k: 3, query: " Night  TRAINS" }, page(1)),
  ];
  expect(judge(calls).refused).toEqual([2]);
});

it.each([
  ["id", "aB3x", "Ab3x"],
  ["path", "My Notes.md", "my notes.md"],
  ["query", "SELECT a FROM t WHERE b LIKE 'X'", "SELECT a FROM t WHERE b LIKE 'x'"],
])("keeps letter case in a %s such as %s", (key, one, other) => {
  expect(judge([call("get", { [key]: one }, page(1)), call("get", { [key]: other }, page(2))])).toMatchObject(
    LEFT_ALONE,
  );
});

it("lets a call that differs only in noise run until its result shows that it is a repeat", () => {
  const calls = times(6, (n) => call("findUser", { name: "ada", traceId: uuid(n) }, "A user from 1999."));
  expect(judge(calls)).toMatchObject({ refused: [3], stop: { toolCall: 3 } });
});

it("takes an id for the subject where the tool is about it", () => {
  expect(judge(times(12, (n) => call("approve_request", { request_id: n, note: "fine" })))).toMatchObject(
    LEFT_ALONE,
  );
});

it("allows a retest after each edit", () => {
  const calls = times(8, (n) => [
    call("edit_file", { path: "a.py", new: `x = ${n}` }),
    failedCall("run_tests", {}, "2 failed"),
  ]);
  expect(judge(calls)).toMatchObject(LEFT_ALONE);
});

it("stops a retest of untouched code, despite new time-outs and fresh reads", () => {
  const calls = times(8, (n) => [
    shell(`timeout ${30 * (n + 1)} pytest`, `9 passed in 3.${n}s`),
    shell(`cat f${n}.py`, page(n)),
  ]);
  expect(judge(calls)).toMatchObject({ refused: [], stop: { guard: "duplicate", toolCall: 11 } });
});

it("lets a read run after an action of unknown effect", () => {
  expect(
    judge([
      call("read_file", { path: "a" }, page(1)),
      shell("./build.sh", "built"),
      call("read_file", { path: "a" }, page(2)),
    ]).refused,
  ).toEqual([]);
});

it("allows the same click while the page moves on", () => {
  const calls = times(12, (n) => [
    call("browser_click", { ref: "next" }, "Clicked"),
    call("browser_snapshot", {}, page(n)),
  ]);
  expect(judge(calls)).toMatchObject(LEFT_ALONE);
});

it("allows the same call with a new result each time", () => {
  expect(
    judge(times(15, (n) => call("delete_batch", {}, `Deleted 500, ${9000 - 500 * n} left`))),
  ).toMatchObject(LEFT_ALONE);
  expect(judge(times(15, (n) => call("getNextPage", {}, page(n))))).toMatchObject(LEFT_ALONE);
});

it("keeps its strikes through a fruitless new call", () => {
  const miss = call("search", { query: "other words" }, "No results.");
  expect(judge([search("a b"), search("a b"), miss, search("a b")]).stop).toEqual({
    guard: "duplicate",
    toolCall: 4,
  });
});

it("starts afresh when the user asks again", () => {
  expect(judge(times(6, () => [userSays("Is it open now?"), search("opening hours")]))).toMatchObject(
    LEFT_ALONE,
  );
});

it.each([
  "Please continue.",
  "keep going",
  "继续",
  "Bitte weitermachen",
  "<system-reminder>Use a tool.</system-reminder>",
])("is not reset by the nudge %s", (nudge) => {
  expect(judge(times(6, () => [search("a b"), userSays(nudge)])).stop).toEqual({
    guard: "duplicate",
    toolCall: 3,
  });
});

it("forgets a call that has left the window", () => {
  const calls = [search("a b"), ...times(3, (n) => call("read", { id: n }, page(n + 2))), search("a b")];
  expect(judge(calls, only({ duplicate: { window: 3 } })).refused).toEqual([]);
  expect(judge(calls, only({ duplicate: { window: 4 } })).refused).toEqual([5]);
});

it("leaves an exempt tool alone, and follows a kind that the policy sets", () => {
  const calls = times(9, () => search("a b"));
  expect(judge(calls, { extends: "loops-only", tools: { search: { exempt: true } } })).toMatchObject(
    LEFT_ALONE,
  );
  expect(judge(calls, { extends: "loops-only", tools: { search: { kind: "poll" } } })).toMatchObject(
    LEFT_ALONE,
  );
});

it("under the classic rule, refuses a poll that moves and misses a trailing space", () => {
  const classic = only({ duplicate: { naive: true, window: 5 } });
  expect(
    judge(
      times(6, (n) => call("get_status", {}, `${n}%`)),
      classic,
    ).stop,
  ).toEqual({ guard: "duplicate", toolCall: 4 });
  expect(judge([search("a b"), search("a b ")], classic)).toMatchObject(LEFT_ALONE);
});

it("is reset only once by a numbered nudge", () => {
  expect(
    judge(times(9, (n) => [search("a b"), userSays(`You have not finished (round ${n} of 50).`)])).stop,
  ).toMatchObject({ toolCall: 4 });
});
