import { expect, it } from "vitest";
import { changesOf, parsePolicy, toPolicyFile } from "../../engine/policy-file.ts";
import { PRESETS } from "../../engine/presets.ts";
import { page, times } from "../../engine/testing/made-up-runs.ts";
import { simulate } from "../../formats/export/testing/runs.ts";
import { SEARCH, trajectory } from "../../formats/import/testing/files.ts";
import { figuresOf } from "./figures.ts";
import { findingsOf } from "./findings.ts";
import { sampleOf } from "./sample.ts";
import { judgeAll } from "./score.ts";
import { recommendFor, samplesOf } from "./testing/samples.ts";

const reads = (count) => times(count, (id) => [["read", { id }, page(id)]]);
const repeats = (count) => times(count, () => [SEARCH]);
const run = (calls, success, more) => trajectory("run", calls, { extra: { success }, ...more });

const MIXED = await samplesOf([
  ...times(40, (n) => run(reads(n + 1), true)),
  ...times(5, () => run(repeats(30), false)),
]);

it("scores a policy by what it cuts and what it saves", () => {
  // Each step costs $0.0035. The limit cuts 15 successes short by 120 steps in all, and each loop loses 27.
  expect(judgeAll(MIXED, PRESETS.balanced)).toMatchObject({
    successesCut: 15,
    failuresStopped: 5,
    savedSteps: 120 + 5 * 27,
    savedUsd: expect.closeTo(255 * 0.0035, 9),
    usdPerSuccess: expect.closeTo(((970 - 255) * 0.0035) / 25, 9),
    stopsByGuard: { steps: 15, duplicate: 5 },
  });
});

it("recommends a valid policy that keeps every success, with a margin, and checks itself on half", async () => {
  const { policy, evidence } = await recommendFor(MIXED, PRESETS.balanced);
  expect(policy.steps.max).toBe(55);
  expect(judgeAll(MIXED, policy)).toMatchObject({ successesCut: 0, failuresStopped: 5 });
  expect(parsePolicy(toPolicyFile({ preset: "balanced", policy })).policy).toEqual(policy);
  expect(evidence.join(" ")).toMatch(/at most 40 steps in a turn and \$0\.19.*cut 0 of the other 20/);
});

it("gives up the share of successes that the user agrees to lose, and no more", async () => {
  expect(judgeAll(MIXED, (await recommendFor(MIXED, PRESETS.balanced, 0.1)).policy).successesCut).toBe(4);
});

it("fits the step limit to the longest turn", async () => {
  const { steps } = run(reads(6), true);
  const [sample] = await samplesOf([
    {
      ...run([], true),
      steps: [...steps, { source: "user", message: "And tomorrow?" }, ...steps.slice(1, 5)],
    },
  ]);
  expect([sample.steps, sample.needs.steps]).toEqual([10, 6]);
});

it("counts a refusal in a good run as a cut, and as no stop", async () => {
  const samples = await samplesOf([run(repeats(2), true), run(repeats(2), false)]);
  expect(judgeAll(samples, PRESETS.balanced)).toMatchObject({
    successesCut: 1,
    successesRefused: 1,
    failuresStopped: 0,
    stopped: 0,
  });
});

it("counts a good run as cut where it would meet the fuse", async () => {
  const samples = await samplesOf([run(reads(200), true), run(reads(201), true)]);
  expect(judgeAll(samples, PRESETS["loops-only"]).successesCut).toBe(1);
});

it("works without labels from the runs that no loop guard stops, and speaks of no successes", async () => {
  const samples = await samplesOf([...times(10, (n) => run(reads(n + 1))), run(repeats(90))]);
  const { policy, evidence } = await recommendFor(samples, PRESETS.balanced);
  expect(policy.steps.max).toBe(16);
  expect(evidence.join(" ")).not.toMatch(/success|cut/);
  expect(judgeAll(samples, policy)).toMatchObject({ stopped: 1, successesCut: null, usdPerSuccess: null });
});

it("leaves the policy alone where nothing succeeded", async () => {
  const { policy, evidence } = await recommendFor(await samplesOf([run(reads(3), false)]), PRESETS.balanced);
  expect(policy).toBe(PRESETS.balanced);
  expect(evidence[0]).toContain("Every run here is labelled as failed");
});

it("says what it left out where there is one run, of unknown cost", async () => {
  const samples = await samplesOf([run(reads(3), true, { agent: { model_name: "home-made" } })]);
  const { policy, headline, evidence } = await recommendFor(samples, PRESETS.balanced);
  expect(headline).toBe("7 steps");
  expect([policy.cost, judgeAll(samples, policy).savedUsd]).toEqual([PRESETS.balanced.cost, null]);
  expect(evidence.join(" ")).toMatch(/rests on 1 run.*cost budget is not fitted/);
});

it("finds that a step limit bites, and that a budget is out of reach", () => {
  const findings = findingsOf({
    samples: MIXED,
    policy: PRESETS.balanced,
    score: judgeAll(MIXED, PRESETS.balanced),
  });
  expect(findings.map(({ headline }) => headline)).toEqual([
    "33% of the runs end on the step limit.",
    "No run comes near the cost budget.",
  ]);
});

