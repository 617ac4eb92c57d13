import { describe, expect, it } from "vitest";
import { REFLECT } from "../engine/supervisor/instructions.ts";
import { page, times } from "../engine/testing/made-up-runs.ts";
import { eventsOf } from "../run/events.ts";
import { terminalRecord } from "../run/terminal-record.ts";
import { ask, fault, inTurn, runScripted, say, scriptedModel, toolOf } from "./testing/scripted.ts";

const reader = (size = 1) =>
  toolOf("read", "read", (_, run) => times(size, (n) => page(run * 1000 + n)).join("\n"));
const readsOn = (request, number) =>
  request.toolChoice === "none" ? say("So far, this.") : ask("read", { id: number });
const accepts = (wanted) => ({ check: (answer) => ({ passed: answer === wanted, why: "It is wrong." }) });
const recordOf = (events) => terminalRecord({ id: "r", parentRunId: null, settings: {}, events });

describe("an answer", () => {
  it("is final once it passes the check, after being told why it did not", async () => {
    const { end, requests } = await runScripted({
      script: inTurn(say("DONE"), say("42")),
      task: accepts("42"),
    });
    expect(end).toMatchObject({
      reason: "completed",
      answer: { kind: "final", text: "42", checked: true },
      success: true,
    });
    expect(requests[1].messages.at(-1).text).toContain("It is wrong.");
  });

  it("is unchecked where the guard is off, and success still tells the truth", async () => {
    const { end } = await runScripted({
      script: inTurn(say("DONE")),
      task: accepts("42"),
      policy: { completion: false },
    });
    expect(end).toMatchObject({ reason: "completed", answer: { checked: false }, success: false });
  });

  it("is never final where the model calls it partial, or where it was cut short", async () => {
    const policy = { extends: "unguarded" };
    expect(
      (await runScripted({ script: inTurn(say("**PARTIAL:** half")), policy })).end.answer,
    ).toMatchObject({ kind: "partial", text: "half" });
    const cutFirst = inTurn({ ...say("The ans"), cutShort: true }, say("42"));
    expect((await runScripted({ script: cutFirst, policy })).end.answer.text).toBe("42");
  });
});

describe("the forced answer", () => {
  const policy = { steps: { max: 2 } };

  it("names the reason, allows no tool, and is partial even where it would pass", async () => {
    const { end, requests } = await runScripted({
      script: readsOn,
      tools: [reader()],
      policy,
      task: accepts("So far, this."),
    });
    expect(end).toMatchObject({
      reason: "budget_exceeded",
      guard: "steps",
      answer: { kind: "partial" },
      success: true,
    });
    expect(requests.at(-1).toolChoice).toBe("none");
    expect(requests.at(-1).messages.at(-1).text).toContain("limit of 2 steps");
  });

  it("leaves the reason standing where it fails", async () => {
    const script = (request, number) => (request.toolChoice === "none" ? fault() : readsOn(request, number));
    expect((await runScripted({ script, tools: [reader()], policy })).end).toMatchObject({
      reason: "budget_exceeded",
      answer: { kind: "none" },
    });
  });

  it("is made on a shortened transcript where the whole is too dear", async () => {
    const { end, events, totals } = await runScripted({
      script: readsOn,
      tools: [reader(1000)],
      policy: { cost: { maxUsd: 0.15 } },
    });
    expect(end).toMatchObject({ guard: "cost", answer: { kind: "partial" } });
    expect(eventsOf(events, "model-requested").at(-1).shortened[0].text).toContain("Do it.");
    expect(totals.costUsd).toBeLessThanOrEqual(0.15);
  });

  it("fits a context of 4,096 tokens after a long run", async () => {
    const model = scriptedModel(readsOn, { contextWindowTokens: 4096 });
    const { end, events } = await runScripted({ model, tools: [reader(6)], policy: { reflection: false } });
    expect(end).toMatchObject({ guard: "context", answer: { kind: "partial" } });
    const { inputTokens, outputTokens } = eventsOf(events, "model-requested").at(-1).reserved.usage;
    expect(inputTokens + outputTokens).toBeLessThanOrEqual(4096);
  });

  it("still has its time where a call hangs until the deadline", async () => {
    const script = (request) =>
      request.toolChoice === "none" ? say("Little.") : { ...say(""), takesMs: 1e9 };
    const { end } = await runScripted({ script, policy: { deadline: { maxSeconds: 60 }, retries: false } });
    expect(end).toMatchObject({ guard: "deadline", answer: { kind: "partial" }, atMs: 41_000 });
  });
});

