import { expect, it, vi } from "vitest";
import { eventsOf } from "../../run/events.ts";
import { totalsOf } from "../../run/totals.ts";
import { AGENTS } from "../testing/agents.ts";
import { CHAT_PATH, chatBody, step, steps, user } from "../testing/requests.ts";
import { calling, obeying } from "../testing/upstream.js";
import { replayedVerdictsOf, verdictsOf, watching } from "../testing/watching.ts";

const TASK = [user("What is the refund policy?")];
const SEARCH = calling("search", { query: "refund policy" });
const SEND = calling("send_email", { to: "ada@example.com", body: "Your refund is on its way." });
const LOOP = ["duplicate refuse 2", "duplicate refuse 3", "duplicate stop 3"];
const stepsOf = (watch) => watch.runs().map(({ events }) => totalsOf(events).steps);
const typesOf = ({ events }) => events.map(({ type }) => type);

it.each([
  ["ids of their own", {}, 400],
  ["the same ids, with room for few runs in memory", { id: "call_0" }, 20],
])(
  "gives 200 agents with one opening 200 runs, where their calls have %s",
  { timeout: 60_000 },
  async (_, id, idleRuns) => {
    const script = ({ results }) =>
      results.length < 2
        ? { calls: [{ tool: "get_page", args: { page: results.length }, ...id }] }
        : { text: "Done." };
    const watch = await watching(script, { limits: { idleRuns } });

    await Promise.all(Array.from({ length: 200 }, (_, n) => steps(watch, 3, TASK, { result: `Agent ${n}` })));

    const results = watch.runs().map(({ events }) =>
      eventsOf(events, "tool-returned")
        .map(({ text }) => text)
        .join(),
    );
    expect(results.toSorted()).toEqual(
      Array.from({ length: 200 }, (_, n) => `Agent ${n},Agent ${n}`).toSorted(),
    );
    expect(new Set(stepsOf(watch))).toEqual(new Set([3]));
  },
);

it("reads a run back only once it has left memory", async () => {
  const reads = async (idleRuns) => {
    const watch = await watching(
      obeying(() => SEARCH),
      { limits: { idleRuns } },
    );
    await steps(watch, 3, TASK);
    expect(watch.runs().map(verdictsOf)).toEqual([LOOP]);
    return watch.journal.reads;
  };
  expect([await reads(1), await reads(0)]).toEqual([0, 2]);
});

it("takes a request that follows an error as a retry", async () => {
  const turns = [{ status: 500 }, { status: 429 }, SEARCH, { status: 500 }, { text: "Five days." }];
  const watch = await watching(() => turns.shift());
  await step(watch, TASK);
  await step(watch, TASK);
  const { next } = await step(watch, TASK);
  await step(watch, next);
  await step(watch, next);

  const [{ events }, ...others] = watch.runs();
  expect(eventsOf(events, "model-requested").map(({ retry }) => retry)).toEqual([0, 1, 2, 0, 1]);
  expect([others, eventsOf(events, "user-said").length, totalsOf(events).inputTokens]).toEqual([[], 1, 600]);
});

it("counts a send only once its reply has been delivered", async () => {
  const watch = await watching(({ results }) =>
    results.length === 0 ? SEARCH : results.at(-1).startsWith("Not sent") ? { text: "Sent once." } : SEND,
  );
  const { next } = await step(watch, TASK);
  await step(watch, next);
  await watch.restart();

  const retried = await step(watch, next);
  expect(retried.message.tool_calls[0].function.name).toBe("send_email");
  expect((await step(watch, retried.next)).message.content).toBe("Sent once.");
  expect(watch.runs().map(verdictsOf)).toEqual([["sendOnce refuse 4"]]);
});

it("ends the upstream's call when the client gives up, and delivers the send to its retry", async () => {
  const turns = [SEARCH, () => {}, SEND];
  const watch = await watching(() => turns.shift());
  const { next } = await step(watch, TASK);
  const timeout = new AbortController();
  const hung = watch.post(CHAT_PATH, chatBody(next), { signal: timeout.signal }).catch(() => {});
  await vi.waitFor(() => expect(turns).toHaveLength(1));
  timeout.abort();
  await hung;

  expect((await step(watch, next)).message.tool_calls).toHaveLength(1);
  expect(watch.upstream.requests[1].isClosed).toBe(true);
  expect(watch.runs().map(({ events }) => eventsOf(events, "model-failed")[0].message)).toEqual([
    "The client hung up.",
  ]);
});

it("goes on with a run that was killed during a call, with the same note", async () => {
  const turns = [SEARCH, SEARCH, () => {}, { text: "Five days." }];
  const watch = await watching(() => turns.shift());
  const { next } = await steps(watch, 2, TASK);
  step(watch, next).catch(() => {});
  await vi.waitFor(() => expect(turns).toHaveLength(1));
  watch.kill();
  await step(watch, next);

  const [killed, retried] = watch.upstream.requests.slice(2).map(({ raw }) => raw);
  expect([retried, stepsOf(watch)]).toEqual([killed, [3]]);
  expect(retried).toContain("[Loopscope]");
  expect(eventsOf(watch.runs()[0].events, "model-failed")).toHaveLength(1);
});

