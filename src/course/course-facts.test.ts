/**
 * Most figures in a lesson are taken from its run. What a lesson says in fixed words is pinned here, so a change
 * to a guard or a scenario that makes a sentence untrue fails a test that quotes it.
 */
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { isIdle } from "../analysis/entries.ts";
import { Timeline } from "../analysis/timeline.ts";
import { PRESETS } from "../engine/presets.ts";
import { eventsOf } from "../run/events.ts";
import { terminalRecord } from "../run/terminal-record.ts";
import { LESSONS } from "./course.ts";
import { isFinished, spentOn } from "./lesson.ts";
import { runTrials, settingsOf } from "./run-trial.ts";

const REAL_RUNS = JSON.parse(readFileSync("src/ui/runs/real-runs.json", "utf8")).runs;

/** The lesson's runs, once it is certain that the lesson still says these words. */
function saying(id, ...quotes) {
  const lesson = LESSONS.find((one) => one.id === id);
  const text = JSON.stringify(lesson, (_key, value) => (typeof value === "function" ? String(value) : value));
  for (const quote of quotes) expect(text).toContain(quote);
  const { trials, start, answer, aftermath, goals, realRun } = lesson;
  const run = (policy = {}, more = {}) => runTrials(trials, settingsOf(start, { policy, ...more }));
  return {
    run,
    async isPassedBy(policy, more) {
      const results = await run(policy, more);
      return goals.every((goal) => goal.holds(results));
    },
    answered: () => runTrials(trials, settingsOf(start, answer.setup)),
    later: () => runTrials(aftermath.trials, settingsOf(start, answer.setup)),
    real() {
      const found = REAL_RUNS.find((one) => one.id === realRun.id);
      return { ...terminalRecord(found), run: found };
    },
  };
}

const callsOf = ({ run }) => new Timeline(PRESETS.balanced).catchUp(run.events).calls;
const resultsOf = ({ run }) => eventsOf(run.events, "tool-returned");
const countOf = (result, text) => resultsOf(result).filter((one) => one.text.startsWith(text)).length;
const systemOf = ({ run }) => JSON.stringify(eventsOf(run.events, "leg-started"));

it("lesson 1: the researcher learns in its first steps, repeats after them, and never answers", async () => {
  const lesson = saying("no-brakes", "first 5 steps", "deadline of 2 minutes", "still left no answer");
  const { research } = await lesson.run();
  expect(callsOf(research).findLastIndex((call) => !isIdle(call))).toBe(4);
  expect(research.answer.kind).toBe("none");
  expect(await lesson.isPassedBy({ deadline: { maxSeconds: 120 } })).toBe(true);
  expect((await lesson.answered()).research.answer.kind).toBe("none");
});

it("lesson 2: useful pages are read early, and the long list learns at every step", async () => {
  const lesson = saying("step-limit", "limit of 25 steps", "useful pages", "learns something at every step");
  expect((await lesson.run()).research.steps).toBe(25);
  const { research } = await lesson.run({ steps: { max: 3 }, forcedAnswer: true });
  expect(research.answer.text).toMatch(/faithful/i);
  expect(callsOf((await lesson.later()).list).some(isIdle)).toBe(false);
});

it("lesson 3: the steps go over the budget, and the forced answer is the rest of the cost", async () => {
  const lesson = saying(
    "cost-ceiling",
    "went over its budget twice",
    "6 times a day",
    "shorten the conversation",
  );
  const { one, day } = await lesson.run();
  const [steps, forced] = [spentOn("step", one), spentOn("forced-answer", one)];
  expect(steps.usd).toBeGreaterThan(1);
  expect(steps.usd + forced.usd).toBeCloseTo(one.costUsd);
  expect(day.dayUsd).toBeCloseTo(6 * one.costUsd);
  const costs = eventsOf(one.run.events, "model-replied").map(({ charge }) => charge.costUsd);
  expect(costs).toEqual(costs.toSorted((a, b) => a - b));

  const fixed = await lesson.answered();
  expect(fixed.one.answer.kind).toBe("partial");
  expect(spentOn("forced-answer", fixed.one).usd).toBeLessThan(forced.usd / 10);
  expect(fixed.day.steps).toBeLessThan(2);
});

