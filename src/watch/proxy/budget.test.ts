import { expect, it } from "vitest";
import { parsePrices } from "../../cli/price-option.ts";
import { PRESETS } from "../../engine/presets.ts";
import { CHAT_PATH, chatBody, step, steps, user } from "../testing/requests.ts";
import { calling } from "../testing/upstream.js";
import { replayedVerdictsOf, verdictsOf, watching } from "../testing/watching.ts";
import { Budget } from "./budget.ts";

/** A cent for a thousand tokens in, and ten for a thousand out. */
const prices = parsePrices(["own=10,100"]);
const OWN = { model: "own" };
const capOf = ({ body }) => body.max_tokens ?? body.max_completion_tokens;
/** Uses as much of its cap as it may, up to 2,000 tokens. */
const wordy = (seen) => ({ text: "Well.", usage: { input: 100, output: Math.min(2000, capOf(seen)) } });
const cutOff = (response) =>
  response.writeHead(200, { "content-type": "application/json" }).end(
    JSON.stringify({
      choices: [
        {
          finish_reason: "length",
          message: {
            role: "assistant",
            content: "First,",
            tool_calls: [{ id: "a", function: { name: "send_email", arguments: "{" } }],
          },
        },
      ],
      usage: { prompt_tokens: 10, completion_tokens: 10 },
    }),
  );

it.each(["observe", "enforce"])("holds fresh requests, one after another, to --budget: %s", async (mode) => {
  const budget = new Budget(1);
  const watch = await watching(wordy, { mode, budget, prices });
  const answers = [];
  for (let n = 0; n < 8; n++) answers.push(await step(watch, [user("Give JSON.")], OWN));

  expect(answers.map(({ response }) => response.status)).toEqual([200, 200, 200, 200, 200, 400, 400, 400]);
  expect(answers.at(-1).error.message).toMatch(/used \$1\.00 of its --budget of \$1\.00/);
  expect(watch.upstream.requests.map(capOf).every((cap) => cap >= 1024 && cap < 10_000)).toBe(true);
  expect(watch.problems).toEqual([
    expect.stringContaining('asked and answered 5 times, one after another: "Give JSON."'),
  ]);
});

it("holds fifty agents at once to it, and lets them use nearly all of it", async () => {
  const budget = new Budget(20);
  const script = (seen) => ({
    ...calling("get_page", { page: seen.results.length }),
    usage: wordy(seen).usage,
  });
  const watch = await watching(script, { mode: "observe", budget, prices });
  async function work(next) {
    const last = await step(watch, next, { ...OWN, max_tokens: 4000 });
    if (last.message?.tool_calls) await work(last.next);
  }
  await Promise.all(Array.from({ length: 50 }, (_, n) => work([user(`Task ${n}`)])));

  const billedUsd = watch.upstream.requests.reduce(
    (sum, seen) => sum + 0.001 + wordy(seen).usage.output / 10_000,
    0,
  );
  expect(budget.spentUsd).toBeCloseTo(billedUsd);
  expect([billedUsd <= 20, billedUsd > 19.8]).toEqual([true, true]);
  expect(watch.problems).toEqual([]);
});

it("reports an excess that comes of a wrong estimate", async () => {
  const [budget, reports] = [new Budget(0.5), []];
  budget.on("passed", (problem) => reports.push(problem));
  const watch = await watching(() => ({ text: "Well.", usage: { input: 60_000, output: 0 } }), {
    budget,
    prices,
  });
  await step(watch, [user("Hello")], OWN);
  expect(reports).toEqual([expect.stringContaining("$0.10 too much")]);
});

it("takes a reply that its own cap cuts off for a budget stop, and lets none of its calls run", async () => {
  const watch = await watching(() => cutOff, { budget: new Budget(0.5), prices });
  const { message } = await step(watch, [user("Write it all.")], { ...OWN, max_tokens: 100_000 });
  expect(message).toEqual({
    role: "assistant",
    content: expect.stringMatching(/^First,\n\nLoopscope stopped this run\. The reply was cut off/),
  });
  expect(watch.runs()[0].events.at(-1)).toMatchObject({
    reason: "budget_exceeded",
    guard: "budget",
    answer: { kind: "partial" },
  });
});

it("leaves a reply that its client's own cap cuts off", async () => {
  const watch = await watching(() => cutOff, { budget: new Budget(5), prices });
  await step(watch, [user("Write it all.")], { ...OWN, max_tokens: 10 });
  expect(watch.runs()[0].status).toBe("open");
});

it("lets a request for 128,000 tokens through balanced, and never goes down to its thinking budget", async () => {
  const watch = await watching(() => ({ text: "Hello." }), {
    prices,
    policy: { cost: PRESETS.balanced.cost },
  });
  const ask = (budget_tokens) =>
    watch.post("/anthropic/v1/messages", {
      ...OWN,
      max_tokens: 128_000,
      thinking: { type: "enabled", budget_tokens },
      messages: [user(`Think ${budget_tokens}`)],
    });
  expect([(await ask(2000)).status, (await ask(30_000)).status]).toEqual([200, 400]);
  expect(watch.upstream.requests.map(capOf)).toEqual([expect.toSatisfy((cap) => cap > 6000 && cap < 7000)]);
  for (const run of watch.runs()) expect(replayedVerdictsOf(run, watch.policy)).toEqual(verdictsOf(run));
});

it.each([
  ["--budget", { budget: new Budget(5) }, 400],
  ["a limit in the user's file", { needsPrices: () => true }, 400],
  ["such a limit, only observed", { needsPrices: () => true, mode: "observe" }, 200],
  ["a preset's limit", {}, 200],
])("names --price for a model with none, under %s", async (_, options, status) => {
  const watch = await watching(() => ({ text: "Hello." }), {
    policy: { cost: PRESETS.balanced.cost },
    ...options,
  });
  const { response } = await steps(watch, 1, [user("Hello")], OWN);
  expect([response.status, watch.upstream.requests.length]).toEqual([status, Number(status === 200)]);
  expect(watch.problems).toEqual([expect.stringContaining("--price")]);
});

it("refuses under --budget what it cannot count, and passes on what is free", async () => {
  const watch = await watching(wordy, { budget: new Budget(5), prices });
  const statusOf = async (path, body) => (await watch.post(path, body)).status;
  expect([
    await statusOf(CHAT_PATH, chatBody([user("Hello")], { ...OWN, n: 5 })),
    await statusOf("/openai/v1/images/generations", {}),
    await statusOf("/anthropic/v1/messages/count_tokens", {}),
  ]).toEqual([400, 400, 200]);
  expect(watch.upstream.requests).toHaveLength(1);
});
