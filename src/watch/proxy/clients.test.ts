import { jsonSchema, Output } from "ai";
import { describe, expect, it, vi } from "vitest";
import { eventsOf } from "../../run/events.ts";
import { totalsOf } from "../../run/totals.ts";
import { AGENTS, KEY } from "../testing/agents.ts";
import { calling, obeying } from "../testing/upstream.js";
import { replayedVerdictsOf, verdictsOf, watching } from "../testing/watching.ts";

const SEARCH = { ...calling("search", { query: "refund policy" }), thinks: true };
const SEND = {
  ...calling("send_email", { to: "ada@example.com", body: "Your refund is on its way." }),
  thinks: true,
};
const LOOKUP = { ...calling("get_order", { id: 7 }), thinks: true };
const toolsOf = () => ({
  search: vi.fn(() => "Refunds are handled by the billing team."),
  send_email: vi.fn(() => "Sent."),
  get_order: vi.fn(() => "Order 7 holds two lamps."),
});
const lastSaid = ({ history }) => history.findLast(({ role }) => role === "user").text;
const rejected = ({ upstream }) =>
  upstream.requests.filter(({ history }) => !history).map(({ sent }) => sent);

const CLIENTS = Object.keys(AGENTS).flatMap((name) => [false, true].map((stream) => ({ name, stream })));

describe.each(CLIENTS)("$name, streamed: $stream", ({ name, stream }) => {
  const agentOn = (watch, tools, more) => AGENTS[name](watch.url, { stream, tools, more });

  it("ends a loop with a partial answer, and a person's next message starts afresh", async () => {
    const watch = await watching(
      obeying((seen) => (lastSaid(seen).includes("hours") ? { text: "Nine to five." } : SEARCH)),
    );
    const tools = toolsOf();
    const ask = agentOn(watch, tools);

    expect(await ask("What is the refund policy?")).toBe("What I have so far.");
    expect(await ask("Never mind. What are your opening hours?")).toBe("Nine to five.");

    const [looped, next, ...others] = watch.runs();
    expect([others, rejected(watch), watch.problems]).toEqual([[], [], []]);
    expect(tools.search).toHaveBeenCalledTimes(2);
    expect(looped).toMatchObject({ status: "ended", title: "What is the refund policy?" });
    expect(looped.events.at(-1)).toMatchObject({
      guard: "duplicate",
      answer: { kind: "partial", text: "What I have so far." },
    });
    expect(eventsOf(looped.events, "tool-returned").map((one) => one.ranWithNote ?? one.status)).toEqual([
      "ok",
      true,
      "refused",
    ]);
    expect(replayedVerdictsOf(looped, watch.policy)).toEqual(verdictsOf(looped));
    expect(eventsOf(next.events, "user-said").map(({ text }) => text)).toEqual([
      "Never mind. What are your opening hours?",
    ]);
    expect(watch.journal.text()).not.toContain(KEY);
  });

  it("keeps its notes and its count through a restart at every step", async () => {
    const watch = await watching(obeying(() => SEARCH));
    const search = async () => (await watch.restart(), "Refunds are handled by the billing team.");

    expect(await agentOn(watch, { search })("What is the refund policy?")).toBe("What I have so far.");

    const [third, fourth] = watch.upstream.requests.slice(2).map(({ results }) => results);
    expect(third[1]).toMatch(/billing team\.\s+\[Loopscope\] This call repeats an earlier one/);
    expect(fourth.slice(0, 2)).toEqual(third);
    expect(watch.runs().map(verdictsOf)).toEqual([
      ["duplicate refuse 2", "duplicate refuse 3", "duplicate stop 3"],
    ]);
  });

  it("lets a healthy poll finish, over two turns of one run", async () => {
    const watch = await watching(({ results }) =>
      results.at(-1) === "done" ? { text: "It is done." } : calling("get_job_status", { id: 7 }),
    );
    let polls = 0;
    const ask = agentOn(watch, { get_job_status: () => (++polls < 8 ? "running" : "done") });

    expect([await ask("Wait for job 7."), await ask("Say that in French.")]).toEqual([
      "It is done.",
      "It is done.",
    ]);

    const [run, ...others] = watch.runs();
    expect([others, verdictsOf(run)]).toEqual([[], []]);
    expect(totalsOf(run.events)).toMatchObject({
      steps: 10,
      toolCalls: 8,
      inputTokens: 3000,
      outputTokens: 200,
    });
    expect(eventsOf(run.events, "user-said")).toHaveLength(2);
    expect(eventsOf(run.events, "compacted")).toEqual([]);
  });

  it("makes a repeated send once, and the task goes on", async () => {
    const watch = await watching(({ results }) => {
      if (results.some((text) => text.includes("lamps"))) return { text: "All done." };
      return results.at(-1)?.startsWith("Not sent") ? LOOKUP : SEND;
    });
    const tools = toolsOf();
    const ask = agentOn(watch, tools);

    expect([await ask("Tell Ada, then look up order 7."), await ask("Thank you!")]).toEqual([
      "All done.",
      "All done.",
    ]);

    expect([tools.send_email.mock.calls.length, tools.get_order.mock.calls.length, rejected(watch)]).toEqual([
      1,
      1,
      [],
    ]);
    expect(watch.runs().map(verdictsOf)).toEqual([["sendOnce refuse 2"]]);
    expect(replayedVerdictsOf(watch.runs()[0], watch.policy)).toEqual(["sendOnce refuse 2"]);
  });

  it("withholds one of two parallel sends, and tells the model", async () => {
    const calls = [...SEND.calls, ...SEND.calls, ...LOOKUP.calls];
    const watch = await watching(({ results }) =>
      results.length > 0 ? { text: "All done." } : { text: "On it.", calls },
    );
    const tools = toolsOf();

    expect(await agentOn(watch, tools)("Tell Ada.")).toBe("All done.");

    expect([tools.send_email.mock.calls.length, tools.get_order.mock.calls.length, rejected(watch)]).toEqual([
      1,
      1,
      [],
    ]);
    expect(watch.upstream.requests[1].results.join()).toContain("Not sent: call 1 was the same");
    expect(eventsOf(watch.runs()[0].events, "tool-returned").map(({ status }) => status)).toEqual([
      "ok",
      "refused",
      "ok",
    ]);
  });

  it("puts words in place of a blocked tool, which the next turn can follow", async () => {
    const script = (seen) => (lastSaid(seen).includes("Ada") ? SEND : { text: "Fine." });
    const watch = await watching(script, { policy: { tools: { send_email: { approval: true } } } });
    const tools = toolsOf();
    const ask = agentOn(watch, tools);

    expect(await ask("Tell Ada.")).toContain("send_email needs a person's approval");
    expect([await ask("Leave it, then."), await ask("Good night.")]).toEqual(["Fine.", "Fine."]);
    expect([tools.send_email.mock.calls, rejected(watch), watch.runs().length]).toEqual([[], [], 2]);
  });

  it("is stopped by hand with no further model call", async () => {
    const watch = await watching((seen) => (lastSaid(seen).includes("refund") ? SEARCH : { text: "Fine." }));
    const ask = agentOn(watch, { search: () => String(watch.proxy.stop(watch.runs()[0].id)) });

    expect(await ask("What is the refund policy?")).toBe(
      "Loopscope stopped this run. It was stopped by hand.",
    );
    expect(watch.upstream.requests).toHaveLength(1);
    expect(watch.runs()[0].events.at(-1)).toMatchObject({ type: "run-ended", reason: "cancelled" });
    expect([await ask("Leave it, then."), rejected(watch)]).toEqual(["Fine.", []]);
  });

  it("only records when it observes", async () => {
    const watch = await watching(({ results }) => (results.length < 6 ? SEARCH : { text: "I give up." }), {
      mode: "observe",
    });

    expect(await agentOn(watch, toolsOf())("What is the refund policy?")).toBe("I give up.");

    const [run, ...others] = watch.runs();
    expect([others, totalsOf(run.events).inputTokens]).toEqual([[], 7 * 300]);
    expect(verdictsOf(run).at(-1)).toBe("duplicate stop 3");
    expect(replayedVerdictsOf(run, watch.policy)).toEqual(verdictsOf(run));
    expect(JSON.stringify(watch.upstream.requests)).not.toContain("Loopscope");
    expect(watch.proxy.stop(run.id)).toBe(false);
  });
});

