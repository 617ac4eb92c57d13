import { useMemo } from "react";
import { loopMapOf, type LoopMap as Geometry } from "../../analysis/loop-map.ts";
import { formatUsd, plural } from "../../trace/words.ts";
import { useWidth } from "../kit/use-width.ts";
import styles from "./LoopMap.module.css";
import { DIAMOND, Shape, toolShape } from "./Shape.tsx";
import type { Selection, ShownRun } from "./shown-run.ts";

/** Heights in pixels, from the top. */
const Y = { top: 18, calls: 90, numbers: 114, evidence: 152, cost: 212 };
const HEIGHT = { all: 216, lowestArc: 14, evidence: 26, cost: 48 };
const MARGIN = { left: 88, right: 50 };
const NUMBER_WIDTH = 34;

interface LoopMapProps {
  shown: ShownRun;
  selection: Selection | undefined;
  /** The last call before another policy would have stopped the run. */
  whatIfCall?: number;
  onSelect: (index: number) => void;
}

interface Plot {
  map: Geometry;
  /** From a position on the map to pixels. */
  px: (x: number) => number;
  /** The width that each call has. */
  slot: number;
}

export function LoopMap({ shown, selection, whatIfCall, onSelect }: LoopMapProps) {
  const [ref, width] = useWidth();
  const map = useMemo(() => loopMapOf(shown.timeline), [shown]);
  const span = Math.max(0, width - MARGIN.left - MARGIN.right);
  const plot: Plot = { map, px: (x) => MARGIN.left + x * span, slot: map.spacing * span };
  const selected = [...map.dots, ...map.reflections].find(({ entry }) => entry.index === selection);
  const isStopped = shown.end !== undefined && shown.end.reason !== "completed";

  function selectNearest(pointerX: number) {
    const distance = ({ x }: { x: number }) => Math.abs(plot.px(x) - pointerX);
    const [nearest] = [...map.dots, ...map.reflections].toSorted((a, b) => distance(a) - distance(b));
    if (nearest) onSelect(nearest.entry.index);
  }

  return (
    <div ref={ref} className={styles.frame}>
      {/* The timeline offers the same selection to the keyboard. */}
      <svg
        className={styles.map}
        height={HEIGHT.all}
        aria-label={summaryOf(map)}
        onPointerDown={({ clientX, currentTarget }) =>
          selectNearest(clientX - currentTarget.getBoundingClientRect().left)
        }
      >
        <text y={Y.calls + 4}>Calls</text>
        <text y={Y.evidence - 2}>New evidence</text>
        <text y={Y.cost - 4}>Cost</text>
        {selected && (
          <rect
            className={styles.selected}
            x={plot.px(selected.x) - 12}
            y={Y.calls - 13}
            width={24}
            height={Y.evidence - Y.calls + 18}
            rx={6}
          />
        )}
        <line className={styles.axis} x1={plot.px(0)} x2={plot.px(1)} y1={Y.calls} y2={Y.calls} />
        <Arcs {...plot} selectedX={selected?.x} />
        <Calls {...plot} />
        <Cost {...plot} totalUsd={shown.timeline.totals.costUsd} />
        {isStopped && <Cut x={plot.px(map.after(map.dots.length))} label="stopped" tone="stop" />}
        {whatIfCall !== undefined && (
          <Cut x={plot.px(map.after(whatIfCall))} label="would stop" tone="accent" />
        )}
      </svg>
    </div>
  );
}

function summaryOf({ dots, arcs, reflections }: Geometry): string {
  const wasted = dots.filter(({ isWasted }) => isWasted).length;
  return `Loop map of ${plural(dots.length, "call")}: ${plural(arcs.length, "repeat")}, ${wasted} with nothing new, and ${plural(reflections.length, "reflection")}.`;
}

