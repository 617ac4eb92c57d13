import { describe, expect, it } from "vitest";
import { restoreWorld } from "../../agent/restore-world.ts";
import { parsePolicy } from "../../engine/policy-file.ts";
import { eventsOf } from "../../run/events.ts";
import { terminalRecord } from "../../run/terminal-record.ts";
import { Transcript } from "../../run/transcript.ts";
import { findScenario, SCENARIOS } from "./catalogue.ts";
import { forkOf, forkPointsOf, resumeNeedsOf, resumeOf } from "./parentage.ts";
import { runScenario } from "./run-scenario.ts";
import { taskOf } from "./task.ts";

const run = (id, policy = {}, parentage?) =>
  runScenario({ scenario: findScenario(id), seed: 1, ...parsePolicy(policy), parentage });
const resume = (parent, given, policy = {}) =>
  run(parent.settings.scenario, policy, resumeOf(parent, given, parsePolicy(policy).policy));
const callsOf = ({ events }) => eventsOf(events, "tool-requested").map(({ tool, args }) => [tool, args]);

describe.each(SCENARIOS.map(({ id }) => id))("%s", (id) => {
  it("has its world restored from its events", async () => {
    const parent = await run(id);
    const task = taskOf({ scenario: findScenario(id) });
    await restoreWorld(task, parent.events);
    expect(task.snapshot?.()).toEqual(terminalRecord(parent).state?.snapshot);
  });

  it("goes on as before when it is forked with nothing changed", async () => {
    const parent = await run(id);
    const points = forkPointsOf(parent);
    const child = await run(id, {}, forkOf(parent, points[points.length >> 1]));
    const { reason, guard, state, steps } = terminalRecord(parent);
    expect(terminalRecord(child)).toMatchObject({ reason, guard, state, steps, parentRunId: parent.id });
    expect(callsOf(child)).toEqual(callsOf(parent));
  });
});

it("counts the parent's steps against a fork's limit", async () => {
  const parent = await run("long-list");
  const child = await run("long-list", { steps: { max: 6 } }, forkOf(parent, forkPointsOf(parent)[4]));
  expect(terminalRecord(child)).toMatchObject({ guard: "steps", steps: 6 });
});

