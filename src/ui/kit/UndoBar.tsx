import { X } from "lucide-react";
import { Button } from "./Button.tsx";
import { Failure } from "./Text.tsx";
import { useUndoables, withdraw, type Undoable } from "./undo.ts";
import styles from "./UndoBar.module.css";
import { useAction } from "./use-action.ts";

/** Offers to undo the latest removal or replacement, and then the one before it. */
export function UndoBar() {
  const { undoables } = useUndoables();
  const last = undoables.at(-1);
  return <div aria-live="polite">{last && <Offer key={undoables.length} last={last} all={undoables} />}</div>;
}

function Offer({ last, all }: { last: Undoable; all: Undoable[] }) {
  const { act, error, isPending } = useAction();
  async function undo() {
    await last.undo();
    withdraw([last]);
  }
  /** A change that could not be undone is dropped alone, which brings back the offer before it. */
  async function keep() {
    const kept = error ? [last] : all;
    for (const one of kept) await one.free?.();
    withdraw(kept);
  }
  return (
    <section aria-label="Last change" className={styles.bar}>
      <span>{last.text}</span>
      <Button onClick={() => isPending || act(undo)}>Undo</Button>
      <Button look="quiet" aria-label="Keep the changes" title="Keep the changes" onClick={() => act(keep)}>
        <X size={15} />
      </Button>
      <Failure error={error} />
    </section>
  );
}
