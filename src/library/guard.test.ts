import { afterEach, describe, expect, it, vi } from "vitest";
import { Recording } from "../analysis/recording.ts";
import { replay } from "../analysis/replay.ts";
import { Timeline } from "../analysis/timeline.ts";
import { PRESETS } from "../engine/presets.ts";
import { importFiles } from "../formats/import/testing/files.ts";
import { Transcript } from "../run/transcript.ts";
import { createGuard } from "./guard.ts";
import { pageText } from "./testing/sdk.ts";

const price = { inputUsdPerMillion: 3, outputUsdPerMillion: 15 };
const usage = { inputTokens: 1000, outputTokens: 100 };
const SEARCH = ["search", { query: "opening hours" }, "From nine, says the door."];
const reading = (page) => ["read_page", { page }, pageText(page)];

function started(policy = "balanced", options = { price }) {
  const guard = createGuard({ policy, ...options });
  guard.userSaid("When does the café open?");
  return guard;
}

function reply(guard, outcome = { usage }) {
  const verdict = guard.beforeModel();
  if (verdict.allowed) guard.afterModel(outcome);
  return verdict;
}

function call(guard, [name, args, result]) {
  const verdict = guard.beforeTool(name, args);
  if (verdict.allowed) guard.afterTool(verdict.call, { result });
  return verdict;
}

/** Makes a call a step until the guard objects, and gives the number of steps made. */
function loop(guard, callAt, { most = 300, outcome = () => ({ usage }) } = {}) {
  let steps = 0;
  while (steps < most && reply(guard, outcome(steps)).allowed) call(guard, callAt((steps += 1)));
  return steps;
}

const whyOf = (guard, name) => guard.gaps.find((gap) => gap.guard === name)?.why;

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

describe("a loop of the user's own", () => {
  it("refuses a repeat with words for the model, and stops at the third strike", () => {
    const guard = started();
    const verdicts = [1, 2, 3].map(() => reply(guard) && call(guard, SEARCH));
    expect(verdicts[0]).toEqual({ call: 1, allowed: true, tell: null, stop: null });
    expect(verdicts[1]).toMatchObject({
      allowed: false,
      tell: expect.stringContaining("call 1"),
      stop: null,
    });
    expect(guard.stop).toMatchObject({
      reason: "no_progress",
      guard: "duplicate",
      evidence: { calls: [1, 2, 3] },
    });
    expect(call(guard, reading(1))).toMatchObject({
      allowed: false,
      tell: expect.stringMatching(/^Not run/),
    });
  });

  it("leaves a poll alone while its job runs", () => {
    const guard = started();
    expect(loop(guard, () => ["get_job_status", { id: 7 }, { state: "running" }], { most: 20 })).toBe(20);
    expect(guard.stop).toBeNull();
  });

  it("allows exactly N steps, then offers one forced answer", () => {
    const guard = started({ steps: { max: 4 } });
    expect(loop(guard, reading)).toBe(4);
    expect(guard.beforeModel()).toMatchObject({
      allowed: false,
      tell: expect.stringContaining("Use no tool"),
    });
    guard.afterModel({ text: "Perhaps at nine.", usage });
    expect(guard.beforeModel()).toMatchObject({ allowed: false, tell: null, stop: { guard: "steps" } });
  });

  it.each(["balanced", "classic"])("blocks a tool that needs approval under %s, with no answer", (preset) => {
    const guard = started({ extends: preset, tools: { deploy: { approval: true } } });
    reply(guard);
    expect(guard.beforeTool("deploy", {})).toMatchObject({ allowed: false, stop: { reason: "blocked" } });
    expect(guard.beforeModel().tell).toBeNull();
  });

  it("hands over a warning with the next model call, once", () => {
    const guard = started({ duplicate: false, cycle: false });
    loop(guard, () => SEARCH, { most: 4 });
    expect(reply(guard)).toMatchObject({
      allowed: true,
      tell: expect.stringContaining("Change your approach"),
    });
    expect(reply(guard).tell).toBeNull();
  });

  it("counts steps afresh after a user's message, but not after a nudge", () => {
    const guard = started({ steps: { max: 3 } });
    loop(guard, reading, { most: 3 });
    guard.userSaid("And when does it close?");
    expect(loop(guard, reading, { most: 2 })).toBe(2);
    guard.userSaid("Please continue");
    expect(loop(guard, () => reading(9))).toBe(1);
  });

  it("keeps a growing context and its forced answer under the cost budget", () => {
    const guard = started({ cost: { maxUsd: 0.5 } });
    const outcome = (step) => ({ usage: { inputTokens: 500 + 2000 * step, outputTokens: 100 } });
    const steps = loop(guard, (page) => ["read_page", { page }, `${pageText(page)} `.repeat(80)], {
      outcome,
    });
    expect(guard.beforeModel()).toMatchObject({ tell: expect.any(String), stop: { guard: "cost" } });
    guard.afterModel(outcome(steps));
    expect(JSON.parse(guard.toFile()).runs[0].events.at(-1).left.costUsd).toBeGreaterThan(0);
  });

  it("does not count a screenshot as text", () => {
    const guard = started();
    reply(guard);
    call(guard, ["screenshot", {}, { image: "iVBORw0K+g9A".repeat(100_000) }]);
    expect(guard.beforeModel().allowed).toBe(true);
  });

  it("takes the prompt's size from the loop where it is given", () => {
    expect(started().beforeModel({ inputTokens: 500_000 })).toMatchObject({ allowed: false, tell: null });
  });

  it("stops at the deadline, and leaves out the wait for a person", () => {
    vi.useFakeTimers();
    const guard = started({ deadline: { maxSeconds: 100 }, forcedAnswer: false });
    reply(guard);
    vi.advanceTimersByTime(500_000);
    guard.userSaid("Continue");
    expect(reply(guard).allowed).toBe(true);
    vi.advanceTimersByTime(100_000);
    expect(reply(guard).stop.guard).toBe("deadline");
  });

  it("counts no step for a model call that failed", () => {
    const guard = started({ steps: { max: 1 } });
    reply(guard, { error: new Error("503") });
    expect(loop(guard, reading)).toBe(1);
  });

  it("tells apart results that JSON would write alike, and survives a circular one", () => {
    const guard = started();
    const circular = { size: 1n };
    circular.self = circular;
    loop(guard, (page) => ["next_page", circular, new Map([["text", pageText(page)]])], { most: 12 });
    expect(guard.stop).toBeNull();
  });
});

