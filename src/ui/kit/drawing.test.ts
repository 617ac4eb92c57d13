/** The app and the exports must show the same charts: every shape and every key, in the same order. */
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, it, vi } from "vitest";
import { sampleOf } from "../../analysis/tune/sample.ts";
import { cutOf, scoreOf } from "../../analysis/tune/score.ts";
import { choosePreset } from "../../engine/presets.ts";
import { toComparisonReport } from "../../formats/export/comparison-report.ts";
import { judgeRun } from "../../formats/export/judged-run.ts";
import { exported, imported, LOOPS_ONLY, simulate } from "../../formats/export/testing/runs.ts";
import { toTuneReport } from "../../formats/export/tune-report.ts";
import { looping } from "../../formats/import/testing/files.ts";
import { CostCurves } from "../compare/CostCurves.tsx";
import { LoopMapCard } from "../timeline/LoopMapCard.tsx";
import { show } from "../timeline/shown-run.ts";
import { Scatter } from "../tune/Scatter.tsx";

// Nothing is laid out here, so the app is given the width of a report.
vi.mock("./use-width.ts", () => ({ useWidth: () => [null, 900] }));

const stopped = await simulate("stuck-repeat", { extends: "balanced" });
const polling = await simulate("slow-job", { extends: "balanced" });
const foreign = await imported(looping("a"));

const firstChart = (markup) => markup.match(/<svg [^>]*role="img".*?<\/svg>/s)[0];
const textOf = (markup) => markup.replace(/<[^>]*>/g, "");

function shapesIn(markup) {
  return [...markup.replaceAll("--color-", "--").match(/<(path|rect|text) .*?<\/\1>/gs)];
}

function appChart(component, props) {
  const markup = renderToStaticMarkup(createElement(component, props));
  // An unpainted area takes the pointer's events, which a report has no use for.
  const painted = firstChart(markup).replace(/<rect [^>]*data-pointing.*?<\/rect>/, "");
  return { shapes: shapesIn(painted), keys: markup.match(/<li>.*?<\/li>/g).map(textOf) };
}

function reportChart(report) {
  const [body, ...keys] = firstChart(report).split(/(?=<g )/);
  return { shapes: shapesIn(body), keys: keys.map(textOf) };
}

it.each([
  ["a stopped run", stopped],
  ["a healthy run", polling],
  ["an imported run", foreign],
])("draws one loop map of %s", (_, run) => {
  const { stop } = judgeRun(run, { policy: LOOPS_ONLY });
  const whatIfCall = stop?.isReplayed ? stop.toolCall : undefined;
  expect(appChart(LoopMapCard, { shown: show(run), whatIfCall })).toEqual(
    reportChart(exported("html", [run])),
  );
});

it("marks a stop that was only observed as one that would happen, at its call", () => {
  const { verdict, ...fired } = stopped.events.findLast(({ type }) => type === "guard-fired");
  const observed = { ...fired, verdict: { ...verdict, action: "stop", toolCall: 2, isObserved: true } };
  const run = { ...polling, events: polling.events.toSpliced(-1, 0, observed) };
  const app = appChart(LoopMapCard, { shown: show(run) });
  expect(app.shapes.map(textOf)).toContain("would stop");
  expect(app).toEqual(appChart(LoopMapCard, { shown: show(polling), whatIfCall: 2 }));
  expect(app).toEqual(reportChart(exported("html", [run])));
});

it("draws one scatter in Tune and its report", () => {
  const choice = choosePreset("balanced");
  const { policy } = choice;
  const samples = [stopped, polling, foreign].map((run) => sampleOf(run, policy));
  const cuts = samples.map((sample) => cutOf(sample, policy));
  const report = toTuneReport({
    title: "",
    choice,
    samples,
    cuts,
    score: scoreOf(samples, cuts),
    findings: [],
  });
  const areCut = Uint8Array.from(cuts, Boolean);
  expect(appChart(Scatter, { points: samples, areCut, policy })).toEqual(reportChart(report));
});

it("draws one set of cost curves in a comparison and its report", () => {
  const runs = [stopped, polling];
  const timelines = runs.map((run) => show(run).timeline);
  expect(appChart(CostCurves, { timelines })).toEqual(
    reportChart(toComparisonReport(runs, { policy: LOOPS_ONLY })),
  );
});
