import { expect, it } from "vitest";
import { RUNAWAY_SCENARIOS } from "../../course/scenarios/catalogue.ts";
import {
  agentSays,
  call,
  COMPACTION,
  failedCall,
  shell,
  times,
  userSays,
} from "../../engine/testing/made-up-runs.ts";
import { simulate } from "../../formats/export/testing/runs.ts";
import { adviceFor } from "../advice.ts";
import { Timeline } from "../timeline.ts";
import { analyse, loopsIn } from "./testing/runs.ts";
import { remedyText } from "./words.ts";

const remediesOf = async (moves, options) =>
  (await analyse(moves, options)).loops[0].remedies.map(remedyText);

it.each([
  [
    "the cap on output",
    times(6, (n) =>
      failedCall("write", { n }, `Bad arguments: Unterminated string in JSON at position 90${n}0`),
    ),
  ],
  [
    "Shorten the fixed part",
    times(6, () => [agentSays("It is all done."), COMPACTION, userSays("Continue")]),
  ],
  [
    "Mend the hook",
    times(6, () => [
      userSays("Stop hook feedback: push your work."),
      shell("git status", "clean"),
      agentSays("Pushed."),
    ]),
  ],
  ["Limit how often", times(9, () => [userSays("[reconnected]"), call("end_call", {}, "closing")])],
  ["Tell it that the result will not change", [times(9, () => call("search", { query: "tides" }, "14:05"))]],
])("leads with “%s” where that is the cause", async (words, moves) => {
  expect((await remediesOf(moves))[0]).toContain(words);
});

it("does not say of calls that take turns that they were varied", async () => {
  const moves = times(8, (n) => failedCall("get", { id: n % 2 }, "The ledger is closed"));
  expect((await remediesOf(moves))[0]).toContain("again unchanged");
});

it("says at which call a limit stops the run, also where a guess gets more tries", async () => {
  const moves = times(6, (n) => call("pay_out", { n }, "Error: the ledger is closed"));
  expect((await remediesOf([...moves, agentSays("Sorry.")])).at(-1)).toContain(
    "“Same error” to 3. That stops this run at call 5.",
  );
});

it.each([
  ["Edit", false],
  ["mcp__docs__edit", true],
])("tells a coding agent's user what they can change about %s", async (tool, canChange) => {
  const moves = times(6, () => failedCall(tool, { path: "a" }, "String to replace not found in file."));
  const remedies = (await remediesOf(moves, { system: "You are Claude Code." })).join("\n");
  expect([remedies.includes("Show the nearest match"), remedies.includes("Add to CLAUDE.md:")]).toEqual([
    canChange,
    true,
  ]);
});

it.each(RUNAWAY_SCENARIOS.map(({ id }) => id))("has advice for %s", async (id) => {
  const run = await simulate(id, { extends: "balanced" });
  expect(adviceFor(run, Timeline.of(run)) ?? loopsIn(run).loops[0].remedies[0].title).toMatch(/\w/);
});