it("recommends the same, whatever order the runs come in", async () => {
  const samples = await samplesOf([2, 30, 3, 40, 4, 50, 5, 60].map((count) => run(reads(count), true)));
  const sorted = samples.toSorted((a, b) => a.steps - b.steps);
  expect(await recommendFor(sorted, PRESETS.balanced)).toEqual(await recommendFor(samples, PRESETS.balanced));
});

it("counts what the loop guards still cut towards the loss, and says so", async () => {
  const samples = await samplesOf([
    ...times(99, (n) => run(reads(5 + (n % 40)), true)),
    run(repeats(4), true),
  ]);
  const { policy, evidence } = await recommendFor(samples, PRESETS.balanced, 0.02);
  expect(judgeAll(samples, policy).successesCut).toBeLessThanOrEqual(2);
  expect(evidence).toContain("The loop guards still cut 1 of the 100 successes.");
});

const recommendOn = async (records, base = PRESETS.balanced) => recommendFor(await samplesOf(records), base);
const again = (count, call) => times(count, () => [call]);

it.each([
  ["a poll for a read that they repeat", again(8, ["get_report", { id: 7 }, "Nothing."]), { kind: "poll" }],
  [
    "an exemption where a poll's patience is too short",
    again(40, ["get_report", { id: 7 }, "Nothing."]),
    { kind: "poll", exempt: true },
  ],
  ["an exemption for a write", again(6, ["set_volume", { by: 1 }, "Done."]), { exempt: true }],
  [
    "a poll for a search that they reword",
    ["café opening hours today", "today café opening hours please", "the café opening hours today now"].map(
      (query) => ["search", { query }, page(1)],
    ),
    { kind: "poll" },
  ],
])("gives good runs %s, and loosens no guard", async (_, calls, rule) => {
  const { policy, score, changes } = await recommendOn(times(6, () => run(calls, true)));
  expect(policy.tools).toEqual({ [calls[0][0]]: rule });
  expect(score.successesCut).toBe(0);
  const loopGuards = ["duplicate", "similar", "cycle", "errors", "stall", "sendOnce"];
  expect(changes.filter(({ path }) => loopGuards.includes(path[0]))).toEqual([]);
});

it("never lifts the protection of a send that good runs repeat, and says that they are still cut", async () => {
  const calls = again(2, ["send_message", { to: "a" }, "Sent."]);
  const { policy, score, evidence } = await recommendOn(times(6, () => run(calls, true)));
  expect([policy.tools, Boolean(policy.sendOnce), score.successesCut]).toEqual([{}, true, 6]);
  expect(evidence.join(" ")).toContain("send the same thing twice with send_message");
});

it("gives a saving in steps where the run that it stops has no price", async () => {
  const unpriced = run(repeats(30), false, { agent: { name: "helper", model_name: "home-made" } });
  const score = judgeAll(await samplesOf([run(reads(2), true), unpriced]), PRESETS.balanced);
  expect(figuresOf(score).find(({ title }) => title === "Saved").value).toBe("27 steps");
});

it("loosens a guard where exempting the tool would let failed runs go", async () => {
  const write = ["set_volume", { by: 1 }, "Done."];
  const base = { ...PRESETS.balanced, duplicate: false, cycle: false };
  const { policy, score, evidence } = await recommendOn(
    [...times(6, () => run(again(6, write), true)), run(again(8, write), false)],
    base,
  );
  expect([policy.tools, policy.stall.max]).toEqual([{}, 6]);
  expect(score).toMatchObject({ successesCut: 0, failuresStopped: 1 });
  expect(evidence.join(" ")).toContain('loosens "No new evidence"');
});

it("counts a refusal in the half that it was not fitted to", async () => {
  const repeatsOwnTool = (n) => run([...reads(n), ...again(2, [`find_${n}`, {}, "Nothing."])], true);
  expect((await recommendOn(times(4, repeatsOwnTool))).evidence.join(" ")).toContain("cut 2 of the other 2");
});

it("switches off reflection that the runs never made, says why, and lists every change", async () => {
  const { policy, changes, evidence } = await recommendFor(MIXED, PRESETS.balanced);
  expect(policy.reflection).toBe(false);
  expect(evidence.join(" ")).toContain("switches reflection off");
  expect(changes.map(({ path }) => path.join(".")).toSorted()).toEqual(
    Object.keys(changesOf({ preset: "balanced", policy })).toSorted(),
  );
  expect((await recommendFor(MIXED, policy)).changes).toEqual([]);
});

it("keeps reflection that the runs made", async () => {
  const samples = [sampleOf(await simulate("good-research"), PRESETS.balanced)];
  expect((await recommendFor(samples, PRESETS.balanced)).policy.reflection).toEqual(
    PRESETS.balanced.reflection,
  );
});

it("counts a reply that would be cut off, and makes room for it", async () => {
  const record = run(reads(2), true);
  record.steps[1].metrics.completion_tokens = 3000;
  const samples = await samplesOf([record]);
  expect(judgeAll(samples, PRESETS.balanced).successesCut).toBe(1);
  const { policy, score } = await recommendFor(samples, PRESETS.balanced);
  expect([policy.maxOutputTokens > 3000, score.successesCut]).toEqual([true, 0]);
});
