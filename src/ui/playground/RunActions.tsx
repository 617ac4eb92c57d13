import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { PRESETS } from "../../engine/presets.ts";
import { editRuns, relativesOf } from "../../storage/runs.ts";
import { Button } from "../kit/Button.tsx";
import { Options, Select } from "../kit/Controls.tsx";
import { DialogButton } from "../kit/Dialog.tsx";
import { later } from "../kit/later.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import styles from "../kit/Workspace.module.css";
import { useIsSimulated } from "../models/model-choice.ts";
import { comparePath, runPath } from "../routing.ts";
import { makeScenario } from "../scenarios/own-scenarios.ts";
import type { ShownRun } from "../timeline/shown-run.ts";
import { compareWithUnguarded } from "./children.ts";
import { CostCeiling } from "./CostCeiling.tsx";

const ResumeForm = later(async () => (await import("./ResumeForm.tsx")).ResumeForm);

const LABELS = { "": "Label this run", true: "I mark it succeeded", false: "I mark it failed" };

/** The actions for a finished run, and links to its parent and child runs. */
export function RunActions({ shown }: { shown: ShownRun }) {
  const { run, end } = shown;
  const { act, error, isPending } = useAction();
  const isSimulated = useIsSimulated();
  const { data: stored } = useQuery({
    queryKey: ["run", run.id, "relatives"],
    queryFn: () => relativesOf(run.id),
  });
  const compare = () => act(() => compareWithUnguarded(shown));
  const mayCompare = run.settings && run.settings.preset !== "unguarded" && !run.parentRunId;

  return (
    <>
      <div className={styles.toolbar}>
        <Cluster>
          {run.settings && end?.reason !== "completed" && (
            <DialogButton
              dialogTitle="Resume this run"
              content={(close) => <ResumeForm shown={shown} onDone={close} />}
            >
              Resume…
            </DialogButton>
          )}
          {mayCompare && isSimulated && (
            <Button disabled={isPending} onClick={compare}>
              Compare with unguarded
            </Button>
          )}
          {mayCompare && !isSimulated && (
            <DialogButton
              dialogTitle="Run it again with no guards"
              content={() => <UnguardedWarning onRun={compare} />}
            >
              Compare with unguarded
            </DialogButton>
          )}
          <Button
            title="Copy its prompt, turns, tools and results into the editor"
            onClick={() => act(() => makeScenario(run))}
          >
            Make a scenario
          </Button>
        </Cluster>
        <Cluster>
          {stored?.parent && <Link href={runPath(stored.parent.id)}>Parent run</Link>}
          {stored?.parent && <Link href={comparePath([stored.parent.id, run.id])}>Compare with parent</Link>}
          {stored && run.parentRunId && !stored.parent && <Hint>Its parent is not stored here.</Hint>}
          {stored?.children.map(({ id }, place) => (
            <Link key={id} href={runPath(id)}>
              Child run {place + 1}
            </Link>
          ))}
          {stored?.row && (
            <Select
              aria-label="Your label"
              value={String(stored.row.label ?? "")}
              onChange={(to) =>
                act(() => editRuns([[run.id, { label: to === "" ? undefined : to === "true" }]]))
              }
            >
              <Options of={LABELS} />
            </Select>
          )}
        </Cluster>
      </div>
      <Failure error={error} />
    </>
  );
}

function UnguardedWarning({ onRun }: { onRun: () => void }) {
  return (
    <>
      <p>A real model will run until it answers, you stop it, or the fuse blows at 200 steps.</p>
      <CostCeiling policies={[PRESETS.unguarded]} />
      <Cluster>
        <Button look="primary" onClick={onRun}>
          Run unguarded
        </Button>
      </Cluster>
    </>
  );
}
