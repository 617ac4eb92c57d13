import { setTimeout as sleep } from "node:timers/promises";
import { APICallError, generateText, ToolLoopAgent } from "ai";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { importFiles } from "../../formats/import/testing/files.ts";
import { totalsOf } from "../../run/totals.ts";
import { lastWords, LOOPS, mockModel, pageText, toolOf } from "../testing/sdk.ts";
import { createAiSdkGuard } from "./index.ts";

const price = { inputUsdPerMillion: 3, outputUsdPerMillion: 15 };
const prompt = "When does the café open?";
const stuck = () => [["search", { query: "opening hours" }]];
const paging = (page) => [["read_page", { page }]];
const TOOLS = {
  search: toolOf(() => "From nine, says the door."),
  read_page: toolOf(({ page }) => pageText(page)),
};

function guardOf(model, policy = {}, tools = TOOLS) {
  return createAiSdkGuard({ model, tools, price, policy: { reflection: false, ...policy } });
}
const eventsOf = (guard) => JSON.parse(guard.toFile()).runs[0].events;
const httpError = (statusCode) =>
  new APICallError({ message: "No", url: "", statusCode, responseHeaders: { "retry-after-ms": "1" } });

describe.each(Object.entries(LOOPS))("in %s", (_, run) => {
  it("stops a looping model, which reads the refusal and gives a forced answer", async () => {
    let searches = 0;
    const model = mockModel(stuck);
    const tools = { search: toolOf(() => `From nine, says door ${(searches += 1)}.`) };
    const guard = createAiSdkGuard({ model, tools, price });
    const result = await run({ ...guard.settings, prompt });

    expect(guard.stop).toMatchObject({ reason: "no_progress", guard: "duplicate" });
    expect([searches, model.calls.length]).toEqual([1, 4]);
    expect(lastWords(model.calls[2])).toMatch(/^(Error: )?Not run: call 1 was the same/);
    expect(result).toMatchObject({
      text: "What I have so far.",
      finishReason: "other",
      rawFinishReason: "no_progress",
    });
    const { runs } = await importFiles({ "run.json": guard.toFile() });
    expect(totalsOf(runs[0].events)).toMatchObject({
      steps: 3,
      modelCalls: 4,
      refusals: 2,
      inputTokens: 4000,
    });
  });

  it("leaves a healthy polling run alone, through its reflections", async () => {
    let polls = 0;
    const script = (step) => (step <= 12 ? [["get_job_status", { id: 7 }]] : "The export is ready.");
    const model = mockModel(script, { aside: () => "LEARNED: it runs.\nMISSING: the export job's result" });
    const tools = { get_job_status: toolOf(() => ({ state: (polls += 1) < 12 ? "running" : "finished" })) };
    const guard = createAiSdkGuard({ model, tools, price, policy: { reflection: { every: 5 } } });
    const result = await run({ ...guard.settings, prompt });
    expect([guard.stop, polls, model.calls.length]).toEqual([null, 12, 15]);
    expect(result).toMatchObject({ text: "The export is ready.", finishReason: "stop" });
  });

  it("charges an estimate for a negative count, so that the budget holds", async () => {
    const guard = guardOf(mockModel(paging, { inputTokens: -1e6 }), {
      cost: { maxUsd: 0.04 },
      maxOutputTokens: 500,
    });
    await run({ ...guard.settings, prompt });
    const replies = eventsOf(guard).filter(({ type }) => type === "model-replied");
    expect(replies.every(({ estimated, charge }) => estimated && charge.costUsd > 0)).toBe(true);
    expect(guard.stop.guard).toBe("cost");
  });

  it("makes exactly N model calls for N steps", async () => {
    const model = mockModel(paging);
    const guard = guardOf(model, { steps: { max: 4 }, forcedAnswer: false, maxOutputTokens: 500 });
    expect(await run({ ...guard.settings, prompt })).toMatchObject({
      text: "",
      rawFinishReason: "budget_exceeded",
    });
    expect(model.calls.map(({ maxOutputTokens }) => maxOutputTokens)).toEqual([500, 500, 500, 500]);
  });

  it("stays under the cost budget, forced answer included", async () => {
    const guard = guardOf(mockModel(paging, { inputTokens: 20_000 }), { cost: { maxUsd: 0.5 } });
    expect((await run({ ...guard.settings, prompt })).text).toBe("What I have so far.");
    expect(guard.stop.guard).toBe("cost");
    expect(totalsOf(eventsOf(guard)).costUsd).toBeLessThan(0.5);
  });

  it("warns the model, and keeps the warning in its history", async () => {
    const model = mockModel(stuck);
    const guard = guardOf(model, { duplicate: false, cycle: false });
    await run({ ...guard.settings, prompt });
    expect(lastWords(model.calls[4])).toContain("Change your approach");
    expect(model.calls[5].prompt.slice(0, -2)).toEqual(model.calls[4].prompt);
    expect(guard.stop.guard).toBe("stall");
  });

  it("asks for the answer once a reflection is ready, and shows the reflection to nobody else", async () => {
    const aside = (asked) => (asked.startsWith("Pause") ? "LEARNED: nine.\nDONE" : "At nine.");
    const guard = guardOf(mockModel(paging, { aside }), { reflection: true });
    expect(await run({ ...guard.settings, prompt })).toMatchObject({
      text: "At nine.",
      finishReason: "stop",
    });
    expect(totalsOf(eventsOf(guard))).toMatchObject({ steps: 3, modelCalls: 5 });
  });

  it("stops on two reflections that miss the same thing", async () => {
    const guard = guardOf(mockModel(paging, { aside: () => "MISSING: the Sunday hours" }), {
      reflection: true,
    });
    await run({ ...guard.settings, prompt });
    expect(guard.stop.guard).toBe("reflection");
  });

  it("ends although the model calls a tool in its forced answer", async () => {
    const guard = guardOf(mockModel(stuck, { aside: stuck }));
    expect(await run({ ...guard.settings, prompt })).toMatchObject({
      text: "",
      rawFinishReason: "no_progress",
    });
  });

  it("runs a reply's calls in parallel, and no more than the limit", async () => {
    const ended = [];
    const read_page = toolOf(async ({ page }) => {
      await sleep(90 - 30 * page);
      ended.push(page);
      return pageText(page);
    });
    const guard = guardOf(
      mockModel(() => [1, 2, 3, 4, 5].flatMap(paging)),
      { toolCalls: { max: 3 } },
      { read_page },
    );
    await run({ ...guard.settings, prompt });
    expect([ended, guard.stop.guard]).toEqual([[3, 2, 1], "toolCalls"]);
  });

  it("stops a model that keeps calling a tool that does not exist", async () => {
    const guard = guardOf(mockModel(() => [["browse", {}]]));
    await run({ ...guard.settings, prompt });
    expect(guard.stop.reason).toBe("no_progress");
  });

  it("judges a tool's thrown errors, and the last value that a tool yields", async () => {
    const read_page = toolOf(async function* ({ page }) {
      yield "Loading";
      if (page > 1) throw new Error("The token has expired");
      yield pageText(page);
    });
    const guard = guardOf(mockModel(paging), {}, { read_page });
    await run({ ...guard.settings, prompt });
    expect(guard.stop.guard).toBe("errors");
    expect(eventsOf(guard).find(({ type }) => type === "tool-returned").text).toBe(pageText(1));
  });

  it("retries a passing fault as often as the policy says, at no cost", async () => {
    const model = mockModel(() => Promise.reject(httpError(503)));
    const guard = guardOf(model, { retries: { max: 4 } });
    await expect(run({ ...guard.settings, prompt })).rejects.toThrow("5 attempts");
    expect(totalsOf(eventsOf(guard))).toMatchObject({ steps: 0, costUsd: 0 });
    expect(eventsOf(guard).filter(({ type }) => type === "user-said")).toHaveLength(1);
  });

  it("counts steps afresh in a later call, and money on", async () => {
    const model = mockModel((step) => (step % 3 === 0 ? "At nine." : paging(step % 3)));
    const guard = guardOf(model, { steps: { max: 3 } });
    await run({ ...guard.settings, prompt });
    await run({ ...guard.settings, prompt: "And when does it close?" });
    expect(guard.stop).toBeNull();
    expect(totalsOf(eventsOf(guard))).toMatchObject({ steps: 6, refusals: 0, inputTokens: 6000 });
  });

  it("refuses a later call once the run is stopped", async () => {
    const model = mockModel(stuck);
    const guard = guardOf(model);
    await run({ ...guard.settings, prompt });
    await expect(run({ ...guard.settings, prompt })).rejects.toThrow("Make a new guard");
    expect(model.calls).toHaveLength(4);
  });

  it("refuses a second call while the first is at work, which goes on", async () => {
    const guard = guardOf(mockModel((step) => sleep(20, step < 3 ? paging(step) : "At nine.")));
    const [first, second] = await Promise.allSettled([1, 2].map(() => run({ ...guard.settings, prompt })));
    expect(first.value.text).toBe("At nine.");
    expect(second.reason.message).toContain("one call at a time");
  });
});

