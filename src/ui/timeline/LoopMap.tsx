import { useMemo } from "react";
import { drawLoopMap } from "../../analysis/drawing/loop-map-drawing.ts";
import type { CallRange } from "../../analysis/loop-map.ts";
import { Chart, pointOf, Shapes } from "../kit/Drawing.tsx";
import { useWidth } from "../kit/use-width.ts";
import styles from "./LoopMap.module.css";
import type { LoopsProps, ShownLoop } from "./shown-loops.ts";
import type { Selection, ShownRun } from "./shown-run.ts";

interface LoopMapProps extends LoopsProps {
  shown: ShownRun;
  selection: Selection | undefined;
  /** The last call before another policy would have stopped the run. */
  whatIfCall?: number;
  range?: CallRange;
  isCompact?: boolean;
  openLoop?: ShownLoop;
  onSelect?: (index: number) => void;
}

/** Calls are selected here by pointer only. Keyboard users select them in the timeline. */
export function LoopMap({
  shown,
  selection,
  whatIfCall,
  range,
  isCompact,
  loops,
  openLoop,
  onSelect,
  onOpenLoop,
}: LoopMapProps) {
  const [ref, width] = useWidth();
  const map = useMemo(
    () =>
      drawLoopMap(shown.run, shown.timeline, width, {
        wouldStopAt: whatIfCall,
        range,
        bands: loops,
        isCompact,
      }),
    [shown, width, whatIfCall, range, loops, isCompact],
  );
  return (
    <div ref={ref} className={styles.map}>
      <Chart
        drawing={map}
        cursor={onSelect && "pointer"}
        onPointerDown={(event) => {
          const index = map.entryAt(pointOf(event).x);
          if (index !== undefined) onSelect?.(index);
        }}
      >
        {openLoop && loops && (
          <Shapes shapes={map.highlightBand(loops.findIndex(({ id }) => id === openLoop.id))} />
        )}
        {!openLoop && typeof selection === "number" && <Shapes shapes={map.highlight(selection)} />}
        <Shapes shapes={map.shapes} />
      </Chart>
      {onOpenLoop &&
        map.bands.map(({ place, box }) => {
          const loop = loops?.[place];
          return (
            loop && (
              <button
                key={loop.id}
                type="button"
                className={styles.band}
                style={box}
                aria-label={`Loop: ${loop.title}`}
                aria-pressed={loop.id === openLoop?.id}
                title={`${loop.title}\n${loop.cause}`}
                onClick={() => onOpenLoop(loop)}
              />
            )
          );
        })}
    </div>
  );
}
