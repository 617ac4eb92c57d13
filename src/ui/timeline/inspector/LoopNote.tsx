import type { Entry } from "../../../analysis/entries.ts";
import { Button } from "../../kit/Button.tsx";
import type { LoopsProps, ShownLoop } from "../shown-loops.ts";
import styles from "./LoopNote.module.css";

/** The loop that an entry is part of, or that a stop ended, with the first thing to change. */
export function LoopNote({ entry, loops = [], onOpenLoop }: LoopsProps & { entry: Entry }) {
  const loop = loopOf(entry, loops);
  if (!loop) return null;
  return (
    <div className={styles.note}>
      <p>
        <strong>Loop: {loop.title}.</strong> {loop.remedies[0]?.title}
      </p>
      <Button look="link" onClick={() => onOpenLoop?.(loop)}>
        See its cause and remedies
      </Button>
    </div>
  );
}

function loopOf(entry: Entry, loops: readonly ShownLoop[]): ShownLoop | undefined {
  if (entry.type === "call") {
    const { call } = entry.request;
    return (
      loops.find(({ wastedCalls }) => wastedCalls.includes(call)) ??
      loops.find(({ firstIndex }) => firstIndex === entry.index)
    );
  }
  if (entry.type === "stop")
    return loops.findLast(({ end, firstIndex }) => end === "stopped" && firstIndex < entry.index);
  return loops.find(
    ({ waste, firstIndex, lastIndex }) =>
      entry.type === "model" && waste.replies > 0 && entry.index >= firstIndex && entry.index <= lastIndex,
  );
}
