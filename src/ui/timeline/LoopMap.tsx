import { memo, useMemo } from "react";
import { DIAMOND, plotOf, toolShape, type Plot } from "../../analysis/loop-map-plot.ts";
import { describeMap, loopMapOf, type LoopMap as Geometry } from "../../analysis/loop-map.ts";
import { clip, formatUsd } from "../../trace/words.ts";
import { useWidth } from "../kit/use-width.ts";
import styles from "./LoopMap.module.css";
import { Shape } from "./Shape.tsx";
import type { Selection, ShownRun } from "./shown-run.ts";

interface LoopMapProps {
  shown: ShownRun;
  selection: Selection | undefined;
  /** The last call before another policy would have stopped the run. */
  whatIfCall?: number;
  onSelect: (index: number) => void;
}

export function LoopMap({ shown, selection, whatIfCall, onSelect }: LoopMapProps) {
  const [ref, width] = useWidth();
  const map = useMemo(() => loopMapOf(shown.timeline), [shown]);
  const plot = useMemo(() => plotOf(map, width), [map, width]);
  const { y, px } = plot;
  const description = useMemo(() => describeMap(shown.timeline), [shown]);
  const call = shown.timeline.calls.findLast(({ index }) => index === selection)?.request.call;
  const selectedX = call ? map.at(call) : map.reflections.find(({ entry }) => entry.index === selection)?.x;
  const selectedArc = map.arcs.find((arc) => arc.call === call);
  const isStopped = shown.end !== undefined && shown.end.reason !== "completed";
  const totalUsd = shown.run.source && map.cost.length === 0 ? null : shown.timeline.totals.costUsd;

  function selectNearest(pointerX: number) {
    const distance = ({ x }: { x: number }) => Math.abs(px(x) - pointerX);
    const [nearest] = [...map.dots, ...map.reflections].toSorted((a, b) => distance(a) - distance(b));
    if (nearest) onSelect(nearest.entry.index);
  }

  return (
    <div ref={ref} className={styles.frame}>
      {/* The timeline offers the same selection to the keyboard. */}
      <svg
        className={styles.map}
        height={plot.height}
        role="img"
        aria-label={description}
        onPointerDown={({ nativeEvent, currentTarget }) => {
          const { left, width: shownWidth } = currentTarget.getBoundingClientRect();
          // A presenter's page is zoomed.
          selectNearest(((nativeEvent.clientX - left) * width) / shownWidth);
        }}
      >
        {selectedX !== undefined && (
          <rect
            className={styles.selected}
            x={px(selectedX) - 12}
            y={y.lane(0) - 13}
            width={24}
            height={y.evidence - y.lane(0) + 18}
            rx={6}
          />
        )}
        <Drawing map={map} plot={plot} totalUsd={totalUsd} />
        {selectedArc && (
          <g className={styles.arcs} data-selected>
            <ArcPath arc={selectedArc} plot={plot} />
          </g>
        )}
        {isStopped && <Cut bottom={y.cost} x={px(map.after(map.calls))} label="stopped" tone="stop" />}
        {whatIfCall !== undefined && (
          <Cut bottom={y.cost} x={px(map.after(whatIfCall))} label="would stop" tone="accent" />
        )}
      </svg>
    </div>
  );
}

/** All that does not change with the selection, which for a long run is hundreds of shapes. */
const Drawing = memo(function Drawing({
  map,
  plot,
  totalUsd,
}: {
  map: Geometry;
  plot: Plot;
  totalUsd: number | null;
}) {
  const { y, px, cost } = plot;
  return (
    <>
      {["Calls", ...map.subAgents.map((name) => `↳ ${clip(name, 11)}`)].map((name, place) => (
        <g key={place}>
          <text y={y.lane(place) + 4}>{name}</text>
          <line className={styles.axis} x1={px(0)} x2={px(1)} y1={y.lane(place)} y2={y.lane(place)} />
        </g>
      ))}
      <g className={styles.arcs} data-dense={plot.isDense}>
        {map.arcs.map((arc) => (
          <ArcPath key={arc.call} arc={arc} plot={plot} />
        ))}
      </g>
      <text y={y.evidence - 2}>New evidence</text>
      {map.dots.map((dot) => (
        <g key={dot.entry.index}>
          <Shape
            className={styles.call}
            d={toolShape(dot.shape)}
            x={px(dot.x)}
            y={y.lane(dot.lane)}
            radius={plot.radius}
            data-wasted={dot.isWasted}
            data-refused={dot.entry.result?.status === "refused"}
          />
          <rect className={styles.evidence} data-new={dot.evidence > 0} {...plot.evidenceBar(dot)} />
        </g>
      ))}
      {plot.numbers.map(({ call, x }) => (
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
          radius={plot.reflectionRadius}
        />
      ))}
      <text y={y.cost - 4}>Cost</text>
      {cost && <polygon className={styles.costArea} points={cost.area} />}
      {cost && <polyline className={styles.costLine} points={cost.line} />}
      {(cost || totalUsd === null) && (
        <text {...(cost?.total ?? { x: px(0), y: y.cost - 4 })}>{formatUsd(totalUsd)}</text>
      )}
    </>
  );
});

function ArcPath({ arc, plot }: { arc: Geometry["arcs"][number]; plot: Plot }) {
  return <path d={plot.arcPath(arc)} data-tone={arc.isWasted ? "repeat" : "plain"} data-how={arc.how} />;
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
