/** What healthy agents do that looks like a loop from the wire. None of it may earn a warning or a stop. */
import { createHash } from "node:crypto";
import { describe, expect, it, vi } from "vitest";
import { eventsOf } from "../../run/events.ts";
import { AGENTS } from "../testing/agents.ts";
import { step, steps, user } from "../testing/requests.ts";
import { calling, obeying } from "../testing/upstream.js";
import { replayedVerdictsOf, verdictsOf, watching } from "../testing/watching.ts";

const TASK = [user("What is the refund policy?")];
const SEARCH = calling("search", { query: "refund policy" });
const SEND = calling("send_email", { to: "ada@example.com", body: "Your refund is on its way." });
const WORDS = "apples bricks clouds drums engines forests glaciers harbours islands jackets".split(" ");
const wordsFor = (n) => Array.from(String(n).padStart(4, "0"), (digit) => WORDS[digit]).join(" ");
const picture = (n) => {
  const bytes = createHash("shake256", { outputLength: 3000 }).update(String(n)).digest("base64");
  return { type: "image_url", image_url: { url: `data:image/png;base64,${bytes}` } };
};
const wordsOf = (messages) => messages.filter(({ content, role }) => content && role !== "tool");

describe.each([
  ["keeps it all", (messages) => messages],
  ["keeps only the words", wordsOf],
  [
    "keeps the last exchange, tidied",
    (messages) =>
      wordsOf(messages)
        .slice(-2)
        .map(({ role, content }) => ({ role, content: content.trim() })),
  ],
])("a chat that %s", (_, trim) => {
  it.each([false, true])(
    "does once more what a person asks once more, with restarts: %s",
    async (restarts) => {
      const watch = await watching(({ history }) =>
        history.at(-1).role === "user" ? { calls: [...SEARCH.calls, ...SEND.calls] } : { text: "Done.\n" },
      );
      let history = [];
      for (let turn = 0; turn < 2; turn++) {
        history = trim((await steps(watch, 2, [...history, user("Remind Ada.")])).next);
        if (restarts) await watch.restart();
      }
      expect([watch.upstream.requests.length, watch.runs().flatMap(verdictsOf)]).toEqual([4, []]);
    },
  );
});

it("lets a model give one answer to many different pictures", async () => {
  const watch = await watching(() => ({ text: "No." }));
  let next = [];
  for (let n = 0; n < 8; n++)
    ({ next } = await step(watch, [...next, user([{ type: "text", text: "Is it cracked?" }, picture(n)])]));
  expect(watch.runs().map(verdictsOf)).toEqual([[]]);
});

it.each([
  ["alone", (n) => [picture(n)]],
  ["with a caption", (n) => [{ type: "text", text: "Here is the page that you asked for." }, picture(n)]],
])("lets a tool give many different pictures, %s", async (_, resultAt) => {
  const watch = await watching(obeying(({ results }) => calling("view_page", { page: results.length })));
  let next = TASK;
  for (let n = 0; n < 12; n++) ({ next } = await step(watch, next, { result: resultAt(n) }));
  expect(watch.runs().map(verdictsOf)).toEqual([[]]);
});

it("follows a long run of parallel calls through a sliding window, whatever order the results take", async () => {
  let page = 0;
  const watch = await watching(() => ({
    calls: [1, 2, 3].map(() => ({ tool: "get_page", args: { page: page++ } })),
  }));
  let next = TASK;
  for (let n = 0; n < 60; n++) {
    ({ next } = await step(watch, next));
    const results = next.splice(-3).map((one, at) => ({ ...one, content: wordsFor(3 * n + at) }));
    next = [...TASK, ...[...next.slice(1), ...results.toReversed()].slice(-12)];
  }
  const [run, ...others] = watch.runs();
  expect([others, verdictsOf(run)]).toEqual([[], []]);
  expect(
    eventsOf(run.events, "tool-returned").filter(({ call, text }) => text !== wordsFor(call - 1)),
  ).toEqual([]);
});

it("still stops a loop behind a sliding window", async () => {
  const watch = await watching(obeying(() => SEARCH));
  let last = await step(watch, TASK);
  for (let n = 0; n < 10 && last.message.tool_calls; n++)
    last = await step(watch, [...TASK, ...last.next.slice(-2)]);
  expect(last.message.content).toBe("What I have so far.");
});

it.each(["enforce", "observe"])(
  "never stops a repeated read whose result keeps changing: %s",
  async (mode) => {
    const watch = await watching(
      obeying(() => SEARCH),
      { mode },
    );
    let next = TASK;
    for (const word of WORDS)
      ({ next } = await step(watch, next, { result: `The latest entry is about ${word}.` }));

    const [run] = watch.runs();
    expect(verdictsOf(run).filter((one) => !one.includes("refuse"))).toEqual([]);
    expect(replayedVerdictsOf(run, watch.policy)).toEqual(verdictsOf(run));
    await steps(watch, 4, next, { result: "The latest entry is about jackets." });
    expect(verdictsOf(watch.runs()[0]).at(-1)).toBe("duplicate stop 14");
  },
);

it.each([false, true])(
  "counts a repeated read only once its reply is delivered, with restarts: %s",
  async (restarts) => {
    const watch = await watching(obeying(() => SEARCH));
    const { next } = await step(watch, TASK);
    let last;
    for (let tries = 0; tries < 8; tries++) {
      if (restarts) await watch.restart();
      last = await step(watch, next);
      expect(last.message.tool_calls).toHaveLength(1);
    }
    expect((await step(watch, last.next)).message.content).toBe("What I have so far.");

    const [run, ...others] = watch.runs();
    expect([others, run.events.at(-1).evidence.calls]).toEqual([[], [1, 9, 10]]);
    expect(replayedVerdictsOf(run, watch.policy)).toEqual(verdictsOf(run));
  },
);

it("does not count a withheld send against the retry of a request that then failed", async () => {
  const turns = [SEND, SEND, { status: 500 }, SEND, { text: "Sent once." }];
  const watch = await watching(() => turns.shift(), { policy: { retries: false } });
  const { next } = await step(watch, TASK);
  expect((await step(watch, next)).response.status).toBe(500);
  await step(watch, next);
  expect(watch.runs().map(verdictsOf)).toEqual([["sendOnce refuse 2", "sendOnce refuse 3"]]);
});

it.each([false, true])("waits out a rate limit on a call of its own, streamed: %s", async (stream) => {
  const limited = { status: 429, headers: { "retry-after": "0.01" } };
  const turns = [SEND, SEND, limited, limited, { text: "Sent once." }];
  const watch = await watching(() => turns.shift());
  const tools = { send_email: vi.fn(() => "Sent.") };
  const ask = AGENTS["Chat Completions"](watch.url, { stream, tools });
  expect([await ask("Tell Ada."), tools.send_email.mock.calls.length]).toEqual(["Sent once.", 1]);
});

it("lets an agent without the looping tool take over from one that was stopped", async () => {
  const watch = await watching(
    obeying(({ body }) => (body.tools ? SEARCH : { text: "In short: ask billing." })),
  );
  const { next } = await steps(watch, 3, TASK);
  const withSearch = [{ role: "system", content: "You review." }, ...next];
  expect((await step(watch, withSearch)).response.status).toBe(400);
  expect((await step(watch, next, { tools: undefined })).message?.content).toBe("In short: ask billing.");
});
