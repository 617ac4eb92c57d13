import { readFile } from "node:fs/promises";
import { describe, expect, it } from "vitest";
import { findingsOf } from "../../analysis/tune/findings.ts";
import { cutOf, scoreOf } from "../../analysis/tune/score.ts";
import { observe, recommendFor } from "../../analysis/tune/testing/samples.ts";
import { choosePreset } from "../../engine/presets.ts";
import { times } from "../../engine/testing/made-up-runs.ts";
import { looping, SEARCH, trajectory } from "../import/testing/files.ts";
import { loopMapSvg } from "./loop-map-svg.ts";
import { toMarkdown } from "./markdown.ts";
import { COLOURS } from "./report/colours.ts";
import { html } from "./report/markup.ts";
import { exported, HOSTILE, imported, LOOPS_ONLY, simulate } from "./testing/runs.ts";
import { toTuneReport } from "./tune-report.ts";

const NASTY = HOSTILE.join(" ");
const HOSTILE_RUN = await imported(
  trajectory(
    NASTY,
    times(6, () => [[NASTY, { [NASTY]: NASTY }, NASTY]]),
    { agent: { name: NASTY, model_name: NASTY } },
  ),
  NASTY,
);
const STUCK = await simulate("stuck-repeat", { extends: "unguarded", steps: { max: 40 } });
const LIVE_MARKUP = /<(script|img)|<[^>]*\s(on\w+|src)=|[^\P{Cc}\n\t]|\p{Bidi_Control}/u;

describe("the HTML report", () => {
  it("escapes values, and leaves its own markup alone", () => {
    expect(html`<b title="${`"'`}">${["<", html`<i></i>`, 0, false, null]}</b>`.text).toBe(
      '<b title="&#34;&#39;">&#60;<i></i>0</b>',
    );
  });

  it("keeps users' text as text, and allows nothing remote", () => {
    const report = exported("html", [HOSTILE_RUN, HOSTILE_RUN]);
    expect(report).not.toMatch(LIVE_MARKUP);
    expect(report).toContain("default-src 'none'");
  });

  it("gives the outcome, folds a long repeat, and labels a simulated run", () => {
    const report = exported("html", [STUCK]);
    for (const words of [
      "Stopped: it reached the step limit",
      "go on in the same way",
      ">simulated<",
      "Loop map of 40 calls",
    ])
      expect(report).toContain(words);
  });

  it("shows where an imported run would stop, although that is inside a long repeat", async () => {
    const run = await imported(
      trajectory(
        "a",
        times(40, () => [SEARCH]),
      ),
    );
    const policy = { ...LOOPS_ONLY, duplicate: false, stall: false, cycle: { laps: 10 } };
    expect(exported("html", [run], { policy })).toMatch(
      /cost estimated.*go on in.*would stop here: Repeat.*go on in/s,
    );
  });

  it("does not pass a run that no guard could test", async () => {
    const steps = [{ source: "agent", tool_calls: [{ function_name: "search" }] }];
    expect(exported("html", [await imported(looping("a", { steps }))])).toContain("Cannot be tested");
  });

  it("has an index where there are several runs", () => {
    expect(exported("html", [STUCK, STUCK])).toMatch(/href="#run-2".*id="run-2"/s);
    expect(exported("html", [STUCK])).not.toContain("href=");
  });

  it("has the app's colours", async () => {
    const tokens = await readFile(new URL("../../ui/tokens.css", import.meta.url), "utf8");
    for (const [name, pair] of Object.entries(COLOURS))
      expect(tokens).toContain(`--color-${name}: light-dark(${pair.join(", ")})`);
  });
});

describe("the loop map as an image", () => {
  it("has a title, a legend and an arc for each repeat, and needs no style sheet", () => {
    const image = loopMapSvg(STUCK, LOOPS_ONLY);
    expect(image).toMatch(/^<svg xmlns=.*simulated.*>same</s);
    expect(image.match(/d="M[\d. ]+A[\d. ]+" stroke=/g)).toHaveLength(39);
    expect(image).not.toMatch(/var\(|NaN/);
  });

  it("keeps users' text as text", () => {
    expect(loopMapSvg(HOSTILE_RUN, LOOPS_ONLY)).not.toMatch(LIVE_MARKUP);
  });
});

describe("Markdown", () => {
  it("gives the outcome, the settings and the folded timeline", () => {
    expect(toMarkdown(STUCK, { policy: LOOPS_ONLY })).toMatch(
      /\*\*Stopped: it reached the step limit\*\* \(simulated\).*`stuck-repeat, seed 1`.*Step limit: 40.*go on in the same way/s,
    );
  });

  it("has users' text only inside code", () => {
    const outsideCode = toMarkdown(HOSTILE_RUN, { policy: LOOPS_ONLY }).replace(
      /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/gs,
      "",
    );
    expect(outsideCode).not.toMatch(/script|example|someone|`/);
  });
});

describe("the Tune report", () => {
  async function reportOf(runs) {
    const choice = choosePreset("balanced");
    const { policy } = choice;
    const samples = runs.map((run) => observe(run));
    const cuts = samples.map((sample) => cutOf(sample, policy));
    const score = scoreOf(samples, cuts);
    const findings = findingsOf({ samples, policy, score });
    return toTuneReport({
      title: NASTY,
      choice,
      samples,
      cuts,
      score,
      findings,
      recommendation: await recommendFor(samples, policy),
    });
  }

  it("counts the good runs that are cut", async () => {
    const report = await reportOf([await imported(looping("kept", { extra: { success: true } }))]);
    expect(report).toMatch(/Good runs cut.*good run cut.*Duplicates.*100%.*kept/s);
  });

  it("says stopped, and nothing of good runs, where there are no labels", async () => {
    const report = await reportOf([await imported(looping("a")), HOSTILE_RUN]);
    expect(report).toContain("Runs stopped");
    expect(report).not.toMatch(/good run/i);
    expect(report).not.toMatch(LIVE_MARKUP);
  });

  it("has no broken figure where there are no runs", async () => {
    expect(await reportOf([])).not.toMatch(/NaN|Infinity/);
  });
});

describe("loops in reports", () => {
  const refusal = ["get_invoice", { id: 7 }, "Error: 403 Forbidden, the token lacks billing.read"];
  const refusedRun = (id) =>
    imported(
      trajectory(
        id,
        times(6, () => [refusal]),
      ),
    );

  it("give a run's cause and remedies, in HTML and in Markdown", async () => {
    const run = await refusedRun("a");
    for (const report of [exported("html", [run]), toMarkdown(run, { policy: LOOPS_ONLY })])
      expect(report).toMatch(/Same error.*lacks billing\.read.*Give the tool its permission/s);
  });

  it("are grouped by cause where there are several runs", async () => {
    expect(exported("html", [await refusedRun("a"), await refusedRun("b")])).toMatch(
      /Loops by cause.*2 runs, and none got out.*href="#run-2"/s,
    );
  });

  it("quote nothing where content is left out", async () => {
    const report = exported("html", [await refusedRun("a"), await refusedRun("b")], { withoutContent: true });
    expect(report).toContain("Same error");
    expect(report).not.toContain("billing.read");
  });
});