it("guards a ToolLoopAgent", async () => {
  const guard = guardOf(mockModel(stuck));
  await new ToolLoopAgent(guard.settings).generate({ prompt });
  expect(guard.stop.guard).toBe("duplicate");
});

it("goes on after a call was aborted in a tool that never returns", async () => {
  const abort = new AbortController();
  const search = toolOf(() => new Promise(() => abort.abort()));
  const guard = guardOf(
    mockModel((step) => (step === 1 ? stuck() : "At nine.")),
    {},
    { search },
  );
  void generateText({ ...guard.settings, prompt, abortSignal: abort.signal });
  await sleep(50);
  expect((await generateText({ ...guard.settings, prompt: "Just guess." })).text).toBe("At nine.");
});

it("follows the SDK's own approvals, and leaves their wait out of the deadline", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => vi.useRealTimers());
  const model = mockModel((step) => (step === 1 ? stuck() : "At nine."));
  const guard = guardOf(model, {}, { search: { ...TOOLS.search, needsApproval: true } });
  const { content, response } = await generateText({ ...guard.settings, prompt });
  vi.advanceTimersByTime(3_600_000);
  const approval = { type: "tool-approval-response", approvalId: content.at(-1).approvalId, approved: true };
  const messages = [
    { role: "user", content: prompt },
    ...response.messages,
    { role: "tool", content: [approval] },
  ];
  expect((await generateText({ ...guard.settings, messages })).text).toBe("At nine.");
  expect(totalsOf(eventsOf(guard))).toMatchObject({ steps: 2, toolCalls: 1, elapsedMs: 0 });
});

