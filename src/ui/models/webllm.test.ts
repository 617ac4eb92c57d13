/** The page's side of WebLLM, talking through real message channels to the worker's side. */
import { afterEach, describe, expect, it, vi } from "vitest";
import { StandInEngine } from "../../agent/models/webllm/testing/stand-in.ts";
import { workerApi } from "../../agent/models/webllm/worker-api.ts";
import { inTurn, runScripted, toolOf } from "../../agent/testing/scripted.ts";
import { eventsOf } from "../../run/events.ts";
import { serve } from "../kit/worker-server.ts";
import { createChosenModel } from "./chosen-model.ts";
import { loadWebLlm, unloadWebLlm, useWebLlm } from "./webllm.ts";

vi.mock("../queries.ts", () => ({ queryClient: { invalidateQueries: async () => {} } }));
vi.mock("../kit/follow-other-tabs.ts");

const NAME = "Qwen3-1.7B";
const step = (tool, args) => JSON.stringify({ action: { tool, arguments: args } }, null, 1);
const [SEARCH, ANSWER] = [step("search", { query: "returns" }), step("final_answer", { answer: "45 days." })];
const LONG_ANSWER = step("final_answer", { answer: [...Array(300).keys()].join(" ") });

/** Resolves once each message that is on its way has been delivered. */
const delivered = () => new Promise((resolve) => setTimeout(resolve, 50));

async function load(script, engine = new StandInEngine(script)) {
  vi.stubGlobal("Worker", function () {
    const { port1, port2 } = new MessageChannel();
    serve(workerApi(engine), port2);
    return Object.assign(port1, { terminate: () => port1.close() });
  });
  await loadWebLlm(NAME, true);
  return engine;
}

async function run({ sampling = {}, ...more } = {}) {
  const { model } = await createChosenModel({ kind: "webllm", webLlm: NAME, prices: {}, sampling });
  const tools = [toolOf("search", "read", ({ query }) => `Found ${query}.`)];
  const shown = [];
  const result = await runScripted({ model, tools, onText: (text) => shown.push(text), ...more });
  const [replies, failures] = ["model-replied", "model-failed"].map((type) => eventsOf(result.events, type));
  return { ...result, shown, replies, failures, tools };
}

afterEach(async () => {
  await unloadWebLlm();
  vi.unstubAllGlobals();
});

describe("the panel", () => {
  it("says loaded, although the last report of progress arrives after the result", async () => {
    const engine = await load();
    engine.initProgressCallback({ progress: 1, text: "Finish loading on WebGPU" });
    await delivered();
    expect(useWebLlm.getState()).toEqual({ loaded: NAME, progress: null, problem: null });
  });

  it("offers to load again after a lost device, and the model then works", async () => {
    (await load(() => ANSWER)).loseDevice();
    const { end } = await run();
    expect([end.reason, end.evidence.sentence]).toEqual([
      "failed",
      expect.stringContaining("Load the model again"),
    ]);
    expect(useWebLlm.getState()).toMatchObject({ loaded: null, problem: end.evidence.sentence });

    await load(() => ANSWER);
    expect((await run()).end.reason).toBe("completed");
  });

  it("keeps the model after a prompt that was too long", async () => {
    await load(() => ANSWER);
    const { end } = await run({ task: { request: "1234567890".repeat(420) } });
    expect(end.evidence.sentence).toContain("no longer fits");
    expect(useWebLlm.getState().loaded).toBe(NAME);
  });

  it("ends a run whose model is unloaded under it", async () => {
    await load(() => new Promise(() => void unloadWebLlm()));
    expect((await run()).end.evidence.sentence).toContain("The model was unloaded");
  });

  it("is not where Run sends a browser that has no WebGPU", async () => {
    vi.stubGlobal("navigator", {});
    vi.stubGlobal("isSecureContext", true);
    await expect(run()).rejects.toThrow("WebLLM needs WebGPU, which this browser does not have");
  });
});