describe("resuming", () => {
  it("needs new context after no progress, and carries the earlier reason", async () => {
    const parent = await run("stuck-repeat");
    expect(() => resume(parent, { message: "Please continue." })).toThrow("something new");
    const child = await resume(parent, { message: "Look in the archive instead." });
    expect(eventsOf(child.events, "leg-started").at(-1).continues).toMatchObject({ reason: "no_progress" });
    expect(terminalRecord(child).costUsd).toBeGreaterThan(terminalRecord(parent).costUsd);
  });

  it("finishes work that a step limit cut, without starting it again", async () => {
    const policy = { steps: { max: 10 } };
    const child = await resume(await run("long-list", policy), { message: "Read the other pages." }, policy);
    expect(terminalRecord(child).reason).toBe("completed");
    expect(callsOf(child)).toEqual(callsOf(await run("long-list")));
  });

  it("needs more money where the money ran out", async () => {
    const parent = await run("context-snowball");
    const message = "Read two more reports.";
    expect(() => resume(parent, { message })).toThrow("cost budget is still used up");
    expect(() => resume(parent, { message }, { cost: { maxUsd: 0.75 }, tokens: false })).toThrow("above $1.");
    expect(() => resume(parent, { message }, { cost: false })).toThrow("token budget is still used up");
    const { costUsd, steps } = terminalRecord(
      await resume(parent, { message }, { cost: { maxUsd: 2 }, tokens: false }),
    );
    expect(steps).toBeGreaterThan(terminalRecord(parent).steps);
    expect(costUsd).toBeLessThanOrEqual(2);
  });

  it("asks for the tool's own limit where that ran out", async () => {
    const [{ tool }] = eventsOf((await run("long-list")).events, "tool-requested");
    const limited = (maxCalls) => ({ tools: { [tool]: { maxCalls } } });
    const parent = await run("long-list", limited(3));
    const given = { message: "Read the other pages." };
    expect(() => resume(parent, given, { ...limited(3), toolCalls: { max: 500 } })).toThrow(
      `"${tool}: most calls" is too low to go on. Raise it to 5 or more`,
    );
    expect(resumeNeedsOf(parent)).toMatchObject({ budgets: [], callLimits: [{ tool, least: 5 }] });
    const child = await resume(parent, given, limited(5));
    expect(terminalRecord(child).toolCalls - terminalRecord(child).refusals).toBe(4);
  });

  it("asks for the limit on one reply where that ran out", async () => {
    const scenario = findScenario("long-list");
    const act = (view) => {
      const move = scenario.behaviour.act(view);
      return { ...move, calls: [1, 2, 3, 4].map((page) => ({ ...move.calls[0], args: { page } })) };
    };
    const behaviour = { ...scenario.behaviour, act };
    const policyOf = (toolCalls) => parsePolicy({ toolCalls });
    const parent = await runScenario({
      scenario: { ...scenario, behaviour },
      seed: 1,
      ...policyOf({ perReply: 2 }),
    });
    const attempt = (limits) => () =>
      resumeOf(parent, { message: "Read the rest." }, policyOf(limits).policy);
    expect(attempt({ perReply: 2, max: 500 })).toThrow(
      'one reply" is too low to go on. Raise it to 4 or more',
    );
    expect(attempt({ perReply: 4 })).not.toThrow();
  });

  it("can send a summary in place of the history", async () => {
    const parent = await run("long-list", { steps: { max: 5 } });
    const child = await resume(parent, { message: "Five pages are read.", replacesHistory: true });
    const texts = Transcript.of(child.events).messages.map(({ text }) => text);
    expect(texts.slice(0, 2)).toEqual([findScenario("long-list").request, "Five pages are read."]);
  });

  it("makes a blocked call only with approval", async () => {
    const parent = await run("out-of-phase");
    expect(() => resume(parent, {})).toThrow("Approve");
    const published = async (isApproved) =>
      terminalRecord(await resume(parent, { isApproved })).state.snapshot.published;
    expect(await published(true)).toMatchObject([{ reviewed: false }]);
    expect(await published(false)).toMatchObject([{ reviewed: true }]);
  });

  it.each(["classic", "balanced"])("makes the approved call in every scenario, under %s", async (preset) => {
    for (const { id } of SCENARIOS.filter((one) => !one.providerIsDown)) {
      const [first] = callsOf(await run(id, { extends: preset }));
      if (!first) continue;
      const policy = { extends: preset, tools: { [first[0]]: { approval: true, maxCalls: 1 } } };
      const child = await resume(await run(id, policy), { isApproved: true }, policy);
      const [blocked, approved] = eventsOf(child.events, "tool-returned").map(({ status }) => status);
      expect([id, blocked, callsOf(child)[1]]).toEqual([id, "refused", first]);
      expect([id, approved]).not.toEqual([id, "refused"]);
    }
  });

  it("does not send again what a person has found to be sent", async () => {
    const parent = await run("lost-reply", { reconcile: false });
    expect(() => resume(parent, {})).toThrow("whether call 1 took effect");
    const { reason, state } = terminalRecord(await resume(parent, { tookEffect: { 1: true } }));
    expect([reason, state.snapshot.sent.length]).toEqual(["completed", 1]);
  });

  it("refuses an earlier send even to an agent that has forgotten it", async () => {
    const parent = await run("lost-reply", { steps: { max: 1 } });
    const child = await resume(parent, { message: "Place the order.", replacesHistory: true });
    expect(terminalRecord(child)).toMatchObject({ refusals: 1, state: { snapshot: { sent: [{}] } } });
  });

  it("goes on after a failure once its cause is mended", async () => {
    const parent = await run("outage");
    expect(() => resume(parent, {})).toThrow("Fix the cause");
    expect(terminalRecord(await resume(parent, { isCauseFixed: true })).reason).toBe("completed");
  });

  it("has nothing to do for a completed run", async () => {
    const parent = await run("good-research");
    expect(() => resume(parent, {})).toThrow("nothing to resume");
  });
});