it("lesson 4: each disguise slips past the classic rule in the way that it says", async () => {
  const lesson = saying(
    "duplicates",
    "never refused 3 times in a row",
    "6 pages",
    "more than 12 steps",
    "Lesson 6",
  );
  const { space, reworded, cycle } = await lesson.run();
  expect([space.refusals, cycle.refusals]).toEqual([0, 0]);
  const statuses = resultsOf(reworded)
    .map(({ status }) => status)
    .join(" ");
  expect(statuses).toContain("refused ok");
  expect(statuses).not.toContain("refused refused refused");
  expect(new Set(callsOf(cycle).map(({ request }) => request.args.id)).size).toBe(6);

  const seen = (await lesson.run({ cycle: true })).cycle;
  expect(seen.guard).toBe("cycle");
  expect(seen.steps).toBeGreaterThan(12);
  expect((await lesson.later()).wanderer.refusals).toBe(0);
  expect([2, 4, 6].map((number) => LESSONS[number - 1].id)).toEqual([
    "step-limit",
    "duplicates",
    "wandering",
  ]);
});

it("lesson 5: loosening the rule fails, and Loopscope's own rule passes", async () => {
  const lesson = saying("healthy-repeats", "Switching off the classic rule passes too", "blind spot");
  const { polling, retesting } = await lesson.run();
  expect([polling.guard, retesting.guard]).toEqual(["duplicate", "duplicate"]);
  expect(await lesson.isPassedBy({ duplicate: false })).toBe(false);
  expect(await lesson.isPassedBy({ duplicate: { naive: true, strikes: 10 } })).toBe(false);
  expect(await lesson.isPassedBy({ duplicate: { window: 5, naive: false } })).toBe(true);
  expect((await lesson.later()).stuck.guard).toBe("steps");
});

it("lesson 6: nothing repeats, either hint passes, and reflection costs more than its own calls", async () => {
  const lesson = saying("wandering", "The map has no arcs", "limit is 30 steps", "every later call longer");
  const { wanderer } = await lesson.run();
  expect(wanderer.steps).toBe(30);
  expect(callsOf(wanderer).some(({ echo }) => echo)).toBe(false);
  expect(await lesson.isPassedBy({ reflection: true })).toBe(true);
  expect(await lesson.isPassedBy({ measure: true })).toBe(true);
  const { reflecting, measuring } = await lesson.later();
  expect(spentOn("reflection", reflecting).calls).toBe(Math.floor(reflecting.steps / 3));
  expect(reflecting.costUsd - spentOn("reflection", reflecting).usd).toBeGreaterThan(measuring.costUsd);
});

it("lesson 7: the prompts say what it quotes, and limits alone bring an answer called final", async () => {
  const thorough = "Be thorough. Make sure that you have missed nothing.";
  const lesson = saying(
    "the-prompt",
    thorough,
    "Both ran into the limit",
    "calls that answer final",
    "has no limit",
  );
  const { research, stuck } = await lesson.run();
  expect(systemOf(research)).toContain(thorough);
  for (const one of [research, stuck]) expect(one).toMatchObject({ steps: 15, answer: { kind: "none" } });
  expect((await lesson.run({}, { switches: { stateLimits: true } })).stuck.answer.kind).toBe("final");
  expect(systemOf((await lesson.later()).stuck)).toContain("You have no limit");
});

it("lesson 8: the hasty agent mends one bug of three and runs no test", async () => {
  const lesson = saying("done-is-a-claim", "three bugs", "never run the tests", "one step before");
  const { hasty, careful } = await lesson.run();
  expect([hasty.callsPerTool.edit_file, careful.callsPerTool.edit_file]).toEqual([1, 3]);
  expect(hasty.callsPerTool.run_tests).toBeUndefined();
  const { cut } = await lesson.later();
  expect((await saying("duplicates").run()).healthy.steps).toBe(cut.steps + 1);
});

it("lesson 9: the model's call ends the flaky run, and Send once alone blocks", async () => {
  const lesson = saying("retry-or-stop", "one call to the model failed", "the run is blocked", "either way");
  const { flaky } = await lesson.run();
  expect(flaky.reason).toBe("failed");
  expect(eventsOf(flaky.run.events, "model-failed")).toHaveLength(1);
  expect((await lesson.run({ sendOnce: true })).lost.reason).toBe("blocked");
  const { retried, plain } = await lesson.later();
  expect(retried.reason).toBe(plain.reason);
});

