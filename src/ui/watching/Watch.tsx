import { useEffect, useMemo, useState } from "react";
import { toPolicyFile } from "../../engine/policy-file.ts";
import { Card } from "../kit/Card.tsx";
import { Failure } from "../kit/Text.tsx";
import { useRunList } from "../queries.ts";
import { navigate, useHashSearch, watchPath } from "../routing.ts";
import { StoredRun } from "../runs/StoredRun.tsx";
import { useTried } from "../runs/tried-policy.ts";
import { useConnection } from "./connection.ts";
import { HowToStart } from "./HowToStart.tsx";
import { RunList } from "./RunList.tsx";
import { StatusBar } from "./StatusBar.tsx";
import { StopButton } from "./StopButton.tsx";
import { usePolicyInForce } from "./use-policy-in-force.ts";
import styles from "./Watch.module.css";
import { startMsOf, watchedRows, type WatchedRow } from "./watched-rows.ts";
import { WaysIn } from "./WaysIn.tsx";

const NO_ROWS: WatchedRow[] = [];

/** The runs of `loopscope watch`, beside the one that the address names. */
export function Watch() {
  const connection = useConnection();
  const { state, status } = connection;
  const runId = new URLSearchParams(useHashSearch()).get("run");
  const { data: all, error } = useRunList();
  const out = status?.out;
  const rows = useMemo(() => all && watchedRows(all, out), [all, out]);
  const row = rows?.find(({ id }) => id === runId);

  const inForce = state === "absent" ? undefined : status?.policy;
  usePolicyInForce(inForce);
  // Once the user turns to the run on screen, no newer one takes its place.
  const [followsNewest, setFollowsNewest] = useState(runId === null);
  if (runId === null && !followsNewest) setFollowsNewest(true);
  useNewestRun(rows, runId, followsNewest);
  const stay = () => setFollowsNewest(false);

  const isLive = state === "live";
  const canStop =
    isLive && status?.mode === "enforce" && row?.watched.via === "proxy" && row.status === "open";
  return (
    <div className={styles.screen}>
      <StatusBar connection={connection} showsRun={runId !== null} />
      <Failure error={error} />
      {runId !== null && (
        <div className={styles.view} onPointerDownCapture={stay} onKeyDownCapture={stay}>
          <StoredRun
            list={<RunList rows={rows ?? NO_ROWS} runId={runId} isLive={isLive} />}
            controls={canStop && <StopButton key={row.id} row={row} />}
          />
        </div>
      )}
      {runId === null && rows?.length === 0 && state !== "connecting" && (
        <div className={styles.guide}>
          {isLive && status ? (
            <Card title="Connect an agent">
              <p className={styles.lead}>Waiting for the first run</p>
              <WaysIn status={status} />
            </Card>
          ) : (
            <HowToStart />
          )}
        </div>
      )}
    </div>
  );
}

/** A step reaches the page a moment after it was taken. */
const DELAY_MS = 1000;

/** Opens the newest run. It leaves a run only for one that began after its last step, so agents that work side by side do not take turns on screen. */
function useNewestRun(rows: WatchedRow[] | undefined, runId: string | null, isOn: boolean): void {
  const newest = rows?.[0];
  const shown = rows?.find(({ id }) => id === runId);
  const isDue =
    newest && newest !== shown && (!shown || startMsOf(newest) > shown.watched.grewAtMs - DELAY_MS);
  const nextId = isOn && isDue ? newest.id : undefined;
  useEffect(() => {
    if (nextId)
      navigate(watchPath(nextId), { replace: true, state: toPolicyFile(useTried.getState().choice) });
  }, [nextId]);
}
