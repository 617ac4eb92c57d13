import { expect, it } from "vitest";
import { createGuard } from "../../library/guard.ts";
import { OBSERVED_RUN } from "../../run/testing/events.ts";
import { toMarkdown } from "./markdown.ts";
import { exported, LOOPS_ONLY, readBack } from "./testing/runs.ts";

it("says what would have happened in Markdown and HTML, and goes on past the stop", () => {
  for (const text of [toMarkdown(OBSERVED_RUN, { policy: LOOPS_ONLY }), exported("html", [OBSERVED_RUN])]) {
    expect(text).toMatch(
      /Would have been stopped: Step limit.*stopped at call 2.*would have been refused.*would have stopped here.*Fog\./s,
    );
    expect(text).not.toMatch(/(?<!have been )stopped by/i);
  }
});

it("shows every step of a run that the library observed, and counts it as stopped nowhere", async () => {
  const guard = createGuard({ mode: "observe", policy: { extends: "unguarded", steps: { max: 2 } } });
  for (const city of ["Paris", "Oslo", "Lima", "Pune"]) {
    guard.beforeModel();
    guard.afterModel({ usage: { inputTokens: 100, outputTokens: 10 }, costUsd: 0.01 });
    guard.afterTool(guard.beforeTool("get_weather", { city }).call, { result: `Rain in ${city}.` });
  }
  const [run] = await readBack(guard.toFile());
  expect(toMarkdown(run, { policy: LOOPS_ONLY })).toMatch(
    /Oslo.*would have stopped here: Step limit.*Lima.*Pune/s,
  );
  expect(exported("html", [run, run]).replace(/<[^>]*>|\s/g, "")).toContain("Stoppedbyaguard0");
});

it("marks the verdicts as observed in CSV, ATIF and OTLP", () => {
  const [names, cells] = exported("csv", [OBSERVED_RUN])
    .split("\n")
    .map((line) => line.split(","));
  expect(["verdicts", "guard", "refused"].map((name) => cells[names.indexOf(name)])).toEqual([
    "observed",
    "steps",
    "1",
  ]);
  const { extra } = JSON.parse(exported("atif", [OBSERVED_RUN]));
  expect([extra.stop_reason, ...extra.verdicts.map(({ isObserved }) => isObserved)]).toEqual([
    undefined,
    true,
    true,
  ]);
  expect(exported("otlp", [OBSERVED_RUN]).match(/"loopscope.observed"/g)).toHaveLength(2);
});

it("keeps the verdicts observed without content", async () => {
  const [{ events }] = await readBack(exported("loopscope", [OBSERVED_RUN], { withoutContent: true }));
  const verdicts = events.flatMap(({ verdict }) => verdict ?? []);
  expect(verdicts.map(({ isObserved, told }) => [isObserved, told])).toEqual([
    [true, undefined],
    [true, undefined],
  ]);
});

it.each([
  ["classic", "classic"],
  [{ extends: "unguarded", steps: { max: 2 } }, "custom"],
])("names the policy %j that guarded a library run", async (policy, name) => {
  const guard = createGuard({ mode: "observe", policy });
  for (let step = 0; step < 40; step += 1) {
    guard.beforeModel();
    guard.afterModel({ usage: { inputTokens: 100, outputTokens: 10 }, costUsd: 0.01 });
  }
  expect(exported("csv", await readBack(guard.toFile()))).toContain(`,${name},observed,`);
});