it("takes an opening that has had its reply for another agent's, even where it is marked as a retry", async () => {
  const watch = await watching(() => SEND);
  await step(watch, TASK);
  const { message } = await step(watch, TASK, { headers: { "x-stainless-retry-count": "1" } });
  expect([stepsOf(watch), message.tool_calls.length]).toEqual([[1, 1], 1]);
});

it.each([2, 30])("keeps apart %i agents with one opening that each get a 429 and retry", async (count) => {
  const watch = await watching(({ headers, results }) => {
    if (results.length === 0 && headers["x-stainless-retry-count"] === "0")
      return { status: 429, headers: { "retry-after-ms": "30" } };
    return results.length < 2 ? SEND : { text: "Done." };
  });
  const sendsOfAnAgent = async () => {
    let sends = 0;
    const tools = { send_email: () => `Sent ${(sends += 1)}.` };
    return [await AGENTS["Chat Completions"](watch.url, { tools })("Tell Ada."), sends];
  };
  const outcomes = await Promise.all(Array.from({ length: count }, sendsOfAnAgent));
  expect(outcomes).toEqual(Array.from({ length: count }, () => ["Done.", 1]));
  expect(watch.runs().map(verdictsOf)).toEqual(Array.from({ length: count }, () => ["sendOnce refuse 2"]));
});

it("never stops samples that are drawn from one history", async () => {
  const watch = await watching(({ results }) => (results.length > 0 ? { text: "Five days." } : SEARCH));
  const { next } = await step(watch, TASK);
  for (let n = 0; n < 8; n++) expect((await step(watch, next)).message.content).toBe("Five days.");
  expect(watch.runs().flatMap(verdictsOf)).toEqual([]);
});

it.each([
  ["in memory", false, undefined],
  ["after a restart", true, undefined],
  ["under a name", false, { "x-loopscope-run": "nightly" }],
])("follows a run through a summary, %s", async (_, restarts, headers) => {
  const watch = await watching(({ body, results }) =>
    body.tools ? calling("get_page", { after: results.at(-1) }) : { text: "It read." },
  );
  const { next } = await steps(watch, 3, TASK, { headers });
  await step(watch, [user("Summarise this.")], { tools: undefined, headers });
  if (restarts) await watch.restart();
  await step(watch, [user("Here is a summary of the conversation to date: It read."), ...next.slice(-2)], {
    headers,
  });

  expect(stepsOf(watch)).toEqual([4, 1]);
  expect(typesOf(watch.runs()[0]).filter((type) => type === "compacted")).toHaveLength(1);
});

it("follows a session's thread through a summary that replaces its whole history", async () => {
  const watch = await watching(() => SEARCH);
  const inSession = (id, more) => ({ headers: { "x-claude-code-session-id": id, ...more } });
  const summary = [user("This session is being continued from a previous conversation. It searched.")];
  const { next } = await step(watch, TASK, inSession("a"));
  await step(
    watch,
    [...next, user("Summarise.")],
    inSession("a", { "x-claude-code-request-class": "compaction" }),
  );
  await step(watch, summary, inSession("b"));
  await step(watch, summary, inSession("a"));
  expect(stepsOf(watch)).toEqual([3, 1]);
});

it("puts requests under one name in one run, in which a task that is run again may send again", async () => {
  const watch = await watching(({ results }) => (results.length > 0 ? { text: "Done." } : SEND));
  const named = { headers: { "x-loopscope-run": "../nightly" } };
  await steps(watch, 2, TASK, named);
  await watch.restart();
  const again = await step(watch, TASK, named);

  expect([stepsOf(watch), again.message.tool_calls.length]).toEqual([[3], 1]);
  expect(watch.runs()[0]).toMatchObject({ id: expect.stringMatching(/^[\w-]+$/), title: "../nightly" });
});

it("starts a run in the middle of a history, and judges none of what it never saw", async () => {
  const before = await watching(() => SEARCH, { mode: "observe" });
  const watch = await watching(() => SEARCH);
  await step(watch, (await steps(before, 5, TASK)).next);
  expect(typesOf(watch.runs()[0])).toEqual([
    "leg-started",
    "user-said",
    "model-requested",
    "model-replied",
    "tool-requested",
  ]);
});

it.each(["x-claude-code-session-id", "session-id", "x-parent-session-id"])(
  "holds the threads of one %s to one budget",
  async (header) => {
    const policy = { tokens: { max: 1000, check: "after", per: "run" }, forcedAnswer: false };
    const watch = await watching(() => ({ text: "Done.", usage: { input: 500, output: 10 } }), { policy });
    const ask = (task, session) =>
      step(watch, [user(task)], { headers: { [header]: session, "thread-id": task } });
    await ask("One", "a");
    await ask("Two", "a");
    await watch.restart();

    expect((await ask("Three", "a")).message.content).toContain("the session had used 1.02k tokens");
    expect((await ask("Three", "b")).message.content).toBe("Done.");
    expect(replayedVerdictsOf(watch.runs()[0], watch.policy)).toEqual(["tokens stop 0"]);
  },
);
