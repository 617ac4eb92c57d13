import { keysOf } from "../../analysis/drawing/loop-map-legend.ts";
import type { Policy } from "../../engine/policy.ts";
import type { Run } from "../../run/run.ts";
import { knownTotalsOf } from "../../run/totals.ts";
import { formatUsd, plural } from "../../run/words.ts";
import { judgeRun, policyNameOf } from "./judged-run.ts";
import { withLegend } from "./report/chart.ts";
import { fixedPaint as paint, FONT } from "./report/colours.ts";
import { drawJudged } from "./report/run-section.ts";
import { element, fitted, widthOf } from "./report/svg.ts";
import { caveatsOf, oneLine, outcomeOf } from "./summary.ts";

/** It is laid out small and then enlarged, so that its text can be read from the back of a room. */
const WIDTH = 800;
const SCALE = 2;
const PADDING = 32;
const MAP_TOP = 92;

/** The loop map as an image of its own, in light colours. `policy` judges an imported run. */
export function loopMapSvg(run: Run, policy: Policy, { withoutContent = false } = {}): string {
  const judged = judgeRun(run, { policy, withoutContent });
  const inner = WIDTH - 2 * PADDING;
  const timeline = judged.timeline();
  const map = drawJudged(judged, timeline, inner);
  const { body, height: mapHeight } = withLegend(map, keysOf(timeline), inner, paint);
  const height = MAP_TOP + mapHeight + PADDING - 8;

  const title = oneLine(judged.run.title);
  const { headline, tone } = outcomeOf(judged);
  const { toolCalls, costUsd } = knownTotalsOf(run);
  const policyName = policyNameOf(judged);
  const details = [
    plural(toolCalls, "call"),
    costUsd === null ? "cost unknown" : formatUsd(costUsd),
    ...(policyName ? [`policy: ${policyName}`] : []),
    ...caveatsOf(judged),
  ];
  const outcome = [
    element(
      "tspan",
      { fill: paint(tone === "plain" ? "ink" : `${tone}-text`), "font-weight": 600 },
      headline,
    ),
    ` · ${details.join(" · ")}`,
  ];

  const fontSize = Math.min(12, Math.floor(inner / widthOf([headline, ...details].join(" "), 1)));

  const frame = { viewBox: `0 0 ${WIDTH} ${height}`, width: WIDTH * SCALE, height: height * SCALE };
  const image = element(
    "svg",
    { xmlns: "http://www.w3.org/2000/svg", ...frame, role: "img", "font-family": FONT },
    [
      element("title", {}, title),
      element("desc", {}, map.description),
      element("rect", { width: WIDTH, height, fill: paint("surface") }),
      element(
        "text",
        { x: PADDING, y: 46, fill: paint("text"), "font-size": 20, "font-weight": 700 },
        fitted(title, 22, inner),
      ),
      element("text", { x: PADDING, y: 68, fill: paint("muted"), "font-size": fontSize }, outcome),
      element("g", { transform: `translate(${PADDING} ${MAP_TOP})` }, body),
    ],
  );
  return `${image.text}\n`;
}