describe("a budget", () => {
  it("is overspent where it is checked after the call", async () => {
    const { totals } = await runScripted({
      script: readsOn,
      tools: [reader(400)],
      policy: { cost: { maxUsd: 0.15, check: "after" } },
    });
    expect(totals.costUsd).toBeGreaterThan(0.3);
  });

  it("allows exactly N among parallel calls", async () => {
    const tool = reader();
    const burst = { ...say(""), calls: times(50, (id) => ({ id: `c${id}`, tool: "read", args: { id } })) };
    const { end } = await runScripted({
      script: inTurn(burst, say("x")),
      tools: [tool],
      policy: { tools: { read: { maxCalls: 8 } } },
    });
    expect([tool.runs.length, end.guard]).toEqual([8, "toolCalls"]);
  });

  it("is charged the estimate for a call that reports no usage, and nothing for a rejected one", async () => {
    const { events } = await runScripted({
      script: inTurn(fault(), fault({ mayBeBilled: true }), { ...say("x"), usage: null }),
    });
    const [{ reserved }] = eventsOf(events, "model-requested");
    expect(eventsOf(events, "model-failed").map(({ charge }) => charge)).toEqual([null, reserved]);
    expect(eventsOf(events, "model-replied")).toMatchObject([{ charge: reserved, estimated: true }]);
  });

  it("says so where the provider bills more than was reserved", async () => {
    const { events } = await runScripted({
      script: inTurn({ ...say("x"), usage: { inputTokens: 90_000, outputTokens: 5 } }),
    });
    expect(recordOf(events).callsOverReservation).toBe(1);
  });

  it("gives way to a safety guard that fires with it, and is recorded", async () => {
    const policy = { tools: { read: { approval: true, maxCalls: 0 } } };
    const { end, events } = await runScripted({ script: inTurn(ask("read")), tools: [reader()], policy });
    expect(end.reason).toBe("blocked");
    expect(eventsOf(events, "guard-fired").map(({ verdict }) => verdict.guard)).toEqual([
      "permissions",
      "toolCalls",
    ]);
  });

  it("is not used up by a call that is refused", async () => {
    const script = inTurn(ask("read"), ask("read"), say("x"));
    expect(
      (await runScripted({ script, tools: [reader()], policy: { toolCalls: { max: 1 } } })).end.reason,
    ).toBe("completed");
  });
});

describe("a fault", () => {
  it("is retried with back-off where it may pass, and the retries are not steps", async () => {
    const { events, totals } = await runScripted({
      script: inTurn(fault(), fault({ retryAfterMs: 9000 }), fault(), say("x")),
    });
    expect(eventsOf(events, "model-requested").map(({ waitMs }) => waitMs)).toEqual([0, 1000, 9000, 4000]);
    expect(totals.steps).toBe(1);
  });

  it("is not retried where it is permanent", async () => {
    const { end, requests } = await runScripted({ script: inTurn(fault({ isTransient: false })) });
    expect([end.reason, requests.length]).toEqual(["failed", 1]);
  });

  it("is not waited for past the deadline", async () => {
    const { end } = await runScripted({ script: inTurn(fault({ retryAfterMs: 3_600_000 }), say("x")) });
    expect(end).toMatchObject({ reason: "failed", atMs: 1000 });
  });

  it("of a tool, or an unknown tool, is a result for the model to read", async () => {
    const broken = toolOf("broken", "read", () => Promise.reject(new Error("The disk is gone.")));
    const { requests } = await runScripted({
      script: inTurn(ask("broken"), ask("constructor"), say("x")),
      tools: [broken],
    });
    expect(requests[2].messages.filter(({ role }) => role === "tool").map(({ text }) => text)).toEqual([
      "The disk is gone.",
      'There is no tool named "constructor". The tools are: broken.',
    ]);
  });
});

describe("a lost reply", () => {
  const script = inTurn(ask("send", { to: "x" }), say("Sent."));
  const sender = (reconcile) =>
    toolOf("send", "send", (_, run) => (run === 1 ? { status: "lost", text: "Gone." } : "sent"), {
      reconcile,
    });

  it.each([
    ["happened", "sent", 1],
    ["did not happen", null, 2],
  ])("is reconciled where the effect %s", async (_, result, runs) => {
    const tool = sender(() => result);
    const { end } = await runScripted({ script, tools: [tool] });
    expect([end.reason, tool.runs.length]).toEqual(["completed", runs]);
  });

  it("is not retried where the policy makes the tool a send, or its effect is unknown", async () => {
    const losing = () => toolOf("send", "auto", () => ({ status: "lost", text: "Gone." }));
    const [asSend, asAuto] = [losing(), losing()];
    const { end } = await runScripted({
      script,
      tools: [asSend],
      policy: { tools: { send: { kind: "send" } } },
    });
    await runScripted({ script, tools: [asAuto] });
    expect([end.reason, asSend.runs.length, asAuto.runs.length]).toEqual(["blocked", 1, 1]);
  });

  it("blocks the run and lists the effect where nothing can reconcile it", async () => {
    const { events } = await runScripted({ script, tools: [sender()] });
    expect(recordOf(events)).toMatchObject({
      reason: "blocked",
      answer: { kind: "none" },
      effectsToReconcile: [{ call: 1, tool: "send", args: { to: "x" } }],
    });
  });
});

