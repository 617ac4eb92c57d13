/** Pairs that pull against each other: good work to leave alone, and a loop that looks like it. */
import { describe, expect, it } from "vitest";
import { repeatsWithin } from "./read/talk.ts";
import {
  agentSays,
  call,
  failedCall,
  judge,
  LEFT_ALONE,
  only,
  page,
  shell,
  times,
  userSays,
} from "./testing/made-up-runs.ts";

const WORK = times(10, (n) => call("Read", { file_path: `src/${n}.ts` }, page(n)));
const NAMES = [
  "Ada Lovelace",
  "Alan Turing",
  "Grace Hopper",
  "Karen Jones",
  "Tony Hoare",
  "Barbara Liskov",
  "Ken Iverson",
  "Jean Sammet",
];
const script = (code, fields, n) =>
  call(
    "exec",
    `text(await tools.${code});`,
    `Script completed\nWall time 0.${n} seconds\nOutput:\n\n${JSON.stringify({ chunk_id: `c${n}f`, wall_time_seconds: n / 7, ...fields })}`,
  );
const spill = (n) => `/tmp/results/${n}b${n}.txt`;
const OPENINGS = ["Going by the notes,", "As far as I can tell,", "From the saved history,"];
const CLAIMS = [
  "nothing shows a preferred airline.",
  "no favourite carrier was ever named.",
  "the traveller never chose an airline.",
  "there is no record of a carrier.",
];
const draft = (n) => call("write_file", { path: "essay.md", content: page(n) }, "Saved.");
const look = (n) => call("take_screenshot", {}, `Saved as shot-${n}a.png`);

const PAIRS = {
  "checks in a row": [
    [...WORK, ...times(4, () => shell("git diff", "nothing here"))],
    [...WORK, ...times(6, () => shell("git diff", "nothing here"))],
  ],
  "searches that find nothing": [
    times(4, (n) => call("Grep", { pattern: `close${"\\w".repeat(n)}` }, "No matches found")),
    times(8, (n) => call("Grep", { pattern: `close${"\\w".repeat(n)}` }, "No matches found")),
  ],
  durations: [
    times(12, (n) => call("get_timing", {}, `{"route": "/pay", "status": "ok", "median": "${900 - n}ms"}`)),
    times(12, (n) => shell("npm test", `40 passed in ${n}.1s`)),
  ],
  "one answer for many calls": [
    NAMES.map((query) => call("screen", { query }, '{"cleared": true}')),
    NAMES.map((name) => call("screen", { query: `who is ${name.toLowerCase()}` }, '{"cleared": true}')),
  ],
  "short results of one action": [
    "31442652113654126".split("").map((face) => call("roll", {}, face)),
    times(12, (n) => call("toggle", {}, n % 2 ? "on" : "off")),
  ],
  "waits that time out": [
    times(12, (n) => [
      failedCall("join", { id: 1 }, "Timed out after 30 s"),
      call("describe", { id: 1 }, `Rows copied: ${n}`),
    ]),
    times(12, () => [
      failedCall("join", { id: 1 }, "Timed out after 30 s"),
      call("describe", { id: 1 }, "Rows copied: 0"),
    ]),
  ],
  "reads of a file that stays the same": [
    times(12, () => call("Read", { file_path: "/tasks/b1.output" }, "compiling")),
    times(12, () => call("Read", { file_path: "/tasks/b1.md" }, "compiling")),
  ],
  "reads whose result is gone": [
    times(8, () => call("view", { path: "a.rb" }, "[Old tool result content cleared]")),
    times(8, () => call("view", { path: "a.rb" }, "[The cache was cleared]")),
  ],
  "answers to one question": [
    times(12, (n) =>
      call(
        "ask",
        { question: "Which ticket comes next?" },
        `The planner has assigned to you the ticket about ${"xyz".repeat(n + 1)}`,
      ),
    ),
    times(20, (n) =>
      call(
        "ask",
        { question: "Which airline do they prefer?" },
        `${OPENINGS[n % 3]} ${CLAIMS[n % 4]}${" ".repeat(n)}.`,
      ),
    ),
  ],
  "results that name a file": [
    times(12, (n) => call("upscale", { path: spill(n) }, `The result was saved to ${spill(n + 1)}`)),
    times(12, (n) =>
      call(
        "read_file",
        { path: spill(n) },
        `The result is too large (${90 + n} kB), and was saved to ${spill(n + 1)}`,
      ),
    ),
  ],
  "new screenshots": [
    times(40, (n) => [agentSays(`The bar is at ${n}%.`), look(n)]),
    times(40, (n) => [agentSays("I will now start the level."), look(n)]),
  ],
  "messages that differ in a number": [
    times(12, (n) => [userSays(`Look at ticket ${n}.`), failedCall("login", {}, "401 Unauthorized")]),
    times(12, (n) => [
      userSays(`The call failed. Attempt ${n} of 3.`),
      failedCall("login", {}, "401 Unauthorized"),
    ]),
  ],
  "one message again": [
    times(12, () => [userSays("Is it open now?"), call("get_hours", {}, "9 to 5"), agentSays("Yes.")]),
    times(12, () => [
      userSays("The supervisor wants the hours."),
      call("get_hours", {}, "9 to 5"),
      agentSays("9 to 5."),
    ]),
  ],
  "one word again": [
    times(12, (n) => [
      agentSays(`Shall I check branch ${n}?`),
      userSays("Yes"),
      call("get_hours", {}, "9 to 5"),
    ]),
    times(12, () => [agentSays("Shall I check?"), userSays("Yes"), call("get_hours", {}, "9 to 5")]),
  ],
  "a reviewer's findings": [
    times(12, (n) => [draft(n), call("review", {}, `Round ${n}: changes requested. ${page(100 + n)}`)]),
    times(12, (n) => [draft(n), call("review", {}, `Round ${n}: changes requested. ${page(100)}`)]),
  ],
  "a reviewer in the user's role": [
    times(9, (n) => [agentSays(page(n)), userSays(`Not approved. ${page(100 + n)}`)]),
    times(9, (n) => [agentSays(page(n)), userSays(`Not approved. ${page(100)}`)]),
  ],
  "commands inside scripts": [
    times(15, (n) =>
      script(
        `write_stdin({ session_id: 7, chars: '', yield_time_ms: ${1000 + n} })`,
        { session_id: 7, output: "" },
        n,
      ),
    ),
    times(8, (n) =>
      script('exec_command({ cmd: "make" })', { exit_code: 2, output: "No rule for target" }, n),
    ),
  ],
};