describe("parallel calls", () => {
  function inParallel(guard, calls, order = calls.map((_, place) => place)) {
    reply(guard);
    const verdicts = calls.map(([name, args]) => guard.beforeTool(name, args));
    for (const place of order.filter((one) => verdicts[one].allowed)) {
      guard.afterTool(verdicts[place].call, { result: calls[place][2] });
    }
    return verdicts.map(({ allowed }) => allowed);
  }
  const READ = ["read_file", { path: "a.txt" }, "The first draft of the letter."];
  const WRITE = ["write_file", { path: "a.txt", text: "Second draft" }, "Saved."];

  it.each([[[0, 1, 2]], [[2, 1, 0]], [[1, 2, 0]]])("pairs results that come in the order %j", (order) => {
    const guard = started();
    const pending = ["read_page", { page: 2 }, "Error: not found"];
    inParallel(guard, [reading(1), pending, reading(3)], order);
    expect(inParallel(guard, [reading(1), pending, reading(4)], order)).toEqual([false, true, true]);
    const { messages } = Transcript.of(JSON.parse(guard.toFile()).runs[0].events);
    expect(messages.slice(2, 5).map(({ text }) => text)).toEqual([pageText(1), pending[2], pageText(3)]);
  });

  it("sends once where two equal sends are asked for together", () => {
    const send = ["send_email", { to: "ann" }, "Accepted."];
    expect(inParallel(started(), [send, send, ["send_email", { to: "bo" }, "Accepted."]])).toEqual([
      true,
      false,
      true,
    ]);
  });

  it("allows a reread beside a write, and one more after it", () => {
    const guard = started();
    inParallel(guard, [READ]);
    expect(inParallel(guard, [WRITE, READ], [1, 0])).toEqual([true, true]);
    expect(inParallel(guard, [READ])).toEqual([true]);
    expect(inParallel(guard, [READ])).toEqual([false]);
  });

  it("allows exactly N calls", () => {
    const guard = started({ toolCalls: { max: 2 } });
    expect(inParallel(guard, [1, 2, 3, 4].map(reading), [1, 0])).toEqual([true, true, false, false]);
    expect(guard.beforeModel().stop.guard).toBe("toolCalls");
  });
});

