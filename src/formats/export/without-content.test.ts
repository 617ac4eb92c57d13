import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { isIdle } from "../../analysis/entries.ts";
import { summariseLoops } from "../../analysis/loops/group.ts";
import { loopsIn } from "../../analysis/loops/testing/runs.ts";
import { Recording } from "../../analysis/recording.ts";
import { replay } from "../../analysis/replay.ts";
import { reportOn } from "../../analysis/report.ts";
import { Timeline } from "../../analysis/timeline.ts";
import { startScenario } from "../../course/scenarios/own/own-scenario.ts";
import { PRESETS } from "../../engine/presets.ts";
import { page, times } from "../../engine/testing/made-up-runs.ts";
import { knownTotalsOf } from "../../run/totals.ts";
import { looping, trajectory } from "../import/testing/files.ts";
import { EXPORT_FORMATS } from "./formats.ts";
import { loopMapSvg } from "./loop-map-svg.ts";
import { toMarkdown } from "./markdown.ts";
import {
  exported,
  hostileTraces,
  imported,
  LOOPS_ONLY,
  readBack,
  scenarioPlans,
  simulate,
} from "./testing/runs.ts";

const BARE = { policy: LOOPS_ONLY, withoutContent: true };

const WRITERS = [
  ...Object.keys(EXPORT_FORMATS).map((format) => [
    format,
    (run, options) => exported(format, [run], options),
  ]),
  ["markdown", toMarkdown],
  ["svg", (run, options) => loopMapSvg(run, LOOPS_ONLY, options)],
];

/** Puts the secret in every place of a live run that can hold content. */
async function plantedLive(secret) {
  const run = await simulate("false-done");
  const said = (text) => `${text} ${secret}`;
  const plant = {
    "leg-started": ({ system, tools, model }) => ({
      system: said(system),
      model: { ...model, name: `/home/${secret}/small.gguf` },
      tools: tools.map((tool) => ({
        ...tool,
        description: secret,
        parameters: { title: secret },
        allowedIn: { now: [secret] },
      })),
    }),
    "user-said": ({ text }) => ({ text: said(text) }),
    "model-requested": () => ({ instruction: secret, shortened: [{ role: "user", text: secret }] }),
    "model-replied": ({ text, calls }) => ({
      text: said(text),
      native: { model: "m", parts: [{ secret }] },
      calls: [...calls, { id: secret, tool: `./${secret}`, args: secret }],
    }),
    "tool-requested": ({ args }) => ({ id: secret, args: { ...args, [secret]: secret } }),
    "tool-returned": ({ text }) => ({ text: said(text) }),
    "answer-checked": () => ({ check: { passed: false, why: secret } }),
    "guard-fired": ({ verdict }) =>
      verdict.guard === "completion" && {
        verdict: { ...verdict, told: secret, evidence: { ...verdict.evidence, sentence: secret } },
      },
    "run-ended": ({ evidence, answer }) => ({
      reason: "failed",
      guard: null,
      evidence: { ...evidence, sentence: secret },
      answer: { ...answer, text: secret },
      state: { version: 1, snapshot: { secret } },
    }),
  };
  const events = run.events.map((event) => ({ ...event, ...plant[event.type]?.(event) }));
  const place = { atMs: 0, agent: "a" };
  events.splice(
    -1,
    0,
    { ...place, type: "tool-retried", call: 1, message: secret, waitMs: 0 },
    { ...place, type: "model-failed", purpose: "step", message: secret, text: secret, charge: null },
  );
  const settings = { ...run.settings, request: secret, instructions: secret };
  return { ...run, id: "live", startedAt: null, title: secret, settings, events };
}

async function plantedImport(secret) {
  const failing = (n) => [`/srv/${secret}/run.sh`, { n }, `Error: ${secret} is locked out`];
  const calls = [
    ["search", { query: `${secret} plans` }, `All about ${secret}.`],
    ...[1, 2, 3, 4, 5].map(failing),
  ];
  const { steps, ...root } = trajectory(undefined, calls);
  const inner = trajectory("x", [["read", secret, secret]], { trajectory_id: secret });
  const record = {
    ...root,
    steps: [{ source: "user", message: secret }, ...steps.slice(1)],
    subagent_trajectories: [inner],
  };
  // Storage names an imported run by a digest of its content.
  return { ...(await imported(record, `${secret}/log.json`)), id: secret };
}

describe.each([
  ["a live run", plantedLive],
  ["an imported run", plantedImport],
])("of %s", (_, planted) => {
  it.each(WRITERS)("%s holds no secret, and is the same whatever the secret was", async (_name, write) => {
    const [one, other] = [await planted("zebra"), await planted("koala")];
    expect(write(one, { policy: LOOPS_ONLY })).toContain("zebra");
    expect(write(one, BARE)).not.toMatch(/zebra/i);
    expect(write(one, BARE)).toBe(write(other, BARE));
  });
});