describe("permissions", () => {
  it.each([
    ["out of phase", { allowedIn: { later: [""] } }, {}],
    ["outside its resources", { allowedIn: { now: ["drafts/"] }, resourceArg: "path" }, {}],
    ["not approved", {}, { tools: { save: { approval: true } } }],
    ["not approved, with the guard off", {}, { extends: "classic", tools: { save: { approval: true } } }],
  ])("block a call that is %s", async (_, spec, policy) => {
    const tool = toolOf("save", "write", () => "ok", spec);
    const script = inTurn(ask("save", { path: "drafts/../live" }));
    const { end } = await runScripted({ script, tools: [tool], policy, task: { phase: () => "now" } });
    expect([end.reason, tool.runs]).toEqual(["blocked", []]);
  });
});

describe("reflection", () => {
  const reflecting = (text) => (request, number) =>
    request.messages.at(-1).text === REFLECT ? say(text) : readsOn(request, number);

  it("asks for the answer once the model is ready", async () => {
    const { end, totals } = await runScripted({ script: reflecting("DONE"), tools: [reader()] });
    expect([end.reason, totals.steps]).toEqual(["completed", 3]);
  });

  it.each([
    ["more information", 3],
    ["the third report", 6],
  ])("stops where what is missing is always %s", async (gap, steps) => {
    const { end, totals } = await runScripted({ script: reflecting(`MISSING: ${gap}`), tools: [reader()] });
    expect([end.guard, totals.steps]).toEqual(["reflection", steps]);
  });

  it("does not stop a run whose measure is improving", async () => {
    const tool = reader();
    const task = { measure: () => ({ name: "pages", value: tool.runs.length, better: "higher" }) };
    const { end } = await runScripted({
      script: reflecting("MISSING: the rest"),
      tools: [tool],
      task,
      policy: { steps: { max: 12 } },
    });
    expect(end.guard).toBe("steps");
  });
});

it("opens a leg at a handoff, with the other agent's prompt, tools and model", async () => {
  const model = scriptedModel(inTurn(say("Done by b.")));
  const agents = [
    {
      name: "a",
      instructions: "Be a.",
      tools: [toolOf("pass", "auto", () => ({ status: "ok", text: "Over.", handTo: "b" }))],
    },
    { name: "b", instructions: "Be b.", tools: [reader()], model },
  ];
  const { events } = await runScripted({ script: inTurn(ask("pass")), task: { agents } });
  expect(eventsOf(events, "leg-started")).toMatchObject([
    { parentLeg: null, agent: "a" },
    { parentLeg: 1, agent: "b" },
  ]);
  expect(model.requests).toMatchObject([
    { system: expect.stringContaining("Be b."), tools: [{ name: "read" }], messages: { length: 3 } },
  ]);
});

it("takes the user's further turns, each with a fresh step count, and checks only the last answer", async () => {
  const task = { ...accepts("two"), followUps: ["And now?"] };
  const { end, totals, requests } = await runScripted({
    script: inTurn(say("one"), say("two")),
    task,
    policy: { steps: { max: 1 } },
  });
  expect([end.reason, totals.steps, requests[1].messages.at(-1).text]).toEqual(["completed", 2, "And now?"]);
});

it("keeps its counters and budget through a change of model", async () => {
  const other = scriptedModel((request, number) => readsOn(request, 100 + number), { name: "Other" });
  const models = [undefined, undefined, other];
  const { end, events, totals } = await runScripted({
    script: readsOn,
    tools: [reader()],
    policy: { steps: { max: 3 }, reflection: false },
    beforeStep: async () => models.shift(),
  });
  expect([end.guard, totals.steps, other.requests.length]).toEqual(["steps", 3, 2]);
  expect(eventsOf(events, "leg-started").map(({ model }) => model.name)).toEqual(["Scripted", "Other"]);
});
