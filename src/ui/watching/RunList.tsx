import { useMemo } from "react";
import { Link } from "wouter";
import type { Brief } from "../../analysis/survey.ts";
import { guardLabel } from "../../engine/names.ts";
import { toPolicyFile } from "../../engine/policy-file.ts";
import { titleOf } from "../../run/title.ts";
import { formatUsd, plural, REASON_HEADLINES } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Card } from "../kit/Card.tsx";
import { useVirtualRows } from "../kit/use-virtual-rows.ts";
import { watchPath } from "../routing.ts";
import { ActivityBadge, isWorking, useNowMs } from "../runs/ActivityBadge.tsx";
import { useTried } from "../runs/tried-policy.ts";
import { useBriefs } from "../runs/use-briefs.ts";
import styles from "./RunList.module.css";
import type { WatchedRow } from "./watched-rows.ts";

const ROW_HEIGHT = 50;

interface RunListProps {
  rows: WatchedRow[];
  runId: string;
  /** Without the feed, nothing is known to be working. */
  isLive: boolean;
}

export function RunList({ rows, runId, isLive }: RunListProps) {
  const nowMs = useNowMs();
  const { briefs } = useBriefs(rows);
  const active = useMemo(
    () => new Set(rows.filter((row) => isLive && isWorking(row, nowMs))),
    [rows, isLive, nowMs],
  );
  // A log that is taken up again began long ago, and would be far down the list.
  const ordered = useMemo(() => [...active, ...rows.filter((row) => !active.has(row))], [rows, active]);
  const position = ordered.findIndex(({ id }) => id === runId);
  const [list, virtualizer] = useVirtualRows(ordered.length, ROW_HEIGHT, position, {});
  // The limits on screen come along to the next run.
  const policyFile = toPolicyFile(useTried((tried) => tried.choice));

  const counts = `${active.size > 0 ? `${active.size} working of ` : ""}${plural(rows.length, "run")}`;
  return (
    <Card title="Watched runs" aside={counts} className={styles.card}>
      <div ref={list} className={styles.list}>
        <ul style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const row = ordered[index] as WatchedRow;
            return (
              <li key={row.id} style={{ top: start, height: ROW_HEIGHT }}>
                <Link
                  href={watchPath(row.id)}
                  state={policyFile}
                  aria-current={index === position || undefined}
                >
                  <span className={styles.title} title={titleOf(row)}>
                    {titleOf(row)}
                  </span>
                  <span className={styles.figures}>{figuresOf(row)}</span>
                  <span>
                    <Standing row={row} brief={briefs.get(row.id)} /> <ActivityBadge row={row} />
                  </span>
                </Link>
              </li>
            );
          })}
        </ul>
      </div>
    </Card>
  );
}

function figuresOf({ totals: { toolCalls, costUsd }, source }: WatchedRow): string {
  const cost = costUsd ? ` · ${source?.hasEstimatedCost ? "~" : ""}${formatUsd(costUsd)}` : "";
  return plural(toolCalls, "call") + cost;
}

function Standing({ row: { outcome, watched }, brief }: { row: WatchedRow; brief: Brief | undefined }) {
  if (outcome && outcome.reason !== "completed")
    return (
      <span title={brief?.stopName ?? REASON_HEADLINES[outcome.reason]}>
        <Badge tone="stop">{outcome.reason === "failed" ? "Failed" : "Stopped"}</Badge>
      </span>
    );
  if (watched.wouldStop)
    return (
      <span title={`By the guard “${guardLabel(watched.wouldStop)}”`}>
        <Badge tone="stop">Would stop</Badge>
      </span>
    );
  return !!brief?.worst && <Badge tone="repeat">{plural(brief.kinds.length, "loop")}</Badge>;
}
