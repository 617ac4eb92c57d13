import { Pause, Play, Square, StepForward } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../kit/Button.tsx";
import { Select } from "../kit/Controls.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { useShortcuts } from "../kit/use-shortcuts.ts";
import styles from "../kit/Workspace.module.css";
import { useIsSimulated } from "../models/model-choice.ts";
import { pause, play, SPEEDS, stop, useLive } from "./live.ts";

const ICON = { size: 12, fill: "currentColor" };

export function Toolbar({ children }: { children: ReactNode }) {
  const status = useLive((live) => live.status);
  const speed = useLive((live) => live.speed);
  const isSimulated = useIsSimulated();
  const isRunning = status === "running";
  const toggle = () => (isRunning ? pause() : play());
  const step = () => (isRunning || status === "pausing" ? pause() : play(1));
  useShortcuts({ "Mod+Enter": toggle, ".": step });
  return (
    <div className={styles.toolbar}>
      <Cluster>
        <Button look="primary" onClick={toggle}>
          {isRunning ? <Pause {...ICON} /> : <Play {...ICON} />}
          {{ idle: "Run", running: "Pause", pausing: "Continue", paused: "Continue" }[status]}
        </Button>
        <Button isRepeatable onClick={step}>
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
      <Cluster>{children}</Cluster>
    </div>
  );
}
