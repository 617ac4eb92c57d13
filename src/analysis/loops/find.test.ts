import { describe, expect, it } from "vitest";
import { HEALTHY_SCENARIOS } from "../../course/scenarios/catalogue.ts";
import { PRESETS } from "../../engine/presets.ts";
import { call, COMPACTION, failedCall, page, shell, times } from "../../engine/testing/made-up-runs.ts";
import { simulate } from "../../formats/export/testing/runs.ts";
import { withChange } from "./limits.ts";
import { analyse, loopsIn } from "./testing/runs.ts";

const UNGUARDED = { extends: "unguarded", steps: { max: 40 } };
const loopsOf = async (moves, options) => (await analyse(moves, options)).loops;
const titles = ({ remedies }, target) =>
  remedies.filter((one) => one.target === target).map(({ title }) => title);

const read = (number) => call("read_file", { path: `f${number}.ts` }, page(number));
const edit = (number) => call("edit_file", { path: "a.ts", text: `try ${"x".repeat(number)}` });
const build = (error) => failedCall("run_build", {}, `Compiling\nerror: ${error}\nBuild failed`);
const poll = (state) => call("get_export", { id: "e1" }, JSON.stringify({ state }));
const refused = (number) =>
  failedCall("get_invoice", { id: `inv_${number}` }, "403 Forbidden: no scope billing.read");

describe.each([
  ["endless-research", "rewording"],
  ["stuck-repeat", "repeat"],
  ["merry-go-round", "cycle"],
  ["retry-storm", "same-error"],
  ["handoff-bounce", "cycle"],
  ["broken-record", "repeated-text"],
  ["nagging-hook", "repeated-text"],
  ["passing-the-buck", "delegation"],
])("the scenario %s", (id, kind) => {
  it(`has one loop, a ${kind}, whether a guard stops it early or not`, async () => {
    for (const policy of [UNGUARDED, { extends: "balanced" }])
      expect(loopsIn(await simulate(id, policy)).loops).toMatchObject([{ kind, end: "stopped" }]);
  });

  it("is stopped sooner once its policy remedy is applied", async () => {
    const [before] = loopsIn(await simulate(id, UNGUARDED)).loops;
    const { change } = before.remedies.find(({ target }) => target === "policy");
    const run = await simulate(id, { ...withChange(PRESETS.unguarded, change), ...UNGUARDED });
    expect(Object.keys(change)).toContain(run.events.at(-1).guard);
    expect(loopsIn(run).loops[0].waste.costUsd).toBeLessThan(before.waste.costUsd);
  });
});

it.each(HEALTHY_SCENARIOS.map(({ id }) => id))(
  "finds no loop in %s, also where a naive guard stops it",
  async (id) => {
    for (const policy of [UNGUARDED, { extends: "balanced" }, { extends: "classic" }])
      expect(loopsIn(await simulate(id, policy)).loops).toEqual([]);
  },
);

describe("the same error", () => {
  it("is quoted, and a later success shows that the agent got out", async () => {
    expect(await loopsOf([read(1), ...times(4, refused), read(2)])).toMatchObject([
      {
        kind: "same-error",
        tools: ["get_invoice"],
        cause: "403 Forbidden: no scope billing.read",
        firstCall: 2,
        lastCall: 5,
        wastedCalls: [3, 4, 5],
        end: "got-out",
      },
    ]);
  });

  it("is not left by a call that only closes the run", async () => {
    const [loop] = await loopsOf([...times(4, refused), call("exit", {}, "Exited")]);
    expect(loop.end).toBe("ran-to-end");
  });

  it("is found between useful edits where it keeps coming, and the edits are no waste", async () => {
    expect(await loopsOf(times(6, (n) => [edit(n), refused(1)]))).toMatchObject([
      { kind: "same-error", wastedCalls: [4, 6, 8, 10, 12] },
    ]);
  });

  it("stays the same under ids that look like words", async () => {
    const moves = ["vktvaq", "a81kq0", "zzrpqe", "mmoxil"].map((id, n) =>
      failedCall("get_order", { id: n }, `The database is read-only (ref: ${id}, req_${id})`),
    );
    expect(await loopsOf(moves)).toMatchObject([{ kind: "same-error", wastedCalls: [2, 3, 4] }]);
  });

  it("takes in the rereads between its tries", async () => {
    const loops = await loopsOf(
      times(5, () => [failedCall("edit_file", { path: "f1.ts" }, "Cannot apply"), read(1)]),
    );
    expect(loops).toMatchObject([{ kind: "same-error", wastedCalls: [3, 4, 5, 6, 7, 8, 9, 10] }]);
  });

  it("has a remedy for its cause only where the error names one", async () => {
    const [known] = await loopsOf(times(4, refused));
    const [unknown] = await loopsOf(times(4, () => failedCall("get_invoice", {}, "The flux is out of true")));
    expect(titles(known, "cause")).toEqual(["Give the tool its permission."]);
    expect(titles(unknown, "cause")).toEqual([]);
    const [vague] = await loopsOf(times(4, () => failedCall("get_invoice", {}, "Something went wrong.")));
    expect(titles(vague, "cause")).toEqual(["Put the reason in the error."]);
  });

  it("quotes a prompt that says to go on, and never offers a line that the prompt has", async () => {
    const promptRemedy = async (system) =>
      (await loopsOf(times(4, refused), { system }))[0].remedies.find(({ target }) => target === "prompt");
    const { detail, line } = await promptRemedy("Help the user. Never give up.");
    expect(detail).toContain("“Never give up”");
    expect(await promptRemedy(`Help the user. ${line}`)).toBeUndefined();
  });
});

