import { useEffect, useState } from "react";
import type { RunRow } from "../../storage/run-row.ts";
import { Badge } from "../kit/Badge.tsx";

/** A run with no step for this long is quiet. A model may think for longer. */
const PATIENCE_MS = { working: 60_000, asking: 600_000 };
const TICK_MS = 5000;

export function isWorking({ status, activity, watched }: RunRow, nowMs: number): boolean {
  const { state = "working" } = activity ?? {};
  if (status !== "open" || !watched || state === "answered" || state === "failed") return false;
  return nowMs - watched.grewAtMs < PATIENCE_MS[state];
}

/** What the agent is doing, in a run that has not ended. */
export function ActivityBadge({ row }: { row: RunRow }) {
  const nowMs = useNowMs();
  const { state, error } = row.activity ?? {};
  if (row.status !== "open") return null;
  if (state === "answered") return <Badge tone="new">Answered</Badge>;
  if (isWorking(row, nowMs)) return <Badge tone="accent">Working</Badge>;
  return (
    <span title={error ?? "It has taken no step for a while, and has not answered."}>
      {state === "failed" ? <Badge tone="stop">Failed</Badge> : <Badge>Quiet</Badge>}
    </span>
  );
}

export function useNowMs(): number {
  const [nowMs, setNowMs] = useState(Date.now);
  useEffect(() => {
    const ticking = setInterval(() => setNowMs(Date.now()), TICK_MS);
    return () => clearInterval(ticking);
  }, []);
  return nowMs;
}
