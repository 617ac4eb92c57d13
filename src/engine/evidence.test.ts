/** Pairs that pull against each other: good work that must be left alone, and the loop that looks like it. */
import { describe, expect, it } from "vitest";
import {
  call,
  COMPACTION,
  failedCall,
  judge,
  LEFT_ALONE,
  page,
  shell,
  times,
  together,
  userSays,
} from "./testing/made-up-runs.ts";

const FILES = ["cart", "login", "order", "refund", "search", "stock", "terms", "users"];
const read = (name, version = 0) =>
  call("read_file", { path: `src/${name}.ts` }, page(FILES.indexOf(name) + 10 * version));
const edit = (name, n = 0) => call("edit_file", { path: `src/${name}.ts`, text: `take ${n}` }, "Saved.");
const click = (ref, result) => call("browser_click", { ref }, result);
const screen = (title, from, ...rest) =>
  [`heading "${title}"`, 'button "Save"', ...rest]
    .map((line, n) => `- ${line} [ref=e${from + n}]`)
    .join("\n");
const letters = (n) => times(7, (place) => "qXzKvWjP"[(n * 5 + place * (n + 3)) % 8]).join("");

const GOOD_WORK = {
  "different checks that each print nothing and exit 1": [
    "AKIA[0-9A-Z]",
    "ghp_ -rn .",
    "hf_ --include=*.py",
    "sk-live",
    "xoxb -l",
    "BEGIN RSA",
    "eyJ -c",
  ].map((pattern) =>
    call("exec", { cmd: `grep ${pattern}` }, '{"stdout": "", "stderr": "", "exit_code": 1}'),
  ),
  "the calls of one reply that fail together": [
    ...together(FILES.map((name) => failedCall("edit_file", { path: name }, "Read the file first."))),
    ...together(FILES.map((name) => read(name))),
    ...together(FILES.map((name) => call("edit_file", { path: name }, "Saved."))),
  ],
  "clicks that time out while the page moves on": times(14, (n) =>
    failedCall("browser_click", { ref: "e2" }, `Timeout 500ms exceeded.\n${screen(page(n), 1)}`),
  ),
  "rereading and retesting at the end": [
    ...FILES.map((name) => read(name)),
    shell("npm test", "40 passed"),
    edit("cart"),
    ...FILES.map((name) => shell(`sed -n 1,80p src/${name}.ts`, read(name).text)),
    ...FILES.map((name) => read(name)),
    shell("npm test", "40 passed"),
  ],
  "going back to a list between items": FILES.flatMap((name, n) => [
    call("search_tickets", { query: "open tickets" }, FILES.join("\n")),
    call("get_ticket", { id: name }, page(n)),
    call("get_comments", { id: name }, page(n + 20)),
  ]),
  "going back through two pages between items": times(12, (n) => [
    call("browser_navigate_back", {}, screen("Menu", 1)),
    click("e2", screen("Orders", 1, ...FILES.map((name) => `link "${name}"`))),
    call("browser_navigate", { url: `/order/${n}` }, screen(page(n), 1)),
  ]),
  "the same checks passing after each edit": times(15, (n) => [
    edit("cart", n),
    ...["lint", "build", "test"].map((task) => shell(`make ${task}`, `${task}: all good`)),
  ]),
  "edits that move an error on": times(15, (n) => [
    edit("cart", n),
    failedCall("build", {}, `Cannot find name 'get${letters(n)}' in this scope`),
  ]),
  "counts that look like errors": [
    "404 files copied",
    "Error rate: 0.2%",
    "Failed: 0",
    '{"error": null}',
  ].flatMap((text) => FILES.map((name) => call("write_batch", { name: `${name} ${text.length}` }, text))),
  "a result whose source says that it succeeded": FILES.map((name) => ({
    ...call("append_log", { name }, "Error: disk full"),
    isDeclaredOk: true,
  })),
  "a command that exits with 0 and prints an error": FILES.map((name) =>
    shell(`echo x > ${name}`, "Error: ignored\n(exit_code=0)"),
  ),
  "a count of bytes near the present time in seconds": times(45, (n) =>
    call("get_transfer_status", {}, `${1_790_000_000 + n * 9000} copied`),
  ),
  "a read whose server has a paying name": times(2, () => [
    call("stripe_pay.list_charges", {}, page(1)),
    call("reply_count", { id: 1 }, "3"),
  ]).slice(0, 3),
  "a person who pastes logs": times(8, (n) => [userSays(`[ERROR] ${page(n)}`), read("cart")]),
  "one reread after each compaction, between new work": times(5, (n) => [
    ...FILES.slice(0, 4).map((name) => read(name)),
    call("search", { query: `topic ${n}` }, page(50 + n)),
    n % 2
      ? COMPACTION
      : userSays("This session is being continued from a previous conversation. In short: …"),
  ]),
  "a page that draws late": [
    click("e2", "Clicked."),
    ...times(5, () => call("read_page", {}, screen("Form", 1))),
    call("read_page", {}, screen("Thanks", 1)),
  ],
  "one thing deleted in batches": times(20, (n) =>
    call("purge", { filter: "older than a year" }, `${9000 - n * 400} left`),
  ),
  "calls that no recorded reply asked for": times(40, (n) => call("read_page", { id: n }, page(n))),
};

