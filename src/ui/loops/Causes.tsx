import { useCallback, useState } from "react";
import { Link } from "wouter";
import { drawSketch } from "../../analysis/drawing/loop-sketch.ts";
import type { LoopGroup, LoopsSummary } from "../../analysis/loops/group.ts";
import { amountIn } from "../../analysis/loops/words.ts";
import { patternOf } from "../../engine/guards.ts";
import { plural } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Chart, Shapes } from "../kit/Drawing.tsx";
import styles from "./Causes.module.css";

const PAGE_ROWS = 50;
const THUMBNAIL_WIDTH = 112;
const RANKINGS = { costUsd: "most expensive first", tokens: "most tokens first", calls: "most calls first" };

interface CausesProps {
  summary: LoopsSummary;
  /** The place of the group that is open. */
  chosen: number;
  pathOf: (place: number) => string;
}

export function Causes({ summary: { groups, unit }, chosen, pathOf }: CausesProps) {
  const [asked, setAsked] = useState(PAGE_ROWS);
  const listed = Math.max(asked, chosen + 1);
  const bringIntoView = useCallback((row: Element | null) => row?.scrollIntoView({ block: "nearest" }), []);
  return (
    <Card title={`By cause, ${RANKINGS[unit]}`} label="Causes" aside={plural(groups.length, "cause")}>
      <ol className={styles.causes}>
        {groups.slice(0, listed).map((group, place) => (
          <li key={group.key} ref={place === chosen ? bringIntoView : undefined}>
            <Link href={pathOf(place)} aria-current={place === chosen}>
              <Cause group={group} unit={unit} />
            </Link>
          </li>
        ))}
      </ol>
      {groups.length > listed && (
        <Button onClick={() => setAsked(listed + 4 * PAGE_ROWS)}>Show more causes</Button>
      )}
    </Card>
  );
}

function Cause({ group, unit }: { group: LoopGroup; unit: LoopsSummary["unit"] }) {
  const { kind, tools, cause, sketch, waste, runs } = group;
  const drawing = drawSketch(sketch, THUMBNAIL_WIDTH, "thumbnail");
  return (
    <>
      <span className={styles.name}>
        <Badge tone="repeat">{patternOf(kind).label}</Badge>{" "}
        <code>{tools.join(kind === "cycle" ? " → " : ", ")}</code>
      </span>{" "}
      <span className={styles.quote} title={cause}>
        {cause}
      </span>{" "}
      <span className={styles.sketch} style={{ width: THUMBNAIL_WIDTH }} aria-hidden>
        <Chart drawing={drawing}>
          <Shapes shapes={drawing.shapes} />
        </Chart>
      </span>
      <b className={styles.amount}>{amountIn(unit, waste)}</b>{" "}
      <span className={styles.runs}>{plural(runs, "run")}</span>
    </>
  );
}
