import { generateText } from "ai";
import { afterEach, describe, expect, it, vi } from "vitest";
import { memoryLedger } from "../engine/supervisor/ledger.ts";
import { totalsOf } from "../run/totals.ts";
import { createAiSdkGuard } from "./ai-sdk/index.ts";
import { createGuard } from "./guard.ts";
import { lastWords, LOOPS, mockModel, pageText, toolOf } from "./testing/sdk.ts";

const price = { inputUsdPerMillion: 3, outputUsdPerMillion: 15 };
const usage = { inputTokens: 1000, outputTokens: 100 };
const prompt = "When does the café open?";
const check = (answer) => ({ passed: answer.includes("nine"), why: "It names no hour." });
const runOf = (guard) => JSON.parse(guard.toFile()).runs[0];
const todayUsdOf = (ledger) => ledger.claim(0, () => false).todayUsd;

function started(options) {
  const guard = createGuard({ price, ...options });
  guard.userSaid(prompt);
  return guard;
}

/** One step with one call. Gives the verdicts on both. */
async function step(guard, args = { query: "hours" }, reply = { usage }) {
  const model = await guard.beforeModel();
  if (!model.allowed) return { model };
  await guard.afterModel(reply);
  const tool = guard.beforeTool("search", args);
  if (tool.allowed) guard.afterTool(tool.call, { result: pageText(args.page ?? 0) });
  return { model, tool };
}

/** Gives the number of steps that were allowed. */
async function pageOn(guard, reply = { usage }, most = 24) {
  let page = 0;
  while (page < most && (await step(guard, { page }, reply)).tool) page += 1;
  return page;
}

afterEach(() => vi.restoreAllMocks());