it("leaves own scenarios out of a backup, and keeps its policies", () => {
  const saved = { scenarios: [startScenario()], policies: [{ name: "Mine", file: {} }] };
  expect(Object.keys(JSON.parse(exported("loopscope", [], { ...BARE, ...saved })))).toEqual([
    "format",
    "version",
    "runs",
    "policies",
  ]);
});

const callsOf = ({ events }) => new Timeline(LOOPS_ONLY).catchUp(events).calls;
const reopened = async (run) => (await readBack(exported("loopscope", [run], BARE)))[0];

it("keeps a simulated run's arcs, wasted calls, verdicts and cost when it is opened again", () =>
  fc.assert(
    fc.asyncProperty(scenarioPlans, async (plan) => {
      const shapeOf = (run) => ({
        calls: callsOf(run).map((call) => [call.echo, isIdle(call)]),
        verdicts: run.events.flatMap(({ verdict }) =>
          verdict ? [[verdict.guard, verdict.action, verdict.toolCall]] : [],
        ),
        totals: knownTotalsOf(run),
      });
      const run = await simulate(...plan);
      expect(shapeOf(await reopened(run))).toEqual(shapeOf(run));
    }),
    { seed: 6, numRuns: 60 },
  ));

it("keeps the arcs of runs with hostile text", () =>
  fc.assert(
    fc.asyncProperty(hostileTraces, async (trace) => {
      const arcsOf = (run) => callsOf(run).map(({ echo }) => echo);
      const run = await imported(trace);
      expect(arcsOf(await reopened(run))).toEqual(arcsOf(run));
    }),
    { seed: 6, numRuns: 60 },
  ));

it("replays to the verdicts of the whole run, under any preset", () =>
  fc.assert(
    fc.asyncProperty(scenarioPlans, fc.constantFrom(...Object.values(PRESETS)), async (plan, policy) => {
      const verdictsOf = ({ events }) =>
        replay(Recording.of(events, policy), { ...policy, permissions: false }).verdicts.map(
          ({ guard, action, index }) => [guard, action, index],
        );
      const run = await simulate(...plan);
      expect(verdictsOf(await reopened(run))).toEqual(verdictsOf(run));
    }),
    { seed: 12, numRuns: 60 },
  ));

it("opens a file that 0.1.0 exported without content, and still finds its loop", async () => {
  const [run] = await readBack(
    readFileSync(new URL("testing/0.1.0/without-content.json", import.meta.url), "utf8"),
  );
  expect(reportOn(run, LOOPS_ONLY)).toMatchObject({
    toolCalls: 8,
    refused: [6, 7, 8],
    stop: { guard: "duplicate", toolCall: 8 },
  });
});

it("lets an imported loop be stopped at the same call", async () => {
  const run = await imported(looping("a"));
  expect(reportOn(await reopened(run), LOOPS_ONLY)).toEqual(reportOn(run, LOOPS_ONLY));
});

it("stops on cost where it did with its content, which the size of the next call is worked out from", async () => {
  const whole = await imported(
    trajectory(
      "a",
      times(6, (id) => [["read", { id }, page(id).repeat(200)]]),
    ),
  );
  const [bare] = await readBack(exported("loopscope", [whole], BARE));
  const stopsOf = ({ events }) =>
    times(30, (n) => {
      const policy = { ...PRESETS.balanced, cost: { ...PRESETS.balanced.cost, maxUsd: (n + 1) / 100 } };
      return replay(Recording.of(events, policy), policy).stop?.toolCall;
    });
  expect(new Set(stopsOf(whole)).size).toBeGreaterThan(2);
  expect(stopsOf(bare)).toEqual(stopsOf(whole));
});

it("keeps two errors as two causes, and one error as one", async () => {
  const failing = (error, place) =>
    imported(
      trajectory(
        `run-${place}`,
        times(8, (id) => [["get_invoice", { id }, `Error: ${error}`]]),
      ),
    );
  const runs = await Promise.all(
    ["the token has expired", "the disk is full", "the token has expired"].map(failing),
  );
  const { groups } = summariseLoops((await readBack(exported("loopscope", runs, BARE))).map(loopsIn));
  expect(groups.map((group) => group.runs)).toEqual([2, 1]);

  const apart = await Promise.all(
    runs.slice(0, 2).map((run) => readBack(exported("loopscope", [run], BARE))),
  );
  expect(summariseLoops(apart.flat().map(loopsIn)).groups).toHaveLength(2);
});

it.each(WRITERS)("leaves a key that a tool printed out of %s, even with the content", async (_, write) => {
  const key = "sk-proj-a1B2c3D4e5F6g7H8";
  const run = await imported(
    trajectory(
      "a",
      times(5, () => [["login", { key }, `Error: ${key} is wrong`]]),
    ),
  );
  expect(write(run, { policy: LOOPS_ONLY })).not.toContain("sk-proj");
});
