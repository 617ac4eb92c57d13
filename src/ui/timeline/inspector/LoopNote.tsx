import type { Entry } from "../../../analysis/entries.ts";
import { Button } from "../../kit/Button.tsx";
import { Cluster } from "../../kit/Layout.tsx";
import type { LoopsProps, ShownLoop } from "../shown-loops.ts";

/** The loop that an entry is part of, or that a stop ended. */
export function LoopNote({ entry, loops = [], onOpenLoop }: LoopsProps & { entry: Entry }) {
  const loop = loopOf(entry, loops);
  if (!loop) return null;
  return (
    <Cluster>
      <Button look="link" onClick={() => onOpenLoop?.(loop)}>
        Open its loop ({loop.title})
      </Button>
    </Cluster>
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
