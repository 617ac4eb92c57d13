/** Every run by its steps and its cost, with the policy's limits as lines. */
import { scaleLog } from "d3-scale";
import type { Sample } from "../../../analysis/tune/sample.ts";
import type { Cut } from "../../../analysis/tune/score.ts";
import type { Policy } from "../../../guards/policy.ts";
import { formatUsd, plural } from "../../../trace/words.ts";
import { themedPaint as paint } from "./colours.ts";
import { html, type Content, type Markup } from "./markup.ts";
import { element, label, line, widthOf } from "./svg.ts";

export interface JudgedSample {
  sample: Omit<Sample, "recording">;
  cut: Cut | null;
}

const [WIDTH, HEIGHT] = [900, 360];
const EDGE = { left: 70, right: WIDTH - 16, top: 30, bottom: HEIGHT - 26 };

/** In the order that they are drawn, so that what matters most lies on top. */
const MARKS = [
  { success: null, isStopped: false, words: "no label", sign: "dot", colour: "muted" },
  { success: false, isStopped: false, words: "failed", sign: "cross", colour: "muted" },
  { success: true, isStopped: false, words: "succeeded", sign: "dot", colour: "new" },
  { success: null, isStopped: true, words: "stopped", sign: "ring", colour: "repeat" },
  { success: false, isStopped: true, words: "failed, stopped", sign: "cross", colour: "repeat" },
  { success: true, isStopped: true, words: "good run cut", sign: "ring", colour: "stop" },
] as const;

/** Each starts from its centre. */
const SIGNS = {
  dot: "m2.8 0a2.8 2.8 0 1 0-5.6 0a2.8 2.8 0 1 0 5.6 0",
  ring: "m4 0a4 4 0 1 0-8 0a4 4 0 1 0 8 0",
  cross: "m-3-3l6 6m0-6l-6 6",
};

export function scatter(judged: readonly JudgedSample[], policy: Policy): Content {
  const isByCost = judged.filter(({ sample }) => sample.needs.costUsd !== null).length >= judged.length / 2;
  const axis = isByCost
    ? { need: "costUsd" as const, words: "cost", limit: policy.cost && policy.cost.maxUsd, format: formatUsd }
    : {
        need: "toolCalls" as const,
        words: "tool calls",
        limit: policy.toolCalls && policy.toolCalls.max,
        format: (calls: number) => plural(calls, "call"),
      };
  const points = judged.flatMap(({ sample: { needs, success }, cut }) => {
    const [steps, amount] = [needs.steps, needs[axis.need]];
    return steps && amount ? [{ steps, amount, success, isStopped: cut !== null }] : [];
  });
  if (points.length === 0) return html`<p>No run records enough to be placed.</p>`;

  const stepLimit = policy.steps && policy.steps.max;
  const x = scaleOver([1, stepLimit, ...points.map(({ steps }) => steps)], [EDGE.left, EDGE.right]);
  const y = scaleOver([axis.limit, ...points.map(({ amount }) => amount)], [EDGE.bottom, EDGE.top]);
  const groups = MARKS.map((mark) => ({
    mark,
    spots: points
      .filter(({ success, isStopped }) => success === mark.success && isStopped === mark.isStopped)
      .map(({ steps, amount }) => `${x.at(steps)} ${y.at(amount)}`),
  })).filter(({ spots }) => spots.length > 0);

  const limit = { stroke: paint("accent"), "stroke-width": 1.5, "stroke-dasharray": "5 3" };
  const limitWords = { fill: paint("accent"), "font-weight": 600, "text-anchor": "end" };
  const caption = `${plural(points.length, "run")} by the steps of their longest turn and the ${axis.words} that they need`;
  const image = element(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": caption,
      "font-size": 11,
      fill: paint("muted"),
    },
    [
      x.ticks.map((steps) =>
        label(steps === 1 ? "1 step" : String(steps), x.at(steps), HEIGHT - 8, { "text-anchor": "middle" }),
      ),
      y.ticks
        .filter((amount) => amount >= (isByCost ? 0.001 : 1))
        .map((amount) => [
          line([EDGE.left, y.at(amount)], [EDGE.right, y.at(amount)], { stroke: paint("line") }),
          label(axis.format(amount), EDGE.left - 8, y.at(amount) + 4, { "text-anchor": "end" }),
        ]),
      groups.map(({ mark, spots }) => signs(mark, spots)),
      stepLimit && [
        line([x.at(stepLimit), EDGE.top], [x.at(stepLimit), EDGE.bottom], limit),
        label(plural(stepLimit, "step"), x.at(stepLimit) - 6, EDGE.bottom - 6, limitWords),
      ],
      axis.limit && [
        line([EDGE.left, y.at(axis.limit)], [EDGE.right, y.at(axis.limit)], limit),
        label(axis.format(axis.limit), EDGE.left + 4, y.at(axis.limit) - 6, {
          ...limitWords,
          "text-anchor": "start",
        }),
      ],
      legend(groups.map(({ mark }) => mark)),
    ],
  );
  const unplaced = judged.length - points.length;
  return html`<div class="wide">${image}</div>
    <p>
      <small
        >${caption}.${unplaced > 0 && ` It leaves out ${plural(unplaced, "run")} for which one is zero or unknown.`}</small
      >
    </p>`;
}

function scaleOver(values: (number | false)[], range: [number, number]) {
  const sorted = values.filter((value) => value !== false).sort((a, b) => a - b);
  const [low, high] = [(sorted[0] ?? 1) / 1.3, (sorted.at(-1) ?? 1) * 1.6];
  const scale = scaleLog([low, high], range);
  const leading = high / low > 1000 ? /^1e/ : /^[125]e/;
  return {
    at: (value: number) => Math.round(scale(value)),
    ticks: scale.ticks(30).filter((tick) => leading.test(Number(tick.toPrecision(6)).toExponential())),
  };
}

/** Runs that fall on one spot are drawn once. */
function signs({ sign, colour }: (typeof MARKS)[number], spots: string[]): Markup {
  const d = [...new Set(spots)].map((spot) => `M${spot}${SIGNS[sign]}`).join("");
  const look =
    sign === "dot" ? { fill: paint(colour) } : { fill: "none", stroke: paint(colour), "stroke-width": 1.5 };
  return element("path", { d, opacity: 0.8, ...look });
}

function legend(marks: (typeof MARKS)[number][]): Content {
  let x = EDGE.left + 4;
  return marks.map((mark) => {
    const key = [signs(mark, [`${x} 10`]), label(mark.words, x + 10, 14)];
    x += Math.round(widthOf(mark.words, 11)) + 28;
    return key;
  });
}