it("finds edits that leave one error, and counts the edits as waste", async () => {
  expect(await loopsOf(times(6, (n) => [edit(n), build("no type named Rate")]))).toMatchObject([
    { kind: "futile-edits", tools: ["run_build"], cause: "error: no type named Rate", waste: { calls: 10 } },
  ]);
});

it("finds a wait that never moves", async () => {
  expect(await loopsOf(times(15, () => poll("queued")))).toMatchObject([
    { kind: "endless-wait", cause: '{"state":"queued"}', firstCall: 1, lastCall: 15 },
  ]);
});

it("finds a single second send", async () => {
  const send = call("send_email", { to: "a@example.com", body: "It has shipped." }, "Sent.");
  expect(await loopsOf([send, read(1), send])).toMatchObject([{ kind: "sent-again", wastedCalls: [3] }]);
});

it("finds rereading after each compaction, and lets the first reread pass", async () => {
  const laps = (count) => times(count, () => [...times(4, read), COMPACTION]);
  expect(await loopsOf(laps(2))).toEqual([]);
  expect(await loopsOf(laps(4))).toMatchObject([{ kind: "reread", waste: { calls: 8 } }]);
});

it("finds paging past the end", async () => {
  const list = (n) => call("list_orders", { page: n + 1 }, n < 3 ? page(n) : "[]");
  expect(await loopsOf(times(12, list))).toMatchObject([{ kind: "nothing-new", cause: "[]", lastCall: 12 }]);
});

it("tells a shell's repeats by their command, and does not blame the shell for its silence", async () => {
  const [loop] = await loopsOf(times(5, () => shell("./sim 5")));
  expect(loop.cause).toBe("Bash ./sim 5 → (no output)");
  expect(titles(loop, "cause")).toEqual([]);
});

it("takes a document about an error for no error", async () => {
  const [loop] = await loopsOf(
    times(4, () => call("search_help", { query: "api" }, `Why you see "permission denied". ${page(1)}`)),
  );
  expect([loop.kind, titles(loop, "cause")]).toEqual(["repeat", []]);
});

describe("in a browser", () => {
  const click = (name, number) =>
    call(
      "click",
      { bid: name === "Next" ? "11" : "12" },
      `URL: /list/${number}\n[11] link 'Next'\n[12] link 'Back'\n${page(number)}`,
    );

  it("names the elements of a cycle", async () => {
    const loops = await loopsOf([click("Next", 1), ...times(8, () => [click("Next", 2), click("Back", 3)])]);
    expect(loops).toMatchObject([{ kind: "cycle", cause: "click link 'Next' → click link 'Back'" }]);
  });

  it("finds a cycle that meets a new page now and then", async () => {
    const goto = (n) => ({ ...click("Next", n), tool: "goto", args: { url: `/list/${n}` } });
    const laps = times(5, (n) => [...times(2, () => [goto(1), goto(2), goto(3)]), goto(10 + n)]);
    expect(await loopsOf(laps)).toMatchObject([{ kind: "cycle", lastCall: 34 }]);
  });

  it("leaves a second pass through a list alone", async () => {
    expect(await loopsOf(times(2, () => times(9, (n) => click("Next", n))))).toEqual([]);
  });
});

it.each([
  ["a long poll that ends", [...times(25, () => poll("queued")), poll("done")]],
  ["paging", times(30, (n) => call("list_orders", { page: n + 1 }, page(n)))],
  ["edits that move the error on", times(12, (n) => [edit(n), build(`no type named ${"abcdef"[n >> 1]}`)])],
  ["a refusal that turns up a few times between useful edits", times(5, (n) => [edit(n), refused(1)])],
  ["calls of one reply that fail together", [times(6, refused), read(1)]],
  ["a second look at two files", [...times(3, read), ...times(2, read)]],
  [
    "retries of a fault that passes",
    [
      ...times(4, () => failedCall("get_rates", {}, "503 Service Unavailable")),
      call("get_rates", {}, page(1)),
    ],
  ],
  [
    "a few checks in a shell that show what was expected",
    [shell("cat a b", page(1)), ...times(6, (n) => shell(`head -${n + 1} a`, page(1)))],
  ],
])("finds no loop in %s", async (_name, moves) => {
  expect(await loopsOf(moves)).toEqual([]);
});
