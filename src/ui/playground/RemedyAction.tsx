import { Play } from "lucide-react";
import type { Remedy } from "../../analysis/loops/loop.ts";
import { Button } from "../kit/Button.tsx";
import { CopyButton } from "../kit/CopyButton.tsx";
import { Hint } from "../kit/Text.tsx";
import { offerUndo } from "../kit/undo.ts";
import { useIsSimulated } from "../models/model-choice.ts";
import { setParam } from "../routing.ts";
import type { ShownLoop } from "../timeline/shown-loops.ts";
import type { ShownRun } from "../timeline/shown-run.ts";
import { changeDraft, useDraft } from "./draft.ts";
import { changePolicy, goTo } from "./link.ts";
import { start, stop, useLive } from "./live.ts";
import { changeFor } from "./remedy.ts";

interface RemedyActionProps {
  shown: ShownRun;
  loop: ShownLoop;
  remedy: Remedy;
}

/**
 * The button for a remedy. It depends on whether the Playground can run this scenario again, and on whether the model
 * is simulated.
 */
export function RemedyAction({ shown: { run }, loop, remedy }: RemedyActionProps) {
  const draft = useDraft();
  const isBusy = useLive(({ status }) => status !== "idle");
  const isSimulated = useIsSimulated();
  if (remedy.target === "cause") return null;
  const canRun = run.settings?.scenario === draft.scenario.id;
  if (remedy.target === "prompt" && !canRun) return <CopyButton text={() => remedy.line}>Copy</CopyButton>;

  const change = changeFor(remedy, draft);
  const { choice, scenario, instructions } = draft;
  const isPrompt = remedy.target === "prompt";
  const text = isPrompt
    ? "A line was added to the system prompt."
    : `The limits were changed. ${remedy.title}`;

  async function comeBack() {
    goTo({ scenario, instructions, choice, adoptedRunId: run.id }, run.id);
    setParam("loop", loop.id, { replace: true });
  }

  function apply() {
    if (change?.choice) changePolicy(change.choice, run.id);
    else changeDraft({ ...change });
    offerUndo({ text, undo: comeBack });
  }

  /** The new run gets its own history entry, so Back returns to this run and its settings. */
  function applyAndRun() {
    changeDraft({ ...change });
    let isOver = false;
    const running = start().finally(() => (isOver = true));
    function undo() {
      if (!isOver) stop();
      return running.then(comeBack);
    }
    offerUndo({ text, undo });
  }

  if (isPrompt && isSimulated) {
    return (
      <>
        {change ? (
          <Button disabled={isBusy} onClick={apply}>
            Add to the prompt
          </Button>
        ) : (
          <Hint>✓ The prompt has this line.</Hint>
        )}
        <Hint>
          A simulated agent follows a script and cannot react to this line. Choose a real model to see what it
          does.
        </Hint>
      </>
    );
  }
  if (!change)
    return <Hint>✓ {isPrompt ? "The prompt has this line" : "The guards on screen have this limit"}.</Hint>;
  if (!canRun)
    return (
      <Button disabled={isBusy} onClick={apply}>
        Try on this run
      </Button>
    );
  return (
    <Button look="primary" disabled={isBusy} onClick={applyAndRun}>
      <Play size={12} fill="currentColor" /> Apply and run
    </Button>
  );
}
