import { Link } from "wouter";
import { SURVEY_PRESET, type Prediction } from "../../analysis/survey.ts";
import { patternOf } from "../../engine/guards.ts";
import { guardLabel, presetLabel } from "../../engine/names.ts";
import { plural, REASON_HEADLINES } from "../../run/words.ts";
import { successOfRow } from "../../storage/runs.ts";
import { Badge } from "../kit/Badge.tsx";
import { loopPath } from "../routing.ts";
import { Label } from "../timeline/Label.tsx";
import { toneOfReason } from "../timeline/Outcome.tsx";
import { ActivityBadge } from "./ActivityBadge.tsx";
import type { LogRow } from "./run-log.ts";
import styles from "./Runs.module.css";

const BASES: Record<Prediction["by"], string> = {
  observing: "Its guards only observed, and the run went on.",
  replay: `Replayed under the “${presetLabel(SURVEY_PRESET)}” preset.`,
};

/** How a run ended or stands, and whether it did its job. */
export function OutcomeCell({ row, showsLabel }: { row: LogRow; showsLabel: boolean }) {
  const { outcome, state, isPaused, label, brief } = row;
  const success = successOfRow(row);
  return (
    <td className={styles.outcome}>
      {outcome && (
        <span title={outcome.guard ? (brief?.stopName ?? guardLabel(outcome.guard)) : undefined}>
          <Badge tone={toneOfReason(outcome.reason)}>{REASON_HEADLINES[outcome.reason]}</Badge>
        </span>
      )}
      {state === "running" && <Badge tone="accent">{isPaused ? "Paused" : "Running"}</Badge>}
      {!state && <ActivityBadge row={row} />}
      {state === "damaged" && <Badge tone="stop">Damaged</Badge>}{" "}
      {showsLabel && success !== null && (!outcome || label !== undefined) && <Label success={success} />}
    </td>
  );
}

/** Its worst loop, and what all its loops wasted. */
export function LoopCell({ row: { id, brief } }: { row: LogRow }) {
  const { kinds: [kind, ...others] = [], worst, waste } = brief ?? {};
  if (!kind || !worst) return <td>{brief && !waste && <small>unknown</small>}</td>;
  return (
    <td className={styles.loop}>
      <Link href={loopPath(id, worst.firstCall)} title={worst.cause}>
        <Badge tone="repeat">
          {patternOf(kind).label}
          {others.length > 0 && `, and ${others.length} more`}
        </Badge>
      </Link>{" "}
      {!!waste?.calls && <small>{plural(waste.calls, "call")} wasted</small>}
    </td>
  );
}

export function PredictionCell({ row: { brief } }: { row: LogRow }) {
  const { by, stop } = brief?.prediction ?? {};
  return (
    <td className={styles.aside} title={by && BASES[by]}>
      {by && (stop ? `${stop.place}: ${stop.name}` : "no")}
    </td>
  );
}
