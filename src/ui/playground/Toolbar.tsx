import { Download, Pause, Play, Square, StepForward } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { toLoopscopeJson } from "../../formats/export/loopscope.ts";
import { Button } from "../kit/Button.tsx";
import { Select } from "../kit/Controls.tsx";
import { download } from "../kit/files.ts";
import { later } from "../kit/later.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { useShortcuts } from "../kit/use-shortcuts.ts";
import styles from "../kit/Workspace.module.css";
import { useIsSimulated } from "../models/model-choice.ts";
import type { ShownRun } from "../timeline/shown-run.ts";
import { pause, play, SPEEDS, stop, useLive } from "./live.ts";

const LinkButton = later(async () => (await import("../share/LinkButton.tsx")).LinkButton);
const ExportButton = later(async () => (await import("../export/ExportButton.tsx")).ExportButton);

const ICON = { size: 12, fill: "currentColor" };

export function Toolbar({ shown, children }: { shown: ShownRun | undefined; children?: ReactNode }) {
  const status = useLive((live) => live.status);
  const speed = useLive((live) => live.speed);
  const isSimulated = useIsSimulated();
  const isRunning = status === "running";
  const isImport = shown !== undefined && shown.run.origin !== "playground" && status === "idle";
  const toggle = () => (isRunning ? pause() : play());
  const step = () => (isRunning || status === "pausing" ? pause() : play(1));
  useShortcuts(isImport ? {} : { "Mod+Enter": toggle, ".": step });
  if (isImport) {
    return (
      <div className={styles.toolbar}>
        <Cluster>
          <Link href="/runs">All runs</Link>
          <Link href="/playground">Run a scenario</Link>
        </Cluster>
        <Cluster>
          {children}
          <TakeAway shown={shown} />
        </Cluster>
      </div>
    );
  }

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
      <Cluster>
        {children}
        {shown && <TakeAway shown={shown} />}
      </Cluster>
    </div>
  );
}

/** The Download button is not lazy-loaded, so it still works when both storage and the network fail. */
function TakeAway({ shown }: { shown: ShownRun }) {
  const { run } = shown;
  const fileName = `loopscope-${run.settings?.scenario ?? "imported"}-${run.id}`;
  return (
    <>
      <LinkButton shown={shown} />
      <ExportButton runs={[run]} fileName={fileName} />
      <Button
        aria-label="Download"
        title="Download as Loopscope JSON"
        onClick={() => download(`${fileName}.json`, toLoopscopeJson({ runs: [run] }))}
      >
        <Download size={14} />
      </Button>
    </>
  );
}
