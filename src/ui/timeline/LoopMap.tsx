import { useMemo } from "react";
import { loopMapOf, type LoopMap as Geometry } from "../../analysis/loop-map.ts";
import { isWasted as isWastedCall } from "../../analysis/timeline.ts";
import { clip, formatUsd, plural } from "../../trace/words.ts";
import { useWidth } from "../kit/use-width.ts";
import styles from "./LoopMap.module.css";
import { DIAMOND, Shape, toolShape } from "./Shape.tsx";
import type { Selection, ShownRun } from "./shown-run.ts";

/** Heights in pixels, from the top. */
function rowsFor(subAgents: number) {
  const lane = (place: number) => 90 + 30 * place;
  const last = lane(subAgents);
  return { top: 18, lane, numbers: last + 24, evidence: last + 62, cost: last + 122 };
}

const HEIGHT = { lowestArc: 14, evidence: 26, cost: 48 };
const MARGIN = { left: 88, right: 50 };
const NUMBER_WIDTH = 32;
const NUMBER_STEPS = [1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 25_000];

interface LoopMapProps {
  shown: ShownRun;
  selection: Selection | undefined;
  /** The last call before another policy would have stopped the run. */
  whatIfCall?: number;
  onSelect: (index: number) => void;
}

interface Plot {
  map: Geometry;
  y: ReturnType<typeof rowsFor>;
  /** From a position on the map to pixels. */
  px: (x: number) => number;
  /** The width that each call has. */
  slot: number;
}

export function LoopMap({ shown, selection, whatIfCall, onSelect }: LoopMapProps) {
  const [ref, width] = useWidth();
  const map = useMemo(() => loopMapOf(shown.timeline), [shown]);
  const span = Math.max(0, width - MARGIN.left - MARGIN.right);
  const y = rowsFor(map.subAgents.length);
  const plot: Plot = { map, y, px: (x) => MARGIN.left + x * span, slot: map.spacing * span };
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
        height={y.cost + 4}
        aria-label={summaryOf(shown, map)}
        onPointerDown={({ clientX, currentTarget }) =>
          selectNearest(clientX - currentTarget.getBoundingClientRect().left)
        }
      >
        {["Calls", ...map.subAgents.map((name) => `↳ ${clip(name, 11)}`)].map((name, place) => (
          <g key={place}>
            <text y={y.lane(place) + 4}>{name}</text>
            <line
              className={styles.axis}
              x1={plot.px(0)}
              x2={plot.px(1)}
              y1={y.lane(place)}
              y2={y.lane(place)}
            />
          </g>
        ))}
        <text y={y.evidence - 2}>New evidence</text>
        <text y={y.cost - 4}>Cost</text>
        {selected && (
          <rect
            className={styles.selected}
            x={plot.px(selected.x) - 12}
            y={y.lane(0) - 13}
            width={24}
            height={y.evidence - y.lane(0) + 18}
            rx={6}
          />
        )}

        <Arcs {...plot} selectedX={selected?.x} />
        <Calls {...plot} />
        <Cost
          {...plot}
          totalUsd={shown.run.source && map.cost.length === 0 ? null : shown.timeline.totals.costUsd}
        />
        {isStopped && <Cut bottom={y.cost} x={plot.px(map.after(map.calls))} label="stopped" tone="stop" />}
        {whatIfCall !== undefined && (
          <Cut bottom={y.cost} x={plot.px(map.after(whatIfCall))} label="would stop" tone="accent" />
        )}
      </svg>
    </div>
  );
}

function summaryOf({ timeline: { calls } }: ShownRun, { reflections }: Geometry): string {
  const [repeats, wasted] = [calls.filter(({ echo }) => echo), calls.filter(isWastedCall)];
  return `Loop map of ${plural(calls.length, "call")}: ${plural(repeats.length, "repeat")}, ${wasted.length} with nothing new, and ${plural(reflections.length, "reflection")}.`;
}

