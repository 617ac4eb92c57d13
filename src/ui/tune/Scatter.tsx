import { scaleLog } from "d3-scale";
import { useLayoutEffect, useMemo, useRef, type PointerEvent } from "react";
import type { Cut } from "../../analysis/tune/score.ts";
import type { Policy } from "../../guards/policy.ts";
import { formatUsd, plural } from "../../trace/words.ts";
import { Card } from "../kit/Card.tsx";
import { Hint } from "../kit/Text.tsx";
import { useWidth } from "../kit/use-width.ts";
import { drawPoints, MARKS, markOf } from "./draw-points.ts";
import styles from "./Tune.module.css";
import type { Point } from "./tune.worker.ts";

const HEIGHT = 320;
const MARGIN = { left: 58, right: 16, top: 8, bottom: 26 };

interface ScatterProps {
  points: Point[];
  cuts: (Cut | null)[];
  policy: Policy;
  onLimit: (name: "steps" | "cost" | "toolCalls", key: string, value: number) => void;
}

/** The vertical axis is money where most runs have it, and tool calls where they do not. */
const AXES = {
  cost: {
    need: "costUsd",
    key: "maxUsd",
    least: 0.001,
    format: formatUsd,
    round: (usd: number) => Number(usd.toPrecision(2)),
  },
  toolCalls: {
    need: "toolCalls",
    key: "max",
    least: 1,
    format: (calls: number) => plural(calls, "call"),
    round: Math.round,
  },
} as const;

export function Scatter({ points, cuts, policy, onLimit }: ScatterProps) {
  const [frame, width] = useWidth();
  const canvas = useRef<HTMLCanvasElement>(null);
  const name =
    points.filter(({ needs }) => needs.costUsd !== null).length >= points.length / 2 ? "cost" : "toolCalls";
  const axis = AXES[name];

  // The axes follow the runs alone, so that they hold still under a line that is being dragged.
  const { x, y, placed } = useMemo(() => {
    const known = points.flatMap(({ needs, success }, place) =>
      needs.steps && needs[axis.need]
        ? [{ place, success, steps: needs.steps, amount: needs[axis.need] ?? 0 }]
        : [],
    );
    const most = (key: "steps" | "amount") => known.reduce((top, one) => Math.max(top, one[key]), 0);
    const least = known.reduce((low, { amount }) => Math.min(low, amount), 10 * axis.least);
    return {
      x: scaleLog([0.8, Math.max(30, most("steps") * 1.6)], [MARGIN.left, width - MARGIN.right]).clamp(true),
      y: scaleLog(
        [Math.max(axis.least, least) * 0.8, Math.max(1.5, axis.least * 120, most("amount") * 2)],
        [HEIGHT - MARGIN.bottom, MARGIN.top],
      ).clamp(true),
      placed: known,
    };
  }, [points, axis, width]);

  const marks = useMemo(
    () =>
      placed.map(({ place, success, steps, amount }) => ({
        x: x(steps),
        y: y(amount),
        mark: markOf(success, Boolean(cuts[place])),
      })),
    [placed, cuts, x, y],
  );
  useLayoutEffect(() => {
    if (canvas.current) drawPoints(canvas.current, marks);
  }, [marks]);

  const stepLimit = policy.steps && policy.steps.max;
  const amountLimit =
    name === "cost" ? policy.cost && policy.cost.maxUsd : policy.toolCalls && policy.toolCalls.max;
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const legend = Object.entries(MARKS)
    .filter(([mark]) => marks.some((one) => one.mark === mark))
    .map(([mark, { label, sign, tone }]) => (
      <span key={mark} data-tone={tone}>
        {sign} {label}
      </span>
    ));

  return (
    <Card
      title="Every run · drag a line"
      label="Every run"
      aside={<div className={styles.legend}>{legend}</div>}
    >
      <div ref={frame} className={styles.scatter} style={{ height: HEIGHT }}>
        <canvas ref={canvas} />
        {/* The sliders set the same limits by keyboard, and the list below gives the stopped runs as text. */}
        <svg
          aria-label={`${plural(placed.length, "run")} by the steps of their longest turn and their ${name === "cost" ? "cost" : "tool calls"}`}
        >
          {[1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]
            .filter((steps) => x(steps) < right)
            .map((steps) => (
              <text key={steps} x={x(steps)} y={HEIGHT - 8} textAnchor="middle">
                {steps === 1 ? "1 step" : steps}
              </text>
            ))}
          {y
            .ticks()
            .filter((tick) => Number.isInteger(Math.log10(tick)))
            .map((tick) => (
              <text key={tick} x={MARGIN.left - 6} y={y(tick) + 4} textAnchor="end">
                {axis.format(tick)}
              </text>
            ))}
          {stepLimit && width > 0 && (
            <Limit
              label={plural(stepLimit, "step")}
              at={[x(stepLimit), bottom - 18]}
              line={[x(stepLimit), MARGIN.top, x(stepLimit), bottom]}
              beyond={[x(stepLimit), MARGIN.top, right, bottom]}
              onDrag={(px) => onLimit("steps", "max", Math.max(1, Math.round(x.invert(px))))}
            />
          )}
          {amountLimit && width > 0 && (
            <Limit
              label={axis.format(amountLimit)}
              at={[MARGIN.left + 48, y(amountLimit)]}
              line={[MARGIN.left, y(amountLimit), right, y(amountLimit)]}
              beyond={[MARGIN.left, MARGIN.top, right, y(amountLimit)]}
              onDrag={(_, py) => onLimit(name, axis.key, Math.max(axis.least, axis.round(y.invert(py))))}
            />
          )}
        </svg>
      </div>
      <Hint>
        A larger mark is many runs.
        {placed.length < points.length &&
          ` The chart leaves out ${plural(points.length - placed.length, "run")} with no steps or ${name === "cost" ? "no known cost" : "no tool calls"}.`}
      </Hint>
    </Card>
  );
}

type Box = [left: number, top: number, right: number, bottom: number];

interface LimitProps {
  label: string;
  at: [x: number, y: number];
  line: Box;
  /** Where the runs that it stops lie. */
  beyond: Box;
  onDrag: (x: number, y: number) => void;
}

function Limit({
  label,
  at: [x, y],
  line: [x1, y1, x2, y2],
  beyond: [left, top, right, bottom],
  onDrag,
}: LimitProps) {
  function drag({ currentTarget, pointerId, clientX, clientY }: PointerEvent<SVGGElement>) {
    const frame = currentTarget.ownerSVGElement?.getBoundingClientRect();
    if (frame && currentTarget.hasPointerCapture(pointerId))
      onDrag(clientX - frame.left, clientY - frame.top);
  }
  return (
    <>
      <rect className={styles.beyond} x={left} y={top} width={right - left} height={bottom - top} />
      <g
        className={styles.limit}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={drag}
      >
        <line className={styles.grip} {...{ x1, y1, x2, y2 }} />
        <line {...{ x1, y1, x2, y2 }} />
        <rect x={x - 34} y={y - 11} width={68} height={22} rx={11} />
        <text x={x} y={y + 4} textAnchor="middle">
          {label}
        </text>
      </g>
    </>
  );
}