it("judges a tool with no execute when its result is sent, and lists it", async () => {
  const guard = guardOf(mockModel(stuck), {}, { search: toolOf(undefined) });
  const messages = [{ role: "user", content: prompt }];
  for (let tries = 0; tries < 10 && !guard.stop; tries += 1) {
    const { response, toolCalls } = await generateText({ ...guard.settings, messages });
    const output = { type: "text", value: "From nine." };
    const content = toolCalls.map(({ toolCallId }) => ({
      type: "tool-result",
      toolCallId,
      toolName: "search",
      output,
    }));
    messages.push(...response.messages, { role: "tool", content });
  }
  expect(guard.stop.guard).toBe("duplicate");
  expect(guard.gaps).toContainEqual({ guard: "permissions", why: expect.stringContaining("search") });
});

it("ends with an error where a tool call is required, and lists the forced answer as a gap", async () => {
  const guard = guardOf(mockModel(stuck));
  await expect(generateText({ ...guard.settings, prompt, toolChoice: "required" })).rejects.toThrow(
    "was stopped",
  );
  expect(guard.gaps.map((gap) => gap.guard)).toContain("forcedAnswer");
});

it("takes a known seller's price from the list", async () => {
  const model = mockModel(() => "At nine.", { provider: "openai.responses", modelId: "gpt-4o" });
  const guard = createAiSdkGuard({ model, tools: {} });
  await generateText({ ...guard.settings, prompt });
  expect(totalsOf(eventsOf(guard)).costUsd).toBeCloseTo(0.0035, 6);
  expect(guard.gaps.map((gap) => gap.guard)).toEqual([
    "completion",
    "reconcile",
    "delegation",
    "measure",
    "daily",
    "retries",
  ]);
});

it("names a model or tools that it cannot take", () => {
  expect(() => createAiSdkGuard({ model: "openai/gpt-5", tools: {} })).toThrow(
    "options.model must be a model",
  );
  expect(() => createAiSdkGuard({ model: mockModel(stuck) })).toThrow("options.tools must be an object");
});