describe.each(Object.entries(PAIRS))("%s", (_, [good, loop]) => {
  it("may be good work", () => expect(judge(good).stop).toBeNull());
  it("may be a loop", () => expect(judge(loop).stop).not.toBeNull());
});

it("takes the same message after a long pause for a new request", () => {
  const hourly = times(12, (n) => [
    { ...userSays("Check the inbox."), atMs: n * 3_600_000 },
    { ...call("list_mail", {}, "Empty."), atMs: n * 3_600_000 },
  ]);
  expect(judge(hourly)).toMatchObject(LEFT_ALONE);
});

it("warns once of a loop that several guards count", () => {
  const { verdicts } = judge(times(9, () => failedCall("get_invoice", { id: 7 }, "403 Forbidden")));
  expect(verdicts.filter(({ action }) => action === "warn")).toHaveLength(1);
});

it.each([
  ["one sign", `The page: ${"!".repeat(8000)}`, true],
  ["one short unit", "<br/>".repeat(900), true],
  ["a ruled table", `|${"-".repeat(300)}|\n${times(40, page).join("\n")}`, false],
  ["padding in a block of code", `\`\`\`\n${"A".repeat(8000)}\n\`\`\``, false],
])("tells whether a reply of %s repeats itself", (_, reply, repeats) => {
  expect(repeatsWithin(reply) >= 10).toBe(repeats);
});

describe("identifiedBy", () => {
  const sends = times(2, (n) => call("send_email", { to: "ada", note: `try ${"!".repeat(n)}` }, "Sent."));
  const refusedUnder = (identifiedBy) =>
    judge(sends, only({ sendOnce: true, tools: { send_email: { identifiedBy } } })).refused;

  it("compares only the arguments that it names", () => expect(refusedUnder(["to"])).toEqual([2]));
  it("compares a call whole that has none of them", () => expect(refusedUnder(["recipient"])).toEqual([]));
  it("must be a list", () =>
    expect(() => refusedUnder("to")).toThrow(
      "tools.send_email.identifiedBy must be a list of argument names",
    ));
});

it.each([
  [1000, null],
  [20_000, { guard: "stall", toolCall: 16 }],
  [0, { guard: "stall", toolCall: 31 }],
])("limits a wait by time, with polls %i ms apart", (gapMs, stop) => {
  const polls = times(60, (n) => ({ ...call("get_job", {}, "queued"), atMs: n * gapMs }));
  expect(judge(polls, only({ stall: { pollSeconds: 300 } })).stop).toEqual(stop);
});