describe("in a loop of the user's own", () => {
  it("observing, allows everything, says nothing, and knows where it would have stopped", async () => {
    const guard = started({ mode: "observe" });
    for (let count = 0; count < 30; count += 1) {
      const silent = { allowed: true, tell: null, stop: null };
      expect(await step(guard)).toMatchObject({ model: silent, tool: silent });
    }
    expect([guard.stop, guard.wouldStop.guard]).toEqual([null, "duplicate"]);
    expect(totalsOf(runOf(guard).events)).toMatchObject({ steps: 30, refusals: 0 });
    expect(createGuard({ mode: "observe", from: guard.toFile() }).wouldStop).toEqual(guard.wouldStop);
  });

  it("hands onEvent each event once, as it stands in the file, whatever the listener does", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    const heard = [];
    const guard = started({
      onEvent(event) {
        heard.push(structuredClone(event));
        event.type = "spoilt";
        throw new Error("The log is full.");
      },
    });
    await step(guard);
    await step(guard);
    expect(heard).toEqual(runOf(guard).events);
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("The log is full."));
  });

  it("goes on from a file under the same id and policy, and keeps its stop", async () => {
    let guard = started({ policy: { steps: { max: 2 } } });
    const { id } = runOf(guard);
    for (const page of [1, 2, 3])
      await step((guard = createGuard({ price, from: guard.toFile() })), { page });
    const later = createGuard({ price, policy: "unguarded", mode: "observe", from: guard.toFile() });
    later.userSaid("Try the other café.");
    expect([runOf(later).id, later.beforeModel().allowed, later.stop.guard]).toEqual([id, false, "steps"]);
  });

  it("takes a call that a dead process never reported to have failed", async () => {
    const guard = started();
    await guard.beforeModel();
    const next = createGuard({ price, from: guard.toFile() });
    next.beforeModel();
    next.afterModel({ usage });
    next.beforeTool("search", {});
    expect((await step(createGuard({ price, from: next.toFile() }))).tool.allowed).toBe(true);
    expect(runOf(next).events.find(({ type }) => type === "model-failed").charge.costUsd).toBeGreaterThan(0);
  });

  it("charges cached tokens at their own rates, and says where it has none", async () => {
    const policy = { tokens: false, steps: false };
    const cached = {
      usage: { inputTokens: 60_000, outputTokens: 100, inputTokenDetails: { cacheReadTokens: 59_000 } },
    };
    const [full, cheap] = [price, { ...price, cacheReadUsdPerMillion: 0.3 }].map((rates) =>
      started({ policy, price: rates }),
    );
    expect([await pageOn(full, cached), await pageOn(cheap, cached)]).toEqual([4, 24]);
    expect(totalsOf(runOf(cheap).events).costUsd).toBeCloseTo(24 * (0.003 + 0.0177 + 0.0015), 9);
    expect(full.gaps).toContainEqual({
      guard: "cost",
      why: expect.stringContaining("cacheReadUsdPerMillion"),
    });
  });

  it("turns down an answer that fails the check, and stops at the third", async () => {
    const guard = started({ check });
    const answer = async (text) => {
      await guard.beforeModel();
      await guard.afterModel({ text, usage });
      return guard.beforeAnswer(text);
    };
    expect(await answer("Soon.")).toEqual({
      allowed: false,
      tell: expect.stringContaining("names no hour"),
      stop: null,
    });
    expect(await answer("At nine.")).toEqual({ allowed: true, tell: null, stop: null });
    await answer("Early.");
    expect(await answer("Later.")).toMatchObject({
      allowed: false,
      tell: null,
      stop: { guard: "completion" },
    });
  });

  it("stops once the measure has not improved, and not while it does", async () => {
    let failing = 30;
    const measured = (value) =>
      started({ measure: () => ({ name: "failing tests", value: value(), better: "lower" }) });
    const [flat, falling] = [measured(() => 5), measured(() => (failing -= 1))];
    expect([await pageOn(flat), flat.stop.guard, await pageOn(falling)]).toEqual([6, "measure", 24]);
  });

  it("keeps runs that share a ledger under the daily budget, and leaves another user's alone", async () => {
    const [ann, bo] = [memoryLedger(), memoryLedger()];
    const guards = [ann, ann, ann].map((ledger) => started({ ledger, policy: { daily: { maxUsd: 0.2 } } }));
    await Promise.all(guards.map((guard) => pageOn(guard)));
    expect(guards.map(({ stop }) => stop?.guard)).toContain("daily");
    expect(todayUsdOf(ann)).toBeLessThanOrEqual(0.2);
    await pageOn(started({ ledger: bo }), { usage }, 2);
    expect(todayUsdOf(bo)).toBeCloseTo(2 * 0.0045, 9);
  });

  it("makes no call that a broken ledger cannot count, unless it only observes", async () => {
    vi.spyOn(console, "warn").mockImplementation(() => {});
    const ledger = { claim: () => Promise.reject(new Error("The database is down.")) };
    await expect(started({ ledger }).beforeModel()).rejects.toThrow("database is down");
    expect((await started({ ledger, mode: "observe" }).beforeModel()).allowed).toBe(true);
  });

  it.each([
    [() => undefined, "ledger.claim() must be { todayUsd, granted, settle }"],
    [() => ({ todayUsd: "0.25", granted: true, settle() {} }), "ledger.claim().todayUsd must be a number"],
  ])("makes no call on a claim that it cannot read %#", async (claim, message) => {
    await expect(started({ ledger: { claim } }).beforeModel()).rejects.toThrow(message);
  });

  it("observing, goes on where the check or the measure throws", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    const broken = () => {
      throw new Error("The test runner is down.");
    };
    const guard = started({ mode: "observe", check: broken, measure: broken });
    expect((await step(guard)).tool.allowed).toBe(true);
    expect(guard.beforeAnswer("Soon.").allowed).toBe(true);
    expect(warn).toHaveBeenCalledTimes(2);
    expect(() => started({ check: broken }).beforeAnswer("Soon.")).toThrow("runner is down");
  });

  it("takes the forced answer that an earlier process asked for", async () => {
    const guard = started({ policy: { steps: { max: 1 } } });
    await step(guard);
    expect(await guard.beforeModel()).toMatchObject({ allowed: false, tell: expect.any(String) });
    const next = createGuard({ price, from: guard.toFile() });
    next.afterModel({ text: "Nine, I think.", usage });
    expect(runOf(next).events.at(-1).answer).toMatchObject({ kind: "partial", text: "Nine, I think." });
  });

  it("lists no gap for a guard that was given what it needs", () => {
    const measure = () => ({ name: "pages", value: 1, better: "higher" });
    const { gaps } = started({ check, measure, ledger: memoryLedger() });
    expect(gaps.map(({ guard }) => guard)).toEqual(["reconcile", "delegation", "reflection", "retries"]);
  });

  it("warns once for each policy whose budget has no cost to go by, the default one too", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    vi.resetModules();
    const fresh = await import("./guard.ts");
    for (const policy of [undefined, undefined, { cost: false }]) await step(fresh.createGuard({ policy }));
    expect(warn).toHaveBeenCalledOnce();
  });

  it.each([
    [() => createGuard({ mode: "watch" }), 'options.mode must be "enforce" or "observe", not "watch"'],
    [() => createGuard({ ledger: {} }), "options.ledger must be an object with a claim function"],
    [() => createGuard({ from: '{"format":' }), "not a whole Loopscope file"],
    [
      () => createGuard({ from: started().toFile().replace('"version": 1', '"version": 9') }),
      "differs at version",
    ],
    [
      () => started({ check: async () => true }).beforeAnswer("Soon."),
      "check().passed must be true or false",
    ],
    [() => started({ measure: () => 3 }).beforeModel(), "measure() must be { name, value, better }, not 3"],
  ])("names the mistake %#", (mistake, message) => {
    expect(mistake).toThrow(message);
  });
});

