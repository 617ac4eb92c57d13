import { useMemo, useState, type PointerEvent } from "react";
import {
  drawRuns,
  drawScatter,
  layOutScatter,
  markNear,
  type LimitLine,
} from "../../analysis/drawing/scatter.ts";
import type { Point } from "../../analysis/tune/sample.ts";
import type { Policy } from "../../engine/policy.ts";
import { plural } from "../../run/words.ts";
import { Card } from "../kit/Card.tsx";
import { Chart, Keys, pointOf, Shapes } from "../kit/Drawing.tsx";
import { Hint } from "../kit/Text.tsx";
import { useWidth } from "../kit/use-width.ts";
import styles from "./Tune.module.css";

interface ScatterProps {
  points: Point[];
  areCut: Uint8Array;
  policy: Policy;
  onOpen?: (id: string) => void;
  onLimit: (section: LimitLine["section"], key: string, value: number) => void;
}

/** The sliders set the same limits by keyboard, and the list below gives the stopped runs as text. */
export function Scatter({ points, areCut, policy, onOpen, onLimit }: ScatterProps) {
  const [ref, width] = useWidth();
  const layout = useMemo(() => layOutScatter(points, width), [points, width]);
  const runs = useMemo(() => drawRuns(layout, areCut), [layout, areCut]);
  const scatter = useMemo(() => drawScatter(layout, runs, policy), [layout, runs, policy]);
  const [mark, setMark] = useState<ReturnType<typeof markNear>>();
  const pointed = mark && points[mark.place];
  const markAt = (event: PointerEvent<SVGGraphicsElement>) => markNear(layout, areCut, pointOf(event));

  function open(event: PointerEvent<SVGGraphicsElement>) {
    const point = points[markAt(event)?.place ?? -1];
    if (point && event.button === 0) onOpen?.(point.id);
  }

  return (
    <Card title="Every run · drag a line" label="Every run" aside={<Keys keys={scatter.keys} />}>
      <div ref={ref}>
        <Chart drawing={scatter}>
          <Shapes shapes={scatter.shapes} />
          {pointed && <circle className={styles.pointed} cx={mark.x} cy={mark.y} r={9} />}
          <rect
            className={styles.marks}
            data-pointing={pointed !== undefined && onOpen !== undefined}
            width={width}
            height={scatter.height}
            onPointerMove={(event) => setMark(markAt(event))}
            onPointerLeave={() => setMark(undefined)}
            onPointerUp={open}
          />
          {scatter.limits.map((limit) => (
            <g
              key={limit.section}
              className={styles.limit}
              onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
              onPointerMove={(event) => {
                if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
                const { x, y } = pointOf(event);
                onLimit(limit.section, limit.key, limit.valueAt(x, y));
              }}
            >
              <Shapes shapes={limit.shapes} />
            </g>
          ))}
        </Chart>
      </div>
      <Hint>{scatter.note}</Hint>
      <p className={styles.pointedRun}>
        {pointed
          ? `${mark.runs > 1 ? `One of ${plural(mark.runs, "run")}: ` : ""}${pointed.title}`
          : onOpen
            ? "Click a mark to open its run."
            : "Point at a mark to see its task."}
      </p>
    </Card>
  );
}