describe.each(Object.keys(AGENTS))("%s", (name) => {
  const ramble = {
    text: "I will now look into the refund policy for you. ".repeat(400),
    pieces: 400,
    thinks: true,
  };
  const script = (seen) => {
    if (lastSaid(seen).includes("best answer")) return { text: "What I have so far." };
    return lastSaid(seen).includes("refund") ? ramble : { text: "Fine." };
  };

  it.each([
    [true, /What I have so far\.$/],
    [false, /Loopscope stopped this run\. The reply repeats itself.*$/],
  ])("cuts off a stream that repeats itself, with a forced answer: %s", async (forcedAnswer, ending) => {
    const watch = await watching(script, { policy: { forcedAnswer } });
    const ask = AGENTS[name](watch.url, { stream: true, tools: toolsOf() });

    expect(await ask("What is the refund policy?")).toMatch(ending);
    expect([await ask("Leave it, then."), await ask("Good night."), rejected(watch)]).toEqual([
      "Fine.",
      "Fine.",
      [],
    ]);

    const [cut, ...others] = watch.runs();
    const [{ text, cutShort, estimated }] = eventsOf(cut.events, "model-replied");
    expect([text.length < ramble.text.length / 8, cutShort, estimated]).toEqual([true, true, true]);
    expect([cut.status, verdictsOf(cut), others.length]).toEqual(["ended", ["textLoop stop 0"], 1]);
    expect(replayedVerdictsOf(cut, watch.policy)).toEqual(verdictsOf(cut));
  });
});

describe.each(CLIENTS.filter(({ name }) => name.includes("AI SDK")))(
  "$name, streamed: $stream",
  ({ name, stream }) => {
    const schema = jsonSchema({
      type: "object",
      properties: { answer: { type: "string" } },
      required: ["answer"],
    });

    it("gives the forced answer in the client's schema", async () => {
      const watch = await watching(obeying(() => SEARCH));
      const ask = AGENTS[name](watch.url, {
        stream,
        tools: toolsOf(),
        more: { output: Output.object({ schema }) },
      });
      expect(await ask("What is the refund policy?")).toEqual({ answer: "What I have so far." });
    });
  },
);
