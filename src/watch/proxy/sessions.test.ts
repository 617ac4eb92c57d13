import { expect, it } from "vitest";
import { Timeline } from "../../analysis/timeline.ts";
import { step, steps, user } from "../testing/requests.ts";
import { calling, obeying } from "../testing/upstream.js";
import { replayedVerdictsOf, verdictsOf, watching } from "../testing/watching.ts";

const as = (agent) => ({
  headers: { "x-claude-code-session-id": "s1", ...(agent && { "x-claude-code-agent-id": agent }) },
});
const TASK = [user("<system-reminder>Today is Monday.</system-reminder>\nMend the tide table.")];
const SEARCH = calling("search", { query: "tides" });
const paging = ({ body, results }) =>
  body.tools ? calling("get_page", { page: results.length }) : { text: "A title" };

it.each([false, true])(
  "keeps a session with its sub-agents and side requests as one run, with restarts: %s",
  async (restarts) => {
    const watch = await watching(paging);
    await step(watch, [user("Give this a title.")], { ...as(), tools: undefined });
    let { next } = await step(watch, TASK, as());
    if (restarts) await watch.restart();
    const helpers = await Promise.all(
      ["a", "b"].map((agent) => steps(watch, 2, [user(`Look at ${agent}.`)], as(agent))),
    );
    if (restarts) await watch.restart();
    await step(watch, helpers[0].next, as("a"));
    ({ next } = await step(watch, next, as()));

    const [run, ...others] = watch.runs();
    const { calls, modelCalls, turns } = Timeline.of(run);
    expect([others, run.title, turns.length]).toEqual([[], "Mend the tide table.", 1]);
    expect(calls.map(({ request }) => request.call)).toEqual([1, 2, 3, 4, 5, 6, 7]);
    expect(calls.every(({ request, step: asker }) => asker.request.lane === request.lane)).toBe(true);
    expect([
      modelCalls.filter(({ outcome }) => outcome).length,
      new Set(modelCalls.map(({ request }) => request.lane)).size,
    ]).toEqual([8, 4]);
  },
);

it("keeps the main agent in its lane once its history is replaced, or the person goes back in it", async () => {
  const watch = await watching(paging);
  await steps(watch, 2, TASK, as());
  await step(watch, [user("So far, two pages were read.")], as());
  await step(watch, TASK, as());
  expect(watch.runs().map(({ events }) => events.filter(({ lane }) => lane))).toEqual([[]]);
});

it("stops a sub-agent's loop with an answer, and lets its parent go on", async () => {
  const watch = await watching(obeying((seen) => (seen.history[0].text === "Look." ? SEARCH : paging(seen))));
  const { next } = await step(watch, TASK, as());
  expect((await steps(watch, 3, [user("Look.")], as("a"))).message.content).toBe("What I have so far.");
  expect((await step(watch, next, as())).message.tool_calls).toHaveLength(1);

  const [run] = watch.runs();
  expect([run.status, verdictsOf(run).at(-1)]).toEqual(["open", "duplicate stop 4"]);
  expect(replayedVerdictsOf(run, watch.policy)).toEqual(verdictsOf(run));
});

it("stops the sub-agents of a run that is stopped by hand", async () => {
  const watch = await watching(paging);
  await step(watch, TASK, as());
  const { next } = await step(watch, [user("Look.")], as("a"));
  watch.proxy.stop(watch.runs()[0].id);
  expect((await step(watch, next, as("a"))).message.content).toContain("stopped by hand");
  expect([watch.upstream.requests.length, watch.runs().map(({ events }) => events.at(-1).type)]).toEqual([
    2,
    ["run-ended"],
  ]);
});

it("never gives a coding agent an error for a stop, and goes on each time that the person insists", async () => {
  const watch = await watching(obeying(() => SEARCH));
  let { next } = await steps(watch, 3, TASK, as());
  for (let lap = 0; lap < 2; lap++) {
    for (let n = 0; n < 4; n++) {
      const told = await step(watch, [...next, user("continue")], as());
      expect(told.message.content).toContain('say "continue anyway"');
      ({ next } = told);
    }
    const lifted = await step(watch, [...next, user("Continue anyway")], as());
    expect(lifted.message.tool_calls).toHaveLength(1);
    ({ next } = await steps(watch, 2, lifted.next, as()));
  }
});

it("asks without tools where the server ignores tool_choice", async () => {
  const watch = await watching(({ body }) => (body.tools ? SEARCH : { text: "No tides." }));
  expect((await steps(watch, 3, TASK)).message.content).toBe("No tides.");
});
