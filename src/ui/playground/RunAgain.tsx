/** The buttons that make a new run from a finished one. */
import { PRESETS } from "../../engine/presets.ts";
import { Button } from "../kit/Button.tsx";
import { DialogButton } from "../kit/Dialog.tsx";
import { later } from "../kit/later.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Failure } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { useIsSimulated } from "../models/model-choice.ts";
import type { ShownRun } from "../timeline/shown-run.ts";
import { compareWithUnguarded, rerun } from "./children.ts";
import { CostCeiling } from "./CostCeiling.tsx";

const ResumeForm = later(async () => (await import("./ResumeForm.tsx")).ResumeForm);

export function ResumeButton({ shown }: { shown: ShownRun }) {
  if (shown.end?.reason === "completed") return null;
  return (
    <DialogButton
      dialogTitle="Resume this run"
      content={(close) => <ResumeForm shown={shown} onDone={close} />}
    >
      Resume…
    </DialogButton>
  );
}

export function RerunButton({ shown }: { shown: ShownRun }) {
  const { act, error } = useAction();
  return (
    <Cluster>
      <Button onClick={() => act(async () => rerun(shown))}>Run with these limits</Button>
      <Failure error={error} />
    </Cluster>
  );
}

export function CompareButton({ shown }: { shown: ShownRun }) {
  const { act, error, isPending } = useAction();
  const isSimulated = useIsSimulated();
  const compare = () => act(() => compareWithUnguarded(shown));
  if (shown.run.settings?.preset === "unguarded" || shown.run.parentRunId) return null;
  return (
    <>
      {isSimulated ? (
        <Button disabled={isPending} onClick={compare}>
          Compare with unguarded
        </Button>
      ) : (
        <DialogButton
          dialogTitle="Run it again with no guards"
          content={() => <UnguardedWarning onRun={compare} />}
        >
          Compare with unguarded
        </DialogButton>
      )}
      <Failure error={error} />
    </>
  );
}

function UnguardedWarning({ onRun }: { onRun: () => void }) {
  return (
    <>
      <p>A real model will run until it answers, you stop it, or it has taken 200 steps.</p>
      <CostCeiling policy={PRESETS.unguarded} />
      <Cluster>
        <Button look="primary" onClick={onRun}>
          Run unguarded
        </Button>
      </Cluster>
    </>
  );
}