function Arcs({ map, y, px, slot, selectedX }: Plot & { selectedX: number | undefined }) {
  const longest = map.arcs.reduce((most, { from, to }) => Math.max(most, to - from), 6 * map.spacing);
  const tallest = y.lane(0) - radiusIn(slot) - y.top + 4 - HEIGHT.lowestArc;
  return (
    <g className={styles.arcs} data-dense={slot < 12}>
      {map.arcs.map(({ from, to, lane, call, how, isWasted }) => {
        const base = y.lane(lane) - radiusIn(slot);
        const height = HEIGHT.lowestArc + (lane === 0 ? (tallest * (to - from)) / longest : 0);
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

function Calls({ map, y, px, slot }: Plot) {
  const radius = radiusIn(slot);
  const barWidth = Math.max(1.5, Math.min(28, slot * 0.6));
  const numberEvery =
    NUMBER_STEPS.find((every) => every * slot >= NUMBER_WIDTH + 2 * String(every).length) ?? 50_000;
  const numbers = Array.from(
    { length: Math.floor(map.calls / numberEvery) },
    (_, place) => (place + 1) * numberEvery,
  )
    .map((call) => ({ call, x: px((call - 0.5) * map.spacing) }))
    .filter(({ x }) => px(map.after(map.calls)) - x > NUMBER_WIDTH / 3);
  return (
    <>
      {map.dots.map(({ x, entry: { request, result }, shape, lane, isWasted, evidence }) => {
        const barHeight = evidence > 0 ? Math.max(4, evidence * HEIGHT.evidence) : 1.5;
        return (
          <g key={request.call}>
            <Shape
              className={styles.call}
              d={toolShape(shape)}
              x={px(x)}
              y={y.lane(lane)}
              radius={radius}
              data-wasted={isWasted}
              data-refused={result?.status === "refused"}
            />
            <rect
              className={styles.evidence}
              data-new={evidence > 0}
              x={px(x) - barWidth / 2}
              y={y.evidence - barHeight}
              width={barWidth}
              height={barHeight}
              rx={Math.min(2, barWidth / 4)}
            />
          </g>
        );
      })}
      {numbers.map(({ call, x }) => (
        <text key={call} x={x} y={y.numbers} textAnchor="middle">
          {call}
        </text>
      ))}
      {map.reflections.map(({ x, entry }) => (
        <Shape
          key={entry.index}
          className={styles.reflection}
          d={DIAMOND}
          x={px(x)}
          y={y.lane(0)}
          radius={Math.min(radius, Math.max(2, slot * 0.2))}
        />
      ))}
    </>
  );
}

function Cost({ map: { cost }, y, px, totalUsd }: Plot & { totalUsd: number | null }) {
  const [first, last] = [cost[0], cost.at(-1)];
  if (!first || !last) {
    return (
      <text x={px(0)} y={y.cost - 4}>
        {totalUsd === null && "unknown"}
      </text>
    );
  }
  const line = cost.map((point) => `${px(point.x)},${y.cost - point.y * HEIGHT.cost}`).join(" ");
  return (
    <>
      <polygon
        className={styles.costArea}
        points={`${px(first.x)},${y.cost} ${line} ${px(last.x)},${y.cost}`}
      />
      <polyline className={styles.costLine} points={line} />
      <text x={px(last.x) + 6} y={y.cost - HEIGHT.cost + 4}>
        {formatUsd(totalUsd)}
      </text>
    </>
  );
}

function Cut({
  x,
  bottom,
  label,
  tone,
}: {
  x: number;
  bottom: number;
  label: string;
  tone: "stop" | "accent";
}) {
  // The two labels hang on opposite sides, so that they can be read where the lines meet.
  const isRecorded = tone === "stop";
  return (
    <g className={styles.cut} data-tone={tone}>
      <line x1={x} x2={x} y1={2} y2={bottom} strokeDasharray={isRecorded ? undefined : "5 3"} />
      <text x={x + (isRecorded ? 5 : -5)} y={10} textAnchor={isRecorded ? "start" : "end"}>
        {label}
      </text>
    </g>
  );
}