it.each(Object.entries(GOOD_WORK))("leaves alone %s", (_, moves) => {
  expect(judge(moves, { extends: "loops-only", toolCalls: true })).toMatchObject(LEFT_ALONE);
});

const LOOPS = {
  "new edits that leave the very same error": [
    12,
    times(20, (n) => [edit("cart", n), failedCall("build", {}, "cart.ts:14: a number is not a string")]),
  ],
  "new scripts that end in the very same error": [
    6,
    times(20, (n) =>
      failedCall(
        "bash",
        { command: `echo ${n} > a.py; python a.py` },
        "File a.py, line 3: no module named lxml here",
      ),
    ),
  ],
  "an action that succeeds while the symptom stays": [
    20,
    times(20, (n) => [call("redeploy", {}, `Release ${n} is out.`), call("probe", {}, "api: unhealthy")]),
  ],
  "an error in Russian": [
    5,
    FILES.map((name) => failedCall("add_tag", { name }, "Недостаточно прав для этого действия")),
  ],
  "an error in Chinese with no flag": [
    7,
    FILES.map((name) => call("add_tag", { name }, `错误：没有权限添加${name}标签`)),
  ],
  "one failure under fresh ids of any form": [
    5,
    times(12, (n) => failedCall("export", { n }, `Upstream refused it, incident ${letters(n)}/Z${n}-Q${n}K`)),
  ],
  "a framework's stock error with no flag": [
    5,
    FILES.map((id) =>
      call("get_invoice", { id }, "An error occurred while running the tool. Please try again."),
    ),
  ],
  "a missing tool under many names": [
    5,
    FILES.map((name) => failedCall(`finish_${name}`, {}, `Unknown tool: finish_${name}`)),
  ],
  "one message sent again between other calls": [
    11,
    times(9, (n) => [
      call("broadcast", { text: "It is out." }, `Delivery ${700 + n} made`),
      call("read_page", { id: n }, page(n)),
    ]),
  ],
  "a dead button under renumbered elements": [
    12,
    times(20, (n) => [
      call("browser_snapshot", {}, screen("Form", 10 * n + 1)),
      click(`e${10 * n + 2}`, `Clicked e${10 * n + 2}`),
    ]),
  ],
  "rewordings that find the same pages in another order, with a tool of any name": [
    7,
    times(12, (n) =>
      call(
        "kb",
        { q: `${FILES[n % 8]} of ${FILES[(n + 3) % 7]} guide` },
        times(5, (hit) => page((hit * (1 + (n % 4)) + n) % 5)).join("\n"),
      ),
    ),
  ],
  "numbered echoes": [6, times(20, (n) => shell(`python -c "print('tick ${n}')"`, `tick ${n}`))],
  "reading, compacting and rereading": [
    13,
    times(8, () => [...FILES.slice(0, 4).map((name) => read(name)), COMPACTION]),
  ],
  "a second lap of pages that link to each other": [
    10,
    times(18, (n) => call("read_page", { id: FILES[n % 6] }, `${page(n % 6)} see ${FILES[(n + 1) % 6]}`)),
  ],
  "going round pages in no fixed order": [
    22,
    times(40, (n) =>
      call(
        "browser_navigate",
        { url: n % 8 === 7 ? `/new/${n}` : `/${(n * n) % 5}` },
        screen(page(n % 8 === 7 ? n + 9 : (n * n) % 5), 1),
      ),
    ),
  ],
};

describe.each(Object.entries(LOOPS))("%s", (_, [latest, moves]) => {
  const { stop, verdicts } = judge(moves);

  it("is stopped in time", () => {
    expect(stop?.toolCall).toBeLessThanOrEqual(latest);
  });

  it("is told what to do before it is stopped", () => {
    expect(verdicts.find(({ told }) => told)?.toolCall).toBeLessThan(stop?.toolCall);
  });
});

it("counts a send as sent whatever its receipt goes on to say", () => {
  for (const receipt of ["Sent, but replies are not allowed", '{"id": 7, "note": "forwarding is forbidden"}'])
    expect(judge(times(2, () => call("send_email", { to: "ann" }, receipt))).refused).toEqual([2]);
});

it("refuses at once only where the tool's name leaves no doubt, or its kind is declared", () => {
  const twice = (tool, tools = {}) =>
    judge(
      times(2, () => call(tool, { id: 7 }, page(1))),
      { extends: "loops-only", tools },
    ).refused;
  expect([
    twice("search"),
    twice("get_report"),
    twice("get_report", { get_report: { kind: "read" } }),
  ]).toEqual([[2], [], [2]]);
  expect([
    twice("send_email"),
    twice("send_heartbeat"),
    twice("send_email", { send_email: { kind: "auto" } }),
  ]).toEqual([[2], [], []]);
});

it("never refuses an action of unknown effect", () => {
  expect(judge(times(9, () => shell("./advance.sh", "Moved on.")))).toMatchObject({
    refused: [],
    stop: { toolCall: 5 },
  });
});

it("reads an error that holds a token of several megabytes", () => {
  expect(judge([failedCall("fetch", {}, `Bad image: ${"a1".repeat(3_000_000)}`)])).toMatchObject(LEFT_ALONE);
});
