import { Download, Pause, Play, Square, StepForward } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Run } from "../../trace/run.ts";
import { Button } from "../kit/Button.tsx";
import { Select } from "../kit/Controls.tsx";
import { Cluster } from "../kit/Layout.tsx";
import styles from "../kit/Workspace.module.css";
import { useModelChoice } from "../models/model-choice.ts";
import { downloadRun } from "../timeline/shown-run.ts";
import { pause, play, SPEEDS, stop, useLive } from "./live.ts";

const ICON = { size: 12, fill: "currentColor" };

export function Toolbar({ run, children }: { run: Run | undefined; children?: ReactNode }) {
  const status = useLive((live) => live.status);
  const speed = useLive((live) => live.speed);
  const isSimulated = useModelChoice(({ engine }) => engine === "simulated");
  const isRunning = status === "running";
  if (run?.source && status === "idle") {
    return (
      <div className={styles.toolbar}>
        <Cluster>
          <Link href="/runs">All runs</Link>
          <Link href="/playground">Run a scenario</Link>
        </Cluster>
        <DownloadButton run={run} />
      </div>
    );
  }

  return (
    <div className={styles.toolbar}>
      <Cluster>
        <Button look="primary" onClick={() => (isRunning ? pause() : play())}>
          {isRunning ? <Pause {...ICON} /> : <Play {...ICON} />}
          {{ idle: "Run", running: "Pause", paused: "Continue" }[status]}
        </Button>
        <Button onClick={() => play(isRunning ? 0 : 1)}>
          <StepForward {...ICON} /> Step
        </Button>
        {status !== "idle" && (
          <Button onClick={stop}>
            <Square {...ICON} /> Stop
          </Button>
        )}
        {isSimulated && (
          <Select aria-label="Speed" value={speed} onChange={(to) => useLive.setState({ speed: to })}>
            {Object.entries(SPEEDS).map(([value, { label }]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        )}
      </Cluster>
      <Cluster>
        {children}
        {run && <DownloadButton run={run} />}
      </Cluster>
    </div>
  );
}

function DownloadButton({ run }: { run: Run }) {
  return (
    <Button onClick={() => downloadRun(run)}>
      <Download size={14} /> Download
    </Button>
  );
}
