import { Square } from "lucide-react";
import { titleOf } from "../../run/title.ts";
import type { RunRow } from "../../storage/run-row.ts";
import { Button } from "../kit/Button.tsx";
import { DialogButton } from "../kit/Dialog.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Failure, Quote } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { stopRun } from "./connection.ts";

/** Asks for confirmation, since a stop reaches a real agent and cannot be undone. */
export function StopButton({ row }: { row: RunRow }) {
  return (
    <DialogButton dialogTitle="Stop this run?" content={(close) => <Question row={row} onDone={close} />}>
      <Square size={12} fill="currentColor" /> Stop…
    </DialogButton>
  );
}

function Question({ row, onDone }: { row: RunRow; onDone: () => void }) {
  const { act, error, isPending } = useAction(onDone);
  return (
    <>
      <Quote>{titleOf(row)}</Quote>
      <p>
        The agent gets no more model calls for this run, and one that is under way is cut off. A tool that is
        already running goes on.
      </p>
      <Cluster>
        <Button look="primary" disabled={isPending} onClick={() => act(() => stopRun(row.id))}>
          Stop the run
        </Button>
        <Button onClick={onDone}>Let it go on</Button>
      </Cluster>
      <Failure error={error} />
    </>
  );
}
