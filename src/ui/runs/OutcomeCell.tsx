import { Link } from "wouter";
import { SURVEY_PRESET, type Brief, type Prediction } from "../../analysis/survey.ts";
import { patternOf } from "../../engine/guards.ts";
import { guardLabel, presetLabel } from "../../engine/names.ts";
import { endHeadline } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { loopPath } from "../routing.ts";
import { toneOfReason } from "../timeline/Outcome.tsx";
import { ActivityBadge } from "./ActivityBadge.tsx";
import type { LogRow } from "./run-log.ts";
import styles from "./Runs.module.css";

const BASES: Record<Prediction["by"], string> = {
  observing: "Its guards only observed, and the run went on.",
  replay: `Replayed under the “${presetLabel(SURVEY_PRESET)}” preset.`,
};

/** How a run ended, or how guards would have ended it, and its worst loop. */
export function OutcomeCell({ row }: { row: LogRow }) {
  const { id, outcome, status, state, isPaused, brief } = row;
  return (
    <td className={styles.outcome}>
      {outcome && <Badge tone={toneOfReason(outcome.reason)}>{endHeadline(outcome)}</Badge>}
      {state === "running" && <Badge tone="accent">{isPaused ? "Paused" : "Running"}</Badge>}
      {status === "open" && !state && <ActivityBadge row={row} />}
      {state === "damaged" && <Badge tone="stop">Damaged</Badge>}{" "}
      {outcome?.guard && outcome.guard !== "fuse" && (
        <small>{brief?.stopName ?? guardLabel(outcome.guard)}</small>
      )}
      {brief?.prediction && <Predicted prediction={brief.prediction} />}
      {brief && <WorstLoop id={id} brief={brief} />}
    </td>
  );
}

function Predicted({ prediction: { by, stop } }: { prediction: Prediction }) {
  if (!stop) return <small title={BASES[by]}>Would not stop</small>;
  return (
    <span title={BASES[by]}>
      <Badge tone="repeat">Would stop {stop.place}</Badge> <small>{stop.name}</small>
    </span>
  );
}

function WorstLoop({ id, brief: { kinds, worst } }: { id: string; brief: Brief }) {
  const [kind, ...others] = kinds;
  if (!kind || !worst) return null;
  return (
    <small>
      <Link href={loopPath(id, worst.firstCall)} title={worst.cause}>
        Loop: {patternOf(kind).label}
      </Link>
      {others.length > 0 && `, and ${others.length} more`}
    </small>
  );
}