function Arcs({ map, px, slot, selectedX }: Plot & { selectedX: number | undefined }) {
  const longest = map.arcs.reduce((most, { from, to }) => Math.max(most, to - from), 6 * map.spacing);
  const base = Y.calls - radiusIn(slot);
  const tallest = base - Y.top + 4 - HEIGHT.lowestArc;
  return (
    <g className={styles.arcs} data-dense={slot < 12}>
      {map.arcs.map(({ from, to, call, how, isWasted }) => {
        const height = HEIGHT.lowestArc + (tallest * (to - from)) / longest;
        return (
          <path
            key={call}
            d={`M${px(from)} ${base}A${(px(to) - px(from)) / 2} ${height} 0 0 1 ${px(to)} ${base}`}
            data-tone={isWasted ? "repeat" : "plain"}
            data-how={how}
            data-selected={to === selectedX}
          />
        );
      })}
    </g>
  );
}

function radiusIn(slot: number): number {
  return Math.max(1.5, Math.min(7, slot * 0.3));
}

function Calls({ map, px, slot }: Plot) {
  const radius = radiusIn(slot);
  const barWidth = Math.max(1.5, Math.min(28, slot * 0.6));
  const numberEvery =
    [1, 2, 5, 10, 25, 50, 100, 250, 500, 1000].find((every) => every * slot >= NUMBER_WIDTH) ?? 5000;
  return (
    <>
      {map.dots.map(({ x, entry: { request, result }, shape, isWasted, evidence }) => {
        const barHeight = evidence > 0 ? Math.max(4, evidence * HEIGHT.evidence) : 1.5;
        return (
          <g key={request.call}>
            <Shape
              className={styles.call}
              d={toolShape(shape)}
              x={px(x)}
              y={Y.calls}
              radius={radius}
              data-wasted={isWasted}
              data-refused={result?.status === "refused"}
            />
            {request.call % numberEvery === 0 &&
              px(map.after(map.dots.length)) - px(x) > NUMBER_WIDTH / 3 && (
                <text x={px(x)} y={Y.numbers} textAnchor="middle">
                  {request.call}
                </text>
              )}
            <rect
              className={styles.evidence}
              data-new={evidence > 0}
              x={px(x) - barWidth / 2}
              y={Y.evidence - barHeight}
              width={barWidth}
              height={barHeight}
              rx={Math.min(2, barWidth / 4)}
            />
          </g>
        );
      })}
      {map.reflections.map(({ x, entry }) => (
        <Shape
          key={entry.index}
          className={styles.reflection}
          d={DIAMOND}
          x={px(x)}
          y={Y.calls}
          radius={Math.min(radius, Math.max(2, slot * 0.2))}
        />
      ))}
    </>
  );
}

function Cost({ map: { cost }, px, totalUsd }: Plot & { totalUsd: number | null }) {
  const [first, last] = [cost[0], cost.at(-1)];
  if (!first || !last) {
    return (
      <text x={px(0)} y={Y.cost - 4}>
        {totalUsd === null && "unknown"}
      </text>
    );
  }
  const line = cost.map(({ x, y }) => `${px(x)},${Y.cost - y * HEIGHT.cost}`).join(" ");
  return (
    <>
      <polygon
        className={styles.costArea}
        points={`${px(first.x)},${Y.cost} ${line} ${px(last.x)},${Y.cost}`}
      />
      <polyline className={styles.costLine} points={line} />
      <text x={px(last.x) + 6} y={Y.cost - HEIGHT.cost + 4}>
        {formatUsd(totalUsd)}
      </text>
    </>
  );
}

function Cut({ x, label, tone }: { x: number; label: string; tone: "stop" | "accent" }) {
  // The two labels hang on opposite sides, so that they can be read where the lines meet.
  const isRecorded = tone === "stop";
  return (
    <g className={styles.cut} data-tone={tone}>
      <line x1={x} x2={x} y1={2} y2={Y.cost} strokeDasharray={isRecorded ? undefined : "5 3"} />
      <text x={x + (isRecorded ? 5 : -5)} y={10} textAnchor={isRecorded ? "start" : "end"}>
        {label}
      </text>
    </g>
  );
}
