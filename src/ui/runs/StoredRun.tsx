import { useQueries, useQuery } from "@tanstack/react-query";
import { useMemo, useState, type ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import { withChange } from "../../analysis/loops/limits.ts";
import type { Remedy } from "../../analysis/loops/loop.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { titleOfRun } from "../../run/title.ts";
import { Button } from "../kit/Button.tsx";
import { CopyButton } from "../kit/CopyButton.tsx";
import { Empty } from "../kit/Empty.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { offerUndo } from "../kit/undo.ts";
import layout from "../kit/Workspace.module.css";
import { useProgress } from "../playground/use-progress.ts";
import { policyInHistory } from "../policy/policy-in-history.ts";
import { storedRunQuery } from "../queries.ts";
import { collectionPath, navigate, playgroundPath, startInRunPath } from "../routing.ts";
import { RunMenu } from "../run-view/RunMenu.tsx";
import { RUN_VIEW_CODE, RunView } from "../run-view/RunView.tsx";
import { SettingsColumn } from "../run-view/SettingsColumn.tsx";
import { useWhatIf } from "../run-view/what-if.ts";
import { show, type ShownRun } from "../timeline/shown-run.ts";
import styles from "./Runs.module.css";
import { tryPolicy, useTriedOnScreen } from "./tried-policy.ts";

/** The Watch screen adds its `list` of runs and its `controls`. */
interface Extras {
  list?: ReactNode;
  controls?: ReactNode;
}

/** The run that the address names. It leaves the Playground as it was. */
export function StoredRun(extras: Extras) {
  const id = useSearchParams()[0].get("run");
  const { data: run, error } = useQuery(storedRunQuery(id));
  useQueries({ queries: RUN_VIEW_CODE });
  const shown = useMemo(() => run && show(run), [run]);
  if (shown) return <Opened key={shown.run.settings ? id : ""} shown={shown} {...extras} />;
  return (
    <div className={layout.workspace}>
      <div className={layout.settings}>{extras.list}</div>
      <div className={layout.run}>
        <Failure error={error} />
        <Empty
          title={error ? "The run cannot be shown" : id ? "Opening the run…" : "This link names no run."}
        >
          <Link href="/runs">Back to Runs</Link>
        </Empty>
      </div>
    </div>
  );
}

function Opened({ shown, list, controls }: Extras & { shown: ShownRun }) {
  const { run } = shown;
  // A run that Loopscope made starts from its own limits.
  const tried = useTriedOnScreen();
  const [own, setOwn] = useState(() => policyInHistory() ?? shown.choice);
  const [choice, onChange]: [PolicyChoice, (to: PolicyChoice) => void] = run.settings
    ? [own, setOwn]
    : [tried, tryPolicy];
  const whatIf = useWhatIf(shown, choice.policy);
  const progress = useProgress(run.id);
  const title = titleOfRun(run);

  function remedyAction(remedy: Remedy) {
    if (remedy.target === "prompt") return <CopyButton text={() => remedy.line}>Copy</CopyButton>;
    if (remedy.target === "cause") return null;
    const apply = () => {
      onChange({ ...choice, policy: withChange(choice.policy, remedy.change) });
      offerUndo({ text: `The limits were changed. ${remedy.title}`, undo: async () => onChange(choice) });
    };
    return <Button onClick={apply}>Try on this run</Button>;
  }

  return (
    <div className={layout.workspace}>
      <RunView
        shown={shown}
        policy={choice.policy}
        whatIf={whatIf}
        progress={progress}
        remedyAction={remedyAction}
        entryAction={(index) => <RunFromHere shown={shown} index={index} />}
      >
        <div className={styles.heading}>
          {!list && <Link href={collectionPath("runs", run.collection ?? null)}>← Runs</Link>}
          <h2 title={run.source ? `${title}\n${run.source.format}, from ${run.source.file}` : title}>
            {title}
          </h2>
          <Cluster>
            {controls}
            {run.settings && (
              <Button onClick={() => navigate(playgroundPath(run.id))}>Open in the Playground</Button>
            )}
            <RunMenu shown={shown} />
          </Cluster>
        </div>
      </RunView>
      <SettingsColumn shown={shown} whatIf={whatIf} choice={choice} onChange={onChange}>
        {list}
      </SettingsColumn>
    </div>
  );
}

function RunFromHere({ shown: { run, timeline }, index }: { shown: ShownRun; index: number }) {
  const call = timeline.calls.findLast((one) => one.index <= index)?.request.call ?? 0;
  return (
    <Cluster>
      <Button onClick={() => navigate(startInRunPath(run.id, call))}>Run again from here</Button>
      <Hint>{call > 0 ? `With the history through call ${call}.` : "From the task."}</Hint>
    </Cluster>
  );
}