describe("gaps", () => {
  it("lists the guards that are on and cannot act", () => {
    const names = started().gaps.map(({ guard }) => guard);
    expect(names).toEqual([
      "completion",
      "reconcile",
      "delegation",
      "measure",
      "reflection",
      "daily",
      "retries",
    ]);
    expect(started("unguarded").gaps).toEqual([{ guard: "daily", why: expect.any(String) }]);
  });

  it("warns once where the cost budget has no cost to go by", () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    const guard = started("balanced", {});
    expect(whyOf(guard, "cost")).toContain("No price");
    loop(guard, reading, { most: 3 });
    expect(whyOf(guard, "cost")).toContain("cannot stop this run");
    expect(warn).toHaveBeenCalledOnce();
  });

  it("charges an estimate for a reply with no cost, and says so, under the default policy", () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    const guard = createGuard();
    guard.userSaid("When does the café open?");
    const outcome = (step) => ({ usage, costUsd: step === 1 ? undefined : 0.3 });
    expect(loop(guard, reading, { outcome })).toBe(2);
    expect(guard.stop).toMatchObject({
      guard: "cost",
      evidence: { sentence: expect.stringContaining("estimate") },
    });
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("estimate"));
  });

  it("estimates large replies with no cost at the rate of a small one", () => {
    vi.spyOn(console, "warn").mockImplementation(() => {});
    const guard = started("balanced", {});
    const small = { usage: { inputTokens: 9, outputTokens: 1 }, costUsd: 0.0003 };
    const large = { usage: { inputTokens: 9900, outputTokens: 100 } };
    expect(loop(guard, reading, { outcome: (step) => (step === 0 ? small : large) })).toBe(5);
    expect(guard.stop.guard).toBe("cost");
  });

  it.each(["enforce", "observe"])("takes the AI SDK's usage with no counts, set to %s", (mode) => {
    const guard = started("balanced", { price, mode });
    const none = {
      inputTokens: undefined,
      outputTokens: undefined,
      inputTokenDetails: { cacheReadTokens: undefined },
    };
    reply(guard, { text: "At nine.", usage: none });
    expect(JSON.parse(guard.toFile()).runs[0].events.at(-1)).toMatchObject({
      estimated: true,
      charge: { costUsd: expect.any(Number) },
    });
  });

  it.each([
    [{ error: null }, "error"],
    [{ error: undefined }, "error"],
    [{ result: "Found.", error: null }, "ok"],
  ])("takes the outcome %j of a tool for %s", (outcome, status) => {
    const guard = started();
    reply(guard);
    guard.afterTool(guard.beforeTool("search", {}).call, outcome);
    expect(JSON.parse(guard.toFile()).runs[0].events.at(-1)).toMatchObject({ status });
  });

  it("holds the cost budget with no price where replies bring their cost", () => {
    const guard = started("balanced", {});
    expect(loop(guard, reading, { outcome: () => ({ usage, costUsd: 0.3 }) })).toBe(2);
    expect(guard.stop.guard).toBe("cost");
  });

  it("charges an estimate for a reply with no usage, and says so", () => {
    const guard = started({ tokens: { max: 20_000 } });
    loop(guard, reading, { outcome: () => ({}) });
    expect(guard.stop.guard).toBe("tokens");
    expect(whyOf(guard, "tokens")).toContain("estimate");
  });
});

describe("the file", () => {
  it("is imported, shown, and replayed to the same stop", async () => {
    const guard = started();
    loop(guard, () => SEARCH);
    guard.afterModel({ text: "Perhaps at nine.", usage });
    const { runs, problems } = await importFiles({ "run.json": guard.toFile() });
    expect(problems).toEqual([]);
    const [{ events, title }] = runs;
    expect(title).toBe("When does the café open?");
    expect(events.at(-1).answer).toMatchObject({ kind: "partial", text: "Perhaps at nine." });
    expect(new Timeline(PRESETS.balanced).catchUp(events).totals).toMatchObject({ steps: 3, refusals: 2 });
    expect(replay(Recording.of(events, PRESETS.balanced), PRESETS.balanced).stop).toMatchObject(guard.stop);
  });

  it("can be taken while a call runs, and the run goes on", async () => {
    const guard = started();
    reply(guard);
    const { call: number } = guard.beforeTool("search", '{"query":"hours"}');
    const { runs } = await importFiles({ "run.json": guard.toFile() });
    expect([runs[0].status, runs[0].events.at(-1).args]).toEqual(["open", { query: "hours" }]);
    guard.afterTool(number, { error: new Error("Timed out") });
    expect(JSON.parse(guard.toFile()).runs[0].events.at(-1)).toMatchObject({
      status: "error",
      text: "Timed out",
    });
  });
});

describe("wrong input", () => {
  const asked = (guard) => guard.beforeModel() && guard;
  const running = (guard) => reply(guard) && guard.beforeTool("search", {}) && guard;

  it.each([
    [() => createGuard("balanced"), "options must be an object with no keys but policy, price"],
    [() => createGuard({ extends: "coding" }), "ledger, from, not one with extends"],
    [() => createGuard({ policy: "strict" }), 'There is no preset "strict"'],
    [() => createGuard({ policy: { steps: { max: 0 } } }), "steps.max must be a whole number of 1 or more"],
    [() => createGuard({ policy: { version: 2 } }), "Update Loopscope"],
    [() => createGuard({ price: { inputUsdPerMillion: 3 } }), "price.outputUsdPerMillion must be a number"],
    [() => started().userSaid(), "message must be a string, not nothing"],
    [() => started().afterModel({ usage }), "Ask beforeModel first"],
    [() => asked(started()).beforeModel(), "reported with afterModel"],
    [() => asked(started()).beforeTool("search", {}), "reported with afterModel"],
    [() => asked(started()).afterModel({ usage: { prompt_tokens: 5 } }), "reply.usage.inputTokens must be"],
    [
      () => asked(started()).afterModel({ costUsd: NaN }),
      "reply.costUsd must be a number of 0 or more, not NaN",
    ],
    [
      () => asked(started()).afterModel({ costUsd: -1 }),
      "reply.costUsd must be a number of 0 or more, not -1",
    ],
    [() => running(started()).beforeModel(), "Call 1 must be reported with afterTool"],
    [() => running(started()).afterTool(2, { result: "" }), "Call 2 is not running"],
    [() => running(started()).afterTool(1, "Found"), "must be { result } or { error }"],
    [() => running(started()).afterTool(1, { result: Promise.resolve() }), "Await it first"],
  ])("names the mistake %#", (mistake, message) => {
    expect(mistake).toThrow(message);
  });
});
