import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { Recording } from "../analysis/recording.ts";
import { replay } from "../analysis/replay.ts";
import { Timeline } from "../analysis/timeline.ts";
import { FUSE_STEPS } from "../engine/budgets/last-resorts.ts";
import { parsePolicy } from "../engine/policy-file.ts";
import { eventsOf, runEvent } from "../run/events.ts";
import { tokensOf } from "../run/totals.ts";
import { Transcript } from "../run/transcript.ts";
import { stopReason } from "../run/values.ts";
import { hostileRuns, runHostile, SECRET } from "./testing/hostile.ts";

/** The runs are made once, and each test states one property of them all. */
const runs = [];

beforeAll(async () => {
  for (const input of fc.sample(hostileRuns, { seed: 7, numRuns: 600 })) {
    const run = await runHostile(input);
    const verdicts = eventsOf(run.events, "guard-fired").map(({ verdict }) => verdict);
    runs.push({ ...run, verdicts, policy: parsePolicy(input.policy).policy });
  }
}, 120_000);

/** The positions in the sample of the runs for which a property does not hold. */
const breaking = (holds) => runs.flatMap((run, position) => (holds(run) ? [] : [position]));
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

it("draws runs that reach every stop reason and every guard", () => {
  expect(new Set(runs.map(({ end }) => end.reason))).toEqual(new Set(stopReason.options));
  const guards = new Set(runs.flatMap(({ verdicts }) => verdicts.map(({ guard }) => guard)));
  expect([...guards].toSorted((a, b) => a.localeCompare(b)).join(" ")).toBe(
    "completion cost cycle deadline duplicate errors fuse measure permissions reconcile reflection sendOnce similar stall steps tokens toolCalls",
  );
});

it("ends every run with one terminal record, in valid events", () => {
  expect(breaking(({ events, end }) => same(eventsOf(events, "run-ended"), [end]))).toEqual([]);
  expect(breaking(({ events }) => events.every((event) => runEvent.safeParse(event).success))).toEqual([]);
});

it("exceeds no limit on steps or calls, through any retry, handoff or change of model", () => {
  const stepsSent = ({ events }) =>
    eventsOf(events, "model-replied").filter(({ purpose }) => purpose === "step").length;
  expect(breaking((run) => stepsSent(run) <= (run.policy.steps.max ?? FUSE_STEPS))).toEqual([]);
  expect(breaking(({ executed, policy }) => executed.size <= (policy.toolCalls.max ?? Infinity))).toEqual([]);

  const executedCalls = ({ events, policy, executed }) =>
    new Timeline(policy).catchUp(events).calls.filter(({ request }) => executed.has(request.call));
  const withinScopedLimits = (run) => {
    const calls = executedCalls(run);
    const searches = calls.filter(({ request }) => request.tool === "search").length;
    const mostInReply = Math.max(
      0,
      ...calls.map((one) => calls.filter(({ step }) => step === one.step).length),
    );
    return (
      searches <= (run.policy.tools.search?.maxCalls ?? Infinity) &&
      mostInReply <= (run.policy.toolCalls.perReply ?? Infinity)
    );
  };
  expect(breaking(withinScopedLimits)).toEqual([]);
});

it("exceeds no reserved budget and no deadline", () => {
  expect(
    breaking(({ totals, policy: { cost } }) => cost.check !== "before" || totals.costUsd <= cost.maxUsd),
  ).toEqual([]);
  expect(
    breaking(({ totals, policy: { tokens } }) => tokens.check !== "before" || tokensOf(totals) <= tokens.max),
  ).toEqual([]);
  expect(
    breaking(({ end, policy: { deadline } }) => !deadline || end.atMs <= deadline.maxSeconds * 1000),
  ).toEqual([]);
});

it("executes no call that was refused or blocked", () => {
  const withheld = ({ verdicts }) =>
    verdicts.filter(
      ({ action, guard }) => action === "refuse" || ["permissions", "toolCalls"].includes(guard),
    );
  expect(breaking((run) => withheld(run).every(({ toolCall }) => !run.executed.has(toolCall)))).toEqual([]);
});

it("gives the verdicts that a run got live when it is replayed under its own policy", () => {
  const replaysAlike = ({ events, policy, verdicts }) => {
    const replayed = replay(Recording.of(JSON.parse(JSON.stringify(events)), policy), policy);
    return (
      !replayed.isEstimate &&
      same(
        replayed.verdicts.map(({ index: _i, isEstimate: _e, ...verdict }) => verdict),
        verdicts,
      )
    );
  };
  expect(breaking(replaysAlike)).toEqual([]);
});

it("never turns a stop into a completion, or shows a partial answer as final", () => {
  const firstStop = ({ verdicts }) => verdicts.find(({ action }) => action === "stop");
  expect(breaking((run) => !firstStop(run) || firstStop(run).reason === run.end.reason)).toEqual([]);
  expect(breaking(({ end }) => (end.answer.kind === "final") === (end.reason === "completed"))).toEqual([]);
  expect(
    breaking(
      ({ end }) => end.answer.kind !== "partial" || ["no_progress", "budget_exceeded"].includes(end.reason),
    ),
  ).toEqual([]);
  expect(breaking(({ end }) => end.answer.kind !== "final" || !/some/.test(end.answer.text))).toEqual([]);
});

it("never drops history, in a handoff or elsewhere", () => {
  const keepsHistory = ({ requests }) => {
    const steps = requests.filter(({ toolChoice }) => toolChoice === "auto");
    return steps
      .slice(1)
      .every(({ messages }, n) => steps[n].messages.every((message, place) => message === messages[place]));
  };
  expect(breaking(keepsHistory)).toEqual([]);
});

it("never leaves a tool call without its result", () => {
  const isAnswered = (messages) =>
    messages.every(({ calls = [] }, place) =>
      calls.every(
        ({ id, tool }, n) => messages[place + 1 + n]?.id === id && messages[place + 1 + n].tool === tool,
      ),
    );
  expect(breaking(({ events }) => isAnswered(Transcript.of(events).messages))).toEqual([]);
  expect(breaking(({ requests }) => requests.every(({ messages }) => isAnswered(messages)))).toEqual([]);
});

it("never sends a transcript that ends on the model's own words", () => {
  expect(
    breaking(({ requests }) => requests.every(({ messages }) => messages.at(-1).role !== "assistant")),
  ).toEqual([]);
});

it("never puts a secret in a signature or a verdict", () => {
  expect(breaking(({ events }) => !JSON.stringify(events).includes(SECRET)).length).toBeGreaterThan(100);
  expect(
    breaking(({ events, policy }) => !JSON.stringify(Recording.of(events, policy).moments).includes(SECRET)),
  ).toEqual([]);
});
