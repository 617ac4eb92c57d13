import fc from "fast-check";
import { expect, it } from "vitest";
import { call, failedCall, page, times } from "../../engine/testing/made-up-runs.ts";
import { summariseLoops } from "./group.ts";
import { analyse } from "./testing/runs.ts";
import { summaryHeadline, summarySentences } from "./words.ts";

const IDS = fc.sample(
  fc.oneof(
    fc.uuid(),
    fc.nat(99_999).map(String),
    fc.stringMatching(/^inv_[A-Za-z0-9]{10}$/),
    fc.stringMatching(/^[A-Z]{3}-[0-9]{3}$/),
    fc.stringMatching(/^[a-f0-9]{12}$/),
  ),
  { seed: 16, numRuns: 400 },
);

const refusals = (count, id = String) =>
  times(count, (n) =>
    failedCall(
      "get_invoice",
      { id: id(n) },
      `403: invoice ${id(n)} needs the scope billing.read (request id: ${id(n + 1)})`,
    ),
  );
const locks = (count, id) =>
  times(count, (n) =>
    failedCall(
      "get_invoice",
      { id: id(0) },
      JSON.stringify({
        error: { code: "ACCOUNT_FROZEN", message: `Account ${id(9)} is frozen` },
        trace_id: id(n),
      }),
    ),
  );
const polls = (count, id) =>
  times(count, (n) =>
    call(
      "get_export",
      { job: id(0) },
      JSON.stringify({ job: id(0), state: "queued", at: `2026-03-04T10:00:${10 + n}Z` }),
    ),
  );
const read = call("read_file", { path: "a" }, page(1));
const priced = (cost_usd) => () => ({ metrics: { prompt_tokens: 100, completion_tokens: 10, cost_usd } });

it("gives three groups for three causes under changing ids", async () => {
  const runs = await Promise.all(
    times(60, (run) => {
      const id = (n) => IDS[run * 6 + n];
      return analyse([refusals(4 + (run % 4), id), locks(5, id), polls(14, id)][run % 3], {}, `run-${run}`);
    }),
  );
  expect(summariseLoops(runs).groups).toMatchObject([
    { kind: "endless-wait", runs: 20 },
    { kind: "same-error", runs: 20, cause: expect.stringContaining("billing.read") },
    { kind: "same-error", runs: 20, cause: expect.stringContaining("is frozen") },
  ]);
  expect(structuredClone(runs)).toEqual(JSON.parse(JSON.stringify(runs)));
});

it("ranks by money before calls, unless a loop has no cost", async () => {
  const runs = [
    await analyse(polls(30, String), { metricsOf: priced(0.01) }, "many"),
    await analyse(refusals(4), { metricsOf: priced(1) }, "dear"),
  ];
  const costsIn = ({ groups }) => groups.map(({ waste }) => waste.costUsd);
  expect(costsIn(summariseLoops(runs))).toEqual([3, expect.closeTo(0.29)]);
  expect(summaryHeadline(summariseLoops(runs))).toBe("Loops cost $3.29 of $4.30, in 2 of 2 runs");

  const mixed = summariseLoops([...runs, await analyse(locks(40, String), {}, "unpriced")]);
  expect(costsIn(mixed)).toEqual([null, expect.closeTo(0.29), 3]);
  expect(summarySentences(mixed)).toContain("Some loops have no known cost. The others cost about $3.29.");
});

it("offers the strictest limit that cuts no good run, and says what it does to them", async () => {
  const stuck = await analyse(refusals(9), { success: false }, "stuck");
  const limitBeside = async (goodMoves) => {
    const { groups } = summariseLoops([stuck, await analyse(goodMoves, { success: true }, "good")]);
    return groups[0].remedies.find(({ target }) => target === "policy");
  };
  expect(await limitBeside([read])).toMatchObject({
    change: { errors: { max: 3 } },
    effect: { goodRuns: 1, goodRunsCut: 0, savedCalls: 6, savedUsd: null },
  });
  expect(await limitBeside([...locks(4, String), read])).toMatchObject({ change: { errors: { max: 5 } } });
  expect((await limitBeside([...locks(6, String), read])).detail).toContain("It cuts 1 of 1 good run.");
  expect(summariseLoops([stuck]).groups[0].remedies.at(-1).detail).toContain("harm to good runs is unknown");
});

it("counts a resumed run, and not its parent as well", async () => {
  const parent = await analyse(refusals(5));
  const summary = summariseLoops([parent, { ...parent, id: "child", resumes: parent.id }]);
  expect(summary).toMatchObject({ runs: 1, waste: { calls: 4 } });
});

it("ranks a huge loop with no price above a tiny one that has a price", async () => {
  const spending = (metrics) => ({ metricsOf: () => ({ metrics: { completion_tokens: 10, ...metrics } }) });
  const { groups, unit } = summariseLoops([
    await analyse(refusals(8), spending({ prompt_tokens: 100, cost_usd: 0.0003 }), "priced"),
    await analyse(locks(8, String), spending({ prompt_tokens: 400_000 }), "unpriced"),
  ]);
  expect([unit, groups.map(({ members }) => members[0].run.id)]).toEqual(["tokens", ["unpriced", "priced"]]);
});
