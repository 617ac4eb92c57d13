/**
 * Every list of words earns its place with two runs: one that is judged wrongly without it, and one that looks like
 * it and that it must not touch.
 */
import { describe, expect, it } from "vitest";
import { call, failedCall, judge, page, shell, times, userSays, uuid } from "../testing/made-up-runs.ts";

const again = (count, tool, args, text) => times(count, () => call(tool, args, text));
const twelve = (make) => times(12, make);
const SEARCH = call("search", { query: "opening hours" }, page(1));
const between = (make) => twelve((n) => [make(n), call("look_at", { id: 1 }, page(1))]);
const afterEach = (make) => twelve((n) => [make(n), call("verify", {}, "All is well here.")]);

/** Each entry is `[a run that must be left alone, a run that must be stopped or refused]`. */
const LISTS = {
  "verbs that only ask": [again(2, "can_send_mail", {}, "Yes."), again(2, "send_mail", {}, "Yes.")],
  "verbs that surely read": [again(2, "get_page", {}, page(1)), again(2, "read_page", {}, page(1))],
  "verbs that read": [again(3, "run_report", {}, page(1)), again(3, "get_report", {}, page(1))],
  "verbs that write": [
    afterEach((n) => call("update_row", { text: `row ${n} of it` }, "One row.")),
    afterEach((n) => call("get_row", { text: `row ${n} of it` }, "One row.")),
  ],
  "verbs that pause": [
    between(() => call("sleep", {}, "Slept.")),
    between(() => call("refresh", {}, "Slept.")),
  ],
  "verbs that poll": [again(12, "poll_export", {}, "No."), again(12, "open_export", {}, "No.")],
  "nouns for a state": [again(12, "get_job", {}, "No."), again(12, "get_order", {}, "No.")],
  "nouns for what moves": [again(2, "read_next", {}, "No."), again(2, "read_first", {}, "No.")],
  "nouns for a screen": [again(12, "take_screenshot", {}, page(1)), again(12, "take_inventory", {}, page(1))],
  "tools that press keys": [
    again(12, "press_key", { name: "Tab" }, "Pressed."),
    again(12, "turn_knob", { name: "Tab" }, "Pressed."),
  ],
  "tools that take notes": [
    twelve((n) => call("take_note", { text: `so far ${n} items` }, "Kept.")),
    twelve((n) => [call("think", { text: `idea ${n}` }, ""), SEARCH]),
  ],
  "verbs that send": [again(2, "invoice_pay_date", {}, "Paid."), again(2, "pay_invoice", {}, "Paid.")],
  "nouns for a message": [again(2, "post_form", {}, "Posted."), again(2, "post_comment", {}, "Posted.")],
  "nouns for what is sent": [again(2, "create_report", {}, "Made."), again(2, "send_report", {}, "Made.")],
  "commands that press keys": [
    twelve(() => shell("xdotool key Down")),
    twelve(() => shell("xdotool getmouselocation")),
  ],
  "words for an open state": [
    again(12, "get_film", {}, '{"state": "rendering"}'),
    again(12, "get_film", {}, '{"state": "shipped"}'),
  ],
  "commands that write": [
    afterEach((n) => shell(`sed -i 's/a b/c ${n} d/' f`, "Changed it.")),
    afterEach((n) => shell(`sed -n 's/a b/c d/p' f ${" ".repeat(n)}-`, "Changed it.")),
  ],
  "commands that pause": [between(() => shell("sleep 5", "")), between(() => shell("make sleep", ""))],
  "commands that read": [
    again(3, "bash", { command: "make a" }, page(1)),
    again(3, "bash", { command: "cat a" }, page(1)),
  ],
  "arguments that are typed": [
    again(12, "write_stdin", { chars: "" }, "Nothing yet."),
    again(12, "write_stdin", { chars: "y" }, "Nothing yet."),
  ],
  "actions that press": [
    again(12, "computer", { action: "key", text: "Down" }, "Did it."),
    again(12, "computer", { action: "click" }, "Did it."),
  ],
  "actions that look": [
    again(12, "computer", { action: "screenshot" }, page(1)),
    again(12, "computer", { action: "click" }, page(1)),
  ],
  "words for absence": [
    twelve((n) => failedCall("get_user", { id: `u${n}` }, "User not found")),
    twelve((n) => failedCall("get_user", { id: `u${n}` }, "Token expired")),
  ],
  "openings of an error": [
    twelve((n) => call("add_row", { id: n }, "500 rows added")),
    twelve((n) => call("add_row", { id: n }, "500 Internal Server Error")),
  ],
  "openings of a receipt": [
    again(2, "send_mail", {}, "Sending not allowed"),
    again(2, "send_mail", {}, "Sent although replies not allowed"),
  ],
  "words for trouble": [
    twelve((n) => [call("set_size", { n }), call("probe", {}, "0 failed")]),
    twelve((n) => [call("set_size", { n }), call("probe", {}, "3 failed")]),
  ],
  "words for an error that passes": [
    times(6, () => failedCall("get_rate", {}, "Rate limit reached")),
    times(6, () => failedCall("get_rate", {}, "Bad token")),
  ],
  "words for a wait": [again(12, "get_export", {}, "Queued"), again(12, "get_export", {}, "Shipped")],
  "words for a busy state": [
    again(12, "get_export", {}, "The export is running."),
    again(12, "get_export", {}, "running shoes"),
  ],
  "fields that are not set yet": [
    again(12, "get_export", {}, '{"url": null}'),
    again(12, "get_export", {}, '{"found": false}'),
  ],
  "words for another page": [
    again(2, "read_feed", {}, '{"items": [1], "has_more": true}'),
    again(2, "read_feed", {}, '{"items": [1], "has_more": false}'),
  ],
  "arguments that say how hard to try": [
    twelve((n) => call("get_page", { id: n, timeout: 5 }, "In stock")),
    twelve((n) => call("get_page", { id: 1, timeout: n }, "In stock")),
  ],
  "arguments that are remarks": [
    twelve((n) => call("add_task", { description: `task ${n}` })),
    twelve((n) => call("bash", { command: "touch a", description: `take ${n}` })),
  ],
  "arguments that are fresh ids": [
    twelve((n) => call("get_request", { request_id: n }, "Open")),
    twelve((n) => call("get_user", { id: 1, request_id: n }, "Open")),
  ],
  "noise in a command": [
    twelve((n) => shell(`touch file${n}`)),
    twelve((n) => shell(`timeout ${n + 1} touch file`)),
  ],
  "noise in a result": [
    twelve((n) => call("run", {}, `${n} rows read`)),
    twelve((n) => call("run", {}, `rows read in ${n}.5s`)),
  ],
  "stray ids in a result": [
    twelve((n) => call("dequeue", {}, uuid(n))),
    twelve((n) => call("dequeue", {}, `The queue is shut (${uuid(n)})`)),
  ],
  "arguments that are positions": [
    twelve((n) => call("list_rows", { table: n }, "[]")),
    twelve((n) => call("list_rows", { page: n }, "[]")),
  ],
  "arguments that are prose": [
    ["Ada", "ada"].map((tag) => call("search", { tag }, page(1))),
    ["Ada", "ada"].map((query) => call("search", { query }, page(1))),
  ],
  "arguments that are exact": [
    ["A b", "a b"].map((path) => call("read", { path }, page(1))),
    ["A b", "a b"].map((title) => call("read", { title }, page(1))),
  ],
  "openings of a query": [
    ["select A from t", "select a from t"].map((query) => call("search", { query }, page(1))),
    ["pick A from t", "pick a from t"].map((query) => call("search", { query }, page(1))),
  ],
  "arguments that are messages": [
    twelve((n) => call("step", { goal: "the next one" }, `At ${n} now`)),
    twelve((n) => call("step", { text: "the next one" }, `At ${n} now`)),
  ],
  "words for going on": [
    twelve(() => [SEARCH, userSays("And on Sundays?")]),
    twelve(() => [SEARCH, userSays("Continue")]),
  ],
  "words of courtesy": [
    [SEARCH, userSays("Continue with Sundays"), SEARCH],
    [SEARCH, userSays("Please continue with the task"), SEARCH],
  ],
  "words about the loop": [
    twelve(() => [SEARCH, userSays("Is it open?")]),
    twelve(() => [SEARCH, userSays("You must use a tool.")]),
  ],
  "numbers of lines": [
    twelve((n) => call("look", { at: `the view ${"x".repeat(n)}` }, `item ${n} is the red one`)),
    twelve((n) => call("look", { at: `the view ${"x".repeat(n)}` }, `${n}. is the red one`)),
  ],
  "marks of redaction": [
    again(12, "search", { query: "[REDACTED]" }, "[REDACTED]"),
    again(12, "search", { query: "[RED]" }, "[RED]"),
  ],
};

describe.each(Object.entries(LISTS))("the list of %s", (_, [good, loop]) => {
  const isHindered = (moves) => {
    const { stop, refused } = judge(moves);
    return stop !== null || refused.length > 0;
  };

  it("tells good work from a loop that looks like it", () => {
    expect([isHindered(good), isHindered(loop)]).toEqual([false, true]);
  });
});
