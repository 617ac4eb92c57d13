import { describe, expect, it } from "vitest";
import { PATTERNS } from "../engine/guards.ts";
import { parsePolicy } from "../engine/policy-file.ts";
import { GUARD_OF } from "../engine/policy.ts";
import { runChallenge, scoreOf } from "./challenge.ts";
import { LESSONS } from "./course.ts";
import { runTrials, settingsOf } from "./run-trial.ts";

const ONE_STEP = { policy: { steps: { max: 1 } } };
const FIGURE_GONE_WRONG = /NaN|undefined|unknown|null/;

describe.each(LESSONS)("$title", (lesson) => {
  const { trials, start, answer, goals, aftermath, controls } = lesson;
  const unmetUnder = async (...setups) => {
    const results = await runTrials(trials, settingsOf(start, ...setups));
    return goals.filter((goal) => !goal.holds(results)).map(({ text }) => text);
  };

  it("is failed by the starting settings, under which one prediction is right", async () => {
    const results = await runTrials(trials, settingsOf(start));
    expect(goals.every((goal) => goal.holds(results))).toBe(false);
    expect(lesson.predictions.filter((prediction) => prediction.holds(results))).toHaveLength(1);
    expect(lesson.watched(results)).not.toMatch(FIGURE_GONE_WRONG);
  });

  it("is passed by the explained answer", async () => {
    expect(await unmetUnder(answer.setup)).toEqual([]);
    const later = await runTrials(aftermath.trials, settingsOf(start, answer.setup));
    expect(aftermath.says(later)).not.toMatch(FIGURE_GONE_WRONG);
  });

  it("is not passed by stopping everything at once", async () => {
    expect(await unmetUnder(ONE_STEP)).not.toEqual([]);
    expect(await unmetUnder(answer.setup, ONE_STEP)).not.toEqual([]);
  });

  it("offers every control that its answer changes", () => {
    const { tools = {}, ...guards } = answer.setup.policy;
    const changed = [guards, tools, answer.setup.switches ?? {}].flatMap((part) => Object.keys(part));
    expect(Object.values(controls).flat()).toEqual(expect.arrayContaining(changed));
  });
});

it("has a lesson for every guard's control and every kind of loop", () => {
  const linked = [...Object.values(GUARD_OF), ...PATTERNS.values()].map(({ lesson }) => lesson);
  expect(LESSONS.map(({ id }) => id)).toEqual(expect.arrayContaining(linked));
});

it.each([
  [{ extends: "classic" }, false],
  [{ extends: "balanced" }, true],
  [{ extends: "balanced", steps: { max: 1 } }, false],
])("scores %j in the challenge as solved: %s", async (file, isSolved) => {
  const standings = [];
  for await (const standing of runChallenge({ choice: parsePolicy(file) })) standings.push(standing);
  expect(scoreOf(standings).isSolved).toBe(isSolved);
});

it("gives a resumed trial the cost of the whole child run", async () => {
  const lesson = LESSONS.find(({ id }) => id === "handing-over");
  const results = Object.values(
    await runTrials(lesson.trials, settingsOf(lesson.start, lesson.answer.setup)),
  );
  const resumed = results.find(({ parentRunId }) => parentRunId);
  expect(resumed.dayUsd).toBe(resumed.costUsd);
});