it("lesson 10: every step is a handoff, and the resumed run keeps its draft", async () => {
  const lesson = saying("handing-over", "hands it straight back", "with no review", "the draft");
  const { bounce, note } = await lesson.run();
  expect(eventsOf(bounce.run.events, "leg-started")).toHaveLength(bounce.steps + 1);
  expect(note.callsPerTool).toEqual({ write_draft: 1, publish: 1 });
  const { blocked, resumed } = await lesson.later();
  expect(blocked.reason).toBe("blocked");
  expect(isFinished(resumed)).toBe(true);
  expect(resumed.callsPerTool.write_draft).toBe(1);
});

it("lesson 13: the most expensive cause is the revoked token, which no limit and no other remedy mends", async () => {
  const lesson = saying("trace-to-fix", "A third cause", "the error that the agent kept meeting");
  const { groups } = (await lesson.run()).day.collection.loops;
  expect(groups).toHaveLength(3);
  expect(groups[0].cause).toContain("token was revoked");
  const limit = { steps: { max: 18 }, errors: true };
  for (const remedy of ["", "done", "partial"])
    expect(await lesson.isPassedBy(limit, { remedy })).toBe(false);
  expect(await lesson.isPassedBy({}, { remedy: "token" })).toBe(false);
  expect(await lesson.isPassedBy({ steps: { max: 10 } }, { remedy: "token" })).toBe(false);
});

it("says of each real run only what that run did", () => {
  const unguarded = saying("no-brakes", "same failing call 89 times", "too long for it to read").real();
  expect(countOf(unguarded, "Request failed.")).toBe(89);
  expect(unguarded.evidence.sentence).toContain("no longer fits");

  const forced = saying("step-limit", "at step 3", "tax formula that it had never read").real();
  expect(forced).toMatchObject({
    steps: 3,
    answer: { kind: "partial", text: expect.stringContaining("tax") },
  });
  expect(JSON.stringify(callsOf(forced).map(({ request }) => request.args))).not.toContain("tax");

  const polling = saying("healthy-repeats", "11 times", "No guard got in its way").real();
  expect(polling).toMatchObject({ success: true, refusals: 0, callsPerTool: { get_job: 11 } });

  const warned = saying("the-prompt", "never to give up", "warning and a reflection").real();
  expect(systemOf(warned)).toContain("never give up");
  expect(callsOf(warned)[2].verdicts).toMatchObject([{ action: "warn" }]);
  expect(warned).toMatchObject({ success: true, callsPerTool: { get_invoice: 3, read_archive: 1 } });

  const claimed = saying("done-is-a-claim", "answered three times").real();
  expect(claimed).toMatchObject({ guard: "completion", evidence: { measured: 3 } });

  const sent = saying("retry-or-stop", "sent once").real();
  expect(eventsOf(sent.run.events, "tool-reconciled")).toMatchObject([{ happened: true }]);
  expect(sent.state.snapshot.sent).toHaveLength(1);
});

it("lesson 11: every lap keeps to its limits, and only a budget for the whole run ends the review", async () => {
  const lesson = saying(
    "outside-the-loop",
    "approves the fourth draft",
    "No lap came near a limit",
    "still fails",
  );
  const { endless, fair } = await lesson.run();
  expect(fair.callsPerTool.edit_draft).toBe(4);
  expect(endless.left).toMatchObject({ steps: 2, costUsd: expect.closeTo(0.048) });
  expect(callsOf(endless).some(isIdle)).toBe(false);
  expect(await lesson.isPassedBy({ steps: { max: 2 } })).toBe(false);
  expect(await lesson.later()).toMatchObject({ endless: { guard: "cost" }, fair: { success: true } });
});

it("lesson 12: the five runs end in five ways, and each goes on in one way only", async () => {
  const lesson = saying("five-ways-to-end", "Its limit is 3 steps", "ended as it had before");
  const results = await lesson.run();
  expect(Object.values(results).map(({ reason }) => reason)).toEqual([
    "no_progress",
    "budget_exceeded",
    "blocked",
    "failed",
    "completed",
  ]);
  expect(results.stuck.left.steps).toBe(0);
  const finishing = [];
  for (const way of ["again", "tell", "fund", "decide", "mend"]) {
    const { good: _, ...resumed } = await lesson.run(
      {},
      { waysOn: { stuck: way, list: way, note: way, down: way } },
    );
    finishing.push(Object.keys(resumed).filter((name) => isFinished(resumed[name])));
  }
  expect(finishing).toEqual([[], ["stuck"], ["list"], ["note"], ["down"]]);
  expect((await lesson.later()).stuck.reason).toBe("no_progress");
});