describe.each(Object.entries(LOOPS))("in %s", (_, run) => {
  const search = () => [["search", { query: "hours" }]];
  const tools = { search: toolOf(({ page = 0 }) => pageText(page)) };

  it("observing, sends the model what the SDK asked, and nothing more", async () => {
    const model = mockModel((count) => (count < 9 ? search() : "Soon."));
    const guard = createAiSdkGuard({ model, tools, price, check, mode: "observe" });
    expect(await run({ ...guard.settings, prompt })).toMatchObject({ text: "Soon.", finishReason: "stop" });
    expect([model.calls.length, guard.stop, guard.wouldStop.guard]).toEqual([9, null, "duplicate"]);
    expect([model.calls[8].maxOutputTokens, model.calls[8].prompt.length]).toEqual([undefined, 17]);
  });

  it("shows nobody an answer that the check turns down", async () => {
    const model = mockModel((count) => ["Soon.", search(), "At nine."][count - 1]);
    const guard = createAiSdkGuard({ model, tools, price, check });
    expect((await run({ ...guard.settings, prompt })).text).toBe("At nine.");
    expect(lastWords(model.calls[1])).toContain("names no hour");
    expect(model.calls[2].prompt.slice(0, 3)).toEqual(model.calls[1].prompt);
  });

  it("ends with a forced answer where every answer is turned down", async () => {
    const guard = createAiSdkGuard({ model: mockModel(() => "Soon."), tools, price, check });
    expect(await run({ ...guard.settings, prompt })).toMatchObject({
      text: "What I have so far.",
      finishReason: "other",
    });
    expect(guard.stop.guard).toBe("completion");
  });

  it("settles the ledger to what the run cost, and stops at the daily budget", async () => {
    const ledger = memoryLedger();
    const model = mockModel((page) => [["search", { page }]]);
    const guard = createAiSdkGuard({
      model,
      tools,
      price,
      ledger,
      policy: { reflection: false, daily: { maxUsd: 0.1 } },
    });
    await run({ ...guard.settings, prompt });
    expect(guard.stop.guard).toBe("daily");
    expect(todayUsdOf(ledger)).toBeCloseTo(totalsOf(runOf(guard).events).costUsd, 9);
  });
});

it.each([
  ["guarded", toolOf(() => "From nine.")],
  ["run elsewhere", toolOf(undefined)],
])("stops a loop whose every step is a new AI SDK guard, with tools that are %s", async (_, search) => {
  const model = mockModel(() => [["search", { query: "hours" }]]);
  const messages = [{ role: "user", content: prompt }];
  let guard, result;
  for (let steps = 0; steps < 10 && result?.finishReason !== "other"; steps += 1) {
    guard = createAiSdkGuard({ model, tools: { search }, price, from: guard?.toFile() });
    result = await generateText({ ...guard.settings, messages, stopWhen: () => true });
    const output = { type: "text", value: "From nine." };
    const content = result.toolCalls.map(({ toolCallId, toolName }) => ({
      type: "tool-result",
      toolCallId,
      toolName,
      output,
    }));
    messages.push(...result.response.messages, ...(search.execute ? [] : [{ role: "tool", content }]));
  }
  expect([guard.stop.guard, result.text, model.calls.length]).toEqual([
    "duplicate",
    "What I have so far.",
    4,
  ]);
});
