import { describe, expect, it } from "vitest";
import { reportOn } from "../../analysis/report.ts";
import { eventsOf } from "../../run/events.ts";
import { ask, join, OBSERVED_RUN, reply, request, result, runOf } from "../../run/testing/events.ts";
import { knownTotalsOf } from "../../run/totals.ts";
import { looping, SEARCH, trajectory } from "../import/testing/files.ts";
import {
  exported,
  exportedFile,
  imported,
  LOOPS_ONLY,
  readAsOthers,
  readBack,
  simulate,
} from "./testing/runs.ts";

const LOOPING = await imported(looping("a", { extra: { success: false } }));
const DELEGATING = await imported(
  trajectory("main", [SEARCH], {
    subagent_trajectories: [trajectory("x", [SEARCH]), trajectory("y", [SEARCH])],
  }),
);

const atifOf = (run) => JSON.parse(exported("atif", [run]));
const spansOf = (...runs) => JSON.parse(exported("otlp", runs)).resourceSpans[0].scopeSpans[0].spans;
const plain = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

describe.each(["atif", "otlp"])("%s", (format) => {
  it.each(["handoff-bounce", "endless-research", "outage", "parallel-burst", "lost-reply"])(
    "keeps every event of %s",
    async (id) => {
      const run = await simulate(id);
      const [again] = await readBack(exported(format, [run]));
      expect(again.events).toEqual(run.events.map((event) => ({ ...event, shortened: undefined })));
    },
  );

  it.each([
    ["an observed run", OBSERVED_RUN],
    [
      "calls out of order, and one with no result",
      runOf(request, reply("Paris", "Oslo", "Lima"), ask(1, "Lima"), ask(2, "Paris"), result(2, "Rain.")),
    ],
    [
      "a result after the next request",
      runOf(request, reply(), join(1, "Paris"), request, result(1, "Rain."), reply()),
    ],
    [
      "a call that the user approved",
      runOf(
        request,
        reply("Paris"),
        { type: "user-said", text: "Go ahead.", injected: false },
        ask(1, "Paris"),
        result(1, "Rain."),
      ),
    ],
  ])("keeps every event of %s", async (_, run) => {
    expect((await readBack(exported(format, [run])))[0].events).toEqual(run.events);
  });

  it("holds the calls, figures and sub-agents in the format's own fields", async () => {
    for (const run of [LOOPING, DELEGATING, await simulate("fix-the-tests")]) {
      const again = await readAsOthers(exported(format, [run]));
      const lanes = ({ events }) => new Set(events.map(({ lane }) => lane)).size;
      expect(again.events[0].tools).toEqual([]);
      expect([knownTotalsOf(again), lanes(again)]).toEqual([knownTotalsOf(run), lanes(run)]);
      expect(reportOn(again, LOOPS_ONLY).refused).toEqual(reportOn(run, LOOPS_ONLY).refused);
    }
  });

  it("still reads where another tool has damaged its outlines", async () => {
    const [again] = await readBack(exported(format, [LOOPING]).replaceAll("atMs", "lost"));
    expect(knownTotalsOf(again)).toEqual(knownTotalsOf(LOOPING));
  });

  it("keeps two runs with one id apart", async () => {
    expect(await readBack(exported(format, [LOOPING, LOOPING]))).toHaveLength(2);
  });

  it("writes no half of a character", async () => {
    const run = await imported(trajectory("a", [["read", {}, "cut \ud83d"]]));
    expect(exported(format, [run])).not.toMatch(/[^\\]\\ud83d/);
  });
});

describe("ATIF", () => {
  it("is a document for one run, and JSON Lines for several", () => {
    const [one, two] = [[LOOPING], [LOOPING, LOOPING]].map((runs) => exportedFile("atif", runs));
    expect([one.extension, two.extension, two.text.trim().split("\n").length]).toEqual(["json", "jsonl", 2]);
  });

  it("renumbers call ids that repeat", () => {
    const ids = atifOf(LOOPING).steps.flatMap(({ tool_calls = [] }) =>
      tool_calls.map((call) => call.tool_call_id),
    );
    expect(ids).toEqual(["c", "call_2", "call_3", "call_4", "call_5"]);
  });

  it("has replayed verdicts for an imported run, and recorded ones whatever the policy for any other", async () => {
    expect(atifOf(LOOPING).extra.verdicts.at(-1)).toMatchObject({
      guard: "duplicate",
      action: "stop",
      isReplayed: true,
    });
    const { verdicts } = atifOf(
      await simulate("stuck-repeat", { extends: "unguarded", steps: { max: 9 } }),
    ).extra;
    expect(verdicts).toMatchObject([{ guard: "steps", isReplayed: false }]);
  });

  it("is read as it now stands once a step is taken out", async () => {
    const { steps, ...root } = atifOf(LOOPING);
    const edited = await imported({ ...root, steps: steps.slice(0, -1) });
    expect(eventsOf(edited.events, "tool-requested")).toHaveLength(4);
  });
});

describe("OTLP", () => {
  it("puts each span inside its parent, in order, and says where the times are made up", () => {
    const [root, ...others] = spansOf(LOOPING);
    const starts = others.map((span) => BigInt(span.startTimeUnixNano));
    expect(plain(root)["loopscope.times_are_made_up"]).toBe(true);
    expect(starts.every((start, place) => start > (starts[place - 1] ?? 0n))).toBe(true);
    expect(BigInt(root.endTimeUnixNano)).toBeGreaterThan(starts.at(-1));
    expect(new Set(others.map((span) => span.parentSpanId))).toEqual(new Set([root.spanId]));
  });

  it("gives overlapping calls their own durations", () => {
    const run = runOf(
      request,
      reply(),
      join(1, "Paris"),
      join(2, "Oslo"),
      result(1, "Rain."),
      result(2, "Snow."),
    );
    const nanos = spansOf(run)
      .slice(2)
      .map((span) => BigInt(span.endTimeUnixNano) - BigInt(span.startTimeUnixNano));
    expect(nanos.map(Number)).toEqual([2e9, 2e9]);
  });

  it("gives verdicts as events, and marks a refused call as an error", async () => {
    const spans = spansOf(await simulate("stuck-repeat"));
    const verdicts = spans[0].events.filter(({ name }) => name === "loopscope.verdict").map(plain);
    expect(verdicts.at(-1)).toMatchObject({ "loopscope.reason": "no_progress", "loopscope.replayed": false });
    expect(spans.filter(({ status }) => status?.code === 2).map((span) => plain(span)["error.type"])).toEqual(
      ["refused", "refused"],
    );
  });
});

it.each(["atif", "otlp"])("keeps scores in %s", async (format) => {
  const scores = { judge: 0.25, "exact match": 0 };
  const run = await imported(looping("a", { extra: { scores } }));
  expect((await readBack(exported(format, [run])))[0].source.scores).toEqual(scores);
});