describe("Stop", () => {
  it("holds for a second run that is stopped while the first prompt is still being read", async () => {
    let finishReading;
    const reading = new Promise((resolve) => (finishReading = () => resolve(LONG_ANSWER)));
    const [first, second] = [new AbortController(), new AbortController()];
    const engine = await load(inTurn(reading, ANSWER));

    void delivered().then(() => first.abort());
    const { failures } = await run({ signal: first.signal });
    void delivered().then(() => second.abort());
    void delivered().then(delivered).then(finishReading);
    const stopped = await run({ signal: second.signal });

    expect((await run()).end.reason).toBe("completed");
    expect(engine.rounds.map(({ wrote }) => wrote > 1)).toEqual([false, true]);
    expect(failures[0]).toMatchObject({ estimated: true, charge: { usage: { outputTokens: 0 } } });
    expect(stopped.failures[0].charge).toBeNull();
  });

  it("charges what the engine counted", async () => {
    const engine = await load(() => LONG_ANSWER);
    const abort = new AbortController();
    const { failures } = await run({ signal: abort.signal, onText: () => abort.abort() });
    const [{ read, wrote }] = engine.rounds;
    expect(failures[0]).toMatchObject({
      estimated: false,
      charge: { usage: { inputTokens: read, outputTokens: wrote } },
    });
    expect(wrote).toBeLessThan(300);
  });
});

describe("the engine's cache", () => {
  const countsOf = ({ read, cached, wrote }) => ({
    inputTokens: read + cached,
    outputTokens: wrote,
    ...(cached > 0 && { cacheReadTokens: cached }),
  });

  it("is used at every step, through a reflection and a rejected answer", async () => {
    const searches = ["a", "b", "c"].map((query) => step("search", { query }));
    const ready = '{ "learned": "It is 45 days.", "missing": "", "done": true }';
    const engine = await load(inTurn(...searches, ready, '{ "answer": "No idea." }', ANSWER));
    const { end, replies } = await run({
      task: { check: (text) => ({ passed: /45/.test(text), why: "No." }) },
    });
    expect(end.reason).toBe("completed");
    expect(engine.rounds.map(({ cached }) => cached > 0)).toEqual([false, true, true, true, true, true]);
    expect(replies.map(({ charge }) => charge.usage)).toEqual(engine.rounds.map(countsOf));
  });

  it("is not claimed where the engine read the whole prompt again", async () => {
    const engine = await load(inTurn(LONG_ANSWER, SEARCH, ANSWER));
    const { replies } = await run({
      task: { request: "extraordinarily ".repeat(200) },
      policy: { maxOutputTokens: 64 },
    });
    expect(engine.rounds[1].cached).toBe(0);
    expect(replies.map(({ charge }) => charge.usage)).toEqual(engine.rounds.map(countsOf));
  });
});

describe("a reply that goes wrong", () => {
  it("is cut off when it is stuck on white space", async () => {
    const engine = await load(inTurn(`{"action": ${"\n ".repeat(1000)}`, ANSWER));
    const { end, replies } = await run();
    expect(engine.rounds[0].wrote).toBeLessThan(400);
    expect([replies[0].text, replies[0].cutShort, end.answer.text]).toEqual(["", true, "45 days."]);
  });

  it("runs no call that the cap cut off, and does not send it back as an answer", async () => {
    const seen = [];
    const script = inTurn(step("search", { query: "very ".repeat(100) }), ANSWER);
    await load((messages, number) => script(seen.push(messages.map(([, , text]) => text)), number));
    const { replies, tools } = await run({ policy: { maxOutputTokens: 64 } });
    expect([replies[0].text, tools[0].runs]).toEqual(["", []]);
    expect(seen[1].slice(1)).toEqual([
      expect.not.stringContaining("final_answer"),
      expect.stringContaining("This call was cut off"),
    ]);
  });

  it("gives the words of a forced answer that the cap cut off", async () => {
    await load(inTurn(SEARCH, `{"answer": "So far: \\"${"much ".repeat(100)}"}`));
    const { end } = await run({ policy: { maxOutputTokens: 64, steps: { max: 1 } } });
    expect(end.answer).toMatchObject({
      kind: "partial",
      text: expect.stringMatching(/^So far: "much( much)+$/),
    });
  });
});

it("streams the words of an answer, without its JSON or thinking", async () => {
  await load(inTurn(SEARCH, ANSWER));
  const { shown } = await run();
  expect(shown.at(-1)).toBe("45 days.");
  expect(shown.filter((text) => !"45 days.".startsWith(text))).toEqual([]);
});

it("sends a temperature only when it is set, and records it", async () => {
  const engine = await load(() => ANSWER);
  const runs = [await run(), await run({ sampling: { webllm: { temperature: 0 } } })];
  expect(engine.rounds.map(({ config }) => config.temperature)).toEqual([undefined, 0]);
  expect(runs.map(({ events }) => events[0].model.temperature)).toEqual([undefined, 0]);
});
